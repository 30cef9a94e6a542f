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
        f"{plural(summary.references, 'reference')}{_passed_through(summary.symbols)}."
    )
    removed = plural(summary.sensitive_removed, "sensitive value")
    if summary.denied_removed:
        removed += f" and {plural(summary.denied_removed, 'value')} named like a credential"
    yield f"Removed {removed}."
    if summary.graph is not None:
        yield printable(f"Wrote {_place(summary.graph)}.")


def _passed_through(symbols: int) -> str:
    what = "local, variable or output" if symbols == 1 else "locals, variables or outputs"
    return f", through {symbols:,} {what}" if symbols else ""


def _place(path: str) -> str:
    return "to standard output" if path == STANDARD_OUTPUT else path
