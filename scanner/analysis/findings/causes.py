"""Findings grouped by cause, for reports that people read."""

from collections.abc import Iterable

from scanner.analysis.findings.model import SEVERITIES, Finding


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Give the worst severity first, and within it the cause with the most findings."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.severity, finding.rule, finding.cause), []).append(finding)
    order = sorted(groups, key=lambda key: (SEVERITIES.index(key[0]), -len(groups[key]), key))
    return [groups[key] for key in order]
