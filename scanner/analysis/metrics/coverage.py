"""How much of each org the last `org` run covered."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from scanner.facts.runs import STATUSES, RepoRun, RunReport, Status


class Coverage(Struct, frozen=True):
    """`current` of the `wanted` repos have fresh facts. `gaps` tell why more may be missing."""

    org: str
    finished_at: str
    counts: dict[Status, int]
    current: int
    wanted: int
    failures: list[RepoRun]
    gaps: list[str]


def coverage(reports: Iterable[RunReport]) -> list[Coverage]:
    by_org = defaultdict(list)
    for report in sorted(reports, key=lambda each: each.finished_at):
        by_org[report.org.lower()].append(report)
    return [_merged(_last_run(by_org[org])) for org in sorted(by_org)]


def _last_run(oldest_first: list[RunReport]) -> list[RunReport]:
    """Give the newest report, with the newest of each other shard of the same split."""
    last = oldest_first[-1]
    if last.shard is None:
        return [last]
    shards = {
        r.shard.index: r for r in oldest_first if r.shard and r.shard.count == last.shard.count
    }
    return list(shards.values())


def _merged(reports: list[RunReport]) -> Coverage:
    repos = {each.repo.lower(): each for report in reports for each in report.repos}
    counts = Counter(each.status for each in repos.values())
    gaps = sorted({f"Listing incomplete: {r.listing_error}" for r in reports if r.listing_error})
    if (shard := reports[0].shard) and len(reports) < shard.count:
        gaps.append(f"Only {len(reports)} of {shard.count} shards left a report.")
    wanted = len(repos) - counts["filtered"]
    return Coverage(
        org=reports[-1].org,
        finished_at=min(report.finished_at for report in reports),
        counts={status: counts[status] for status in STATUSES},
        current=wanted - counts["failed"],
        wanted=wanted,
        failures=[repos[name] for name in sorted(repos) if repos[name].status == "failed"],
        gaps=gaps,
    )
