"""Plain lines about a `releases` run: what failed, what was passed over, and the totals."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scanner.facts.releases import Released
from scanner.output.formats.text import plural, printable

_MOST_SHOWN = 10
_WIDTH = 70  # With its label, a warning then fits in 80 columns.


class ReleasesSummary(NamedTuple):
    """`passed_over` has a host once for each lookup that needed it."""

    path: Path
    looked_up: int
    reused: int
    failed: Sequence[Released]
    passed_over: Sequence[str]

    @property
    def all_failed(self) -> bool:
        return bool(self.failed) and not self.looked_up and not self.reused


def failure_warnings(failed: Sequence[Released]) -> Iterator[str]:
    """Group by reason: a registry that is down is one problem."""
    by_reason: defaultdict[str, list[Released]] = defaultdict(list)
    for each in failed:
        by_reason[each.error].append(each)
    for reason, group in by_reason.items():
        heading = printable(f"{plural(len(group), 'lookup')} failed: {reason}")
        lines = textwrap.wrap(heading, _WIDTH, break_long_words=False, break_on_hyphens=False)
        for each in group[:_MOST_SHOWN]:
            kept = (
                f" (still using the result from {each.checked_at[:10]})" if each.checked_at else ""
            )
            lines.append(printable(f"- {each.address}{kept}"))
        if len(group) > _MOST_SHOWN:
            lines.append(f"and {len(group) - _MOST_SHOWN:,} more, which the snapshot lists")
        yield "\n".join(lines)


def passed_over_warning(passed_over: Sequence[str], allowed: Sequence[str]) -> str:
    counts = sorted(Counter(passed_over).items())
    hosts = [f'"{host}"' for host in (*allowed, *(host for host, _ in counts))]
    setting = [f"  hosts = [{', '.join(hosts)}]"]
    if len(setting[0]) > _WIDTH:
        setting = ["  hosts = [", *(f"    {host}," for host in hosts), "  ]"]
    return "\n".join(
        [
            f"Skipped {plural(len(counts), 'host')} that the config doesn't allow:",
            *(f"- {host} ({plural(count, 'lookup')})" for host, count in counts),
            "Allow those that you trust, in a file that you pass with --config:",
            "  [releases]",
            *setting,
        ]
    )


def summary_lines(summary: ReleasesSummary) -> Iterator[str]:
    counts = {
        "looked up": summary.looked_up,
        "reused": summary.reused,
        "failed": len(summary.failed),
        "passed over": len(summary.passed_over),
    }
    parts = [f"{count:,} {word}" for word, count in counts.items() if count]
    yield f"Releases: {', '.join(parts)}."
    yield printable(f"Wrote {summary.path}.")
