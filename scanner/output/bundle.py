"""Plain lines about a `bundle` run: what was written, and how much was left out of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanner.output.formats.text import plural, printable

STANDARD_OUTPUT = "-"


class BundleSummary(NamedTuple):
    path: str
    graph: str | None
    resources: int
    references: int
    symbols: int
    sensitive_removed: int
    denied_removed: int
    warnings: Sequence[str]


def summary_lines(summary: BundleSummary) -> Iterator[str]:
    yield printable(
        f"Wrote {_place(summary.path)}: {plural(summary.resources, 'resource')}, "
        f"{plural(summary.references, 'reference')}, {plural(summary.symbols, 'symbol')}."
    )
    yield (
        f"Removed {plural(summary.sensitive_removed, 'sensitive value')} "
        f"and {summary.denied_removed:,} with a credential's name."
    )
    if summary.graph is not None:
        yield printable(f"Wrote {_place(summary.graph)}.")


def _place(path: str) -> str:
    return "to standard output" if path == STANDARD_OUTPUT else path
