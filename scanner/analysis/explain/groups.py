"""Rows grouped by what they share, the most pressing first, for reports that people read."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from scanner.analysis.explain.model import Call, InUse, Problem, Root

Row = TypeVar("Row")

_LOOSEST_FIRST = ("none", "range", "exact", "")


def group_by(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    """Give the largest group first, and equal ones in order of appearance."""
    groups: dict[Hashable, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return sorted(groups.values(), key=len, reverse=True)


def roots_by_backend(roots: Iterable[Root]) -> list[list[Root]]:
    groups = group_by(roots, lambda root: (root.backend, root.locking, root.library))
    return sorted(groups, key=lambda group: group[0].locking != "off")


def calls_by_version(calls: Iterable[Call]) -> list[list[Call]]:
    groups = group_by(calls, lambda call: (call.address, call.version, call.pinned))
    return sorted(groups, key=lambda group: _LOOSEST_FIRST.index(group[0].pinned))


def behind_by_version(uses: Iterable[InUse]) -> list[list[InUse]]:
    groups = group_by(uses, lambda use: (use.address, use.standing))
    return sorted(groups, key=lambda group: -group[0].standing.behind)


def problems_by_cause(problems: Iterable[Problem]) -> list[list[Problem]]:
    groups = group_by(problems, lambda each: (each.severity, each.summary, each.detail))
    return sorted(groups, key=lambda group: group[0].severity != "error")
