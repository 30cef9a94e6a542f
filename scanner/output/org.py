"""Plain lines about an `org` run: what it would scan, and what it did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from scanner.facts.runs import STATUSES, RepoRun, RunReport, Shard
from scanner.output.formats.text import plural, printable

_WORDS = {"empty": "without Terraform", "filtered": "filtered out"}


def dry_run_lines(
    org: str,
    shard: Shard | None,
    wanted: Sequence[str],
    filtered: Sequence[RepoRun],
    gone: Sequence[str],
) -> Iterator[str]:
    for name in wanted:
        yield printable(f"scan  {name}")
    for repo in filtered:
        yield printable(f"skip  {repo.repo}: {repo.reason}")
    for name in gone:
        yield printable(f"prune {name}: gone or renamed")
    listed = plural(len(wanted) + len(filtered), "repo")
    yield f"{_title(org, shard)}: would scan {len(wanted):,} of {listed}."


def opening_line(org: str, shard: Shard | None, wanted: int) -> str:
    return f"{_title(org, shard)}: checking {plural(wanted, 'repo')}."


def summary_lines(report: RunReport, out: Path) -> Iterator[str]:
    for name in report.pruned:
        yield printable(f"{name}: removed, since the repo is gone or renamed")
    counts = Counter(repo.status for repo in report.repos)
    parts = [f"{counts[each]:,} {_WORDS.get(each, each)}" for each in STATUSES if counts[each]]
    if report.pruned:
        parts.append(f"{len(report.pruned):,} pruned")
    yield f"{_title(report.org, report.shard)}: {', '.join(parts) or 'no repos'}."
    if report.listing_error:
        yield "The listing was incomplete, so some repos were not checked."
    if counts["failed"]:
        yield printable(
            f"Repos that failed keep their earlier facts. The reasons are also in {out / 'meta'}."
        )


def _title(org: str, shard: Shard | None) -> str:
    return printable(f"{org}, shard {shard.index}/{shard.count}" if shard else org)
