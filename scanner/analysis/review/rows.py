"""Changes grouped for people: one row for each cause, and one step for each fix to paste."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.report import sort_changes
from scanner.analysis.findings.model import SEVERITIES

Row = list[Change]
"""One change, as each root and environment that it reaches sees it."""

_URGENCY = (
    "destroy",
    "replace",
    "invalid",
    "state",
    "may_replace",
    "undecided",
    "not_analysed",
    "drop_root",
    "unprotect",
    "interface",
)


class RowGroup(NamedTuple):
    """Rows that one piece of HCL fixes, or a single row with none."""

    rows: list[Row]
    hcl: str


def grouped(changes: Iterable[Change]) -> list[RowGroup]:
    """Give the worst first."""
    rows: dict[Hashable, Row] = {}
    for each in sorted(sort_changes(changes), key=_rank):
        name = each.address.rpartition(".")[2]
        cause = each.action, each.severity, each.file, each.line, each.message, each.fix
        keys = [address.removeprefix(each.address) for address in each.instances or ()]
        values = repr((keys, each.arguments))  # Roots and environments fold only if they agree.
        rows.setdefault((each.repo, name, values, *cause), []).append(each)
    groups: dict[Hashable, list[Row]] = {}
    for key, row in rows.items():
        first = row[0]
        shared = first.paste_in and (first.repo, first.paste_in, next(iter(_blocks(first))))
        groups.setdefault(shared or key, []).append(row)
    return [RowGroup(alike, _hcl(alike)) for alike in groups.values()]


def _rank(change: Change) -> tuple[int, int]:
    urgency = _URGENCY.index(change.action) if change.action in _URGENCY else len(_URGENCY)
    return SEVERITIES.index(change.severity), urgency


def _hcl(rows: list[Row]) -> str:
    blocks: dict[str, str] = {}
    for first, *_ in rows:
        if first.paste_in:
            blocks |= _blocks(first)
    return "\n\n".join(blocks.values())


def _blocks(change: Change) -> dict[str, str]:
    """Give each block of a fix, by its text without the comments above it."""
    return {block[block.find("moved {") :]: block for block in change.fix.split("\n\n")}
