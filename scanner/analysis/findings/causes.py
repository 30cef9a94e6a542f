"""Findings grouped by cause, for reports that people read."""

from collections.abc import Iterable

from scanner.analysis.findings.model import SEVERITIES, Finding

_RETIRED = frozenset(["archive", "archived", "deprecated", "obsolete", "retired"])
_FOR_TESTS = frozenset(["fixtures", "test", "tests"])


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Give the most pressing cause first. Its unreached findings make a group of their own."""
    groups: dict[tuple[bool, str, str, str], list[Finding]] = {}
    for each in sorted(findings, key=seems_unused):
        key = bool(each.unreached), each.severity, each.rule, each.cause
        groups.setdefault(key, []).append(each)
    return sorted(groups.values(), key=_rank)


def seems_unused(finding: Finding) -> bool:
    """A directory's name proves nothing, so this only orders findings of one severity."""
    names = finding.module.lower().split("/")
    return any(name.strip("_.") in _RETIRED | _FOR_TESTS for name in names)


def _rank(group: list[Finding]) -> tuple[bool, int, bool, int, str, str]:
    first = group[0]
    severity = SEVERITIES.index(first.severity)
    return (
        bool(first.unreached),
        severity,
        seems_unused(first),
        -len(group),
        first.rule,
        first.cause,
    )
