"""Pack an org report into the compact JSON that `script/data.js` unpacks."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import to_builtins

from scanner.analysis.findings.catalog import every_rule
from scanner.analysis.org.model import OrgReport
from scanner.config import Config
from scanner.output.unjudged import by_reason

_FINDING = (
    *("rule", "severity", "repo", "module", "owners", "file", "line"),
    *("subject", "message", "fix", "cause"),
)
_REPO = (
    *("repo", "commit", "owners", "scanned_at", "has_details", "score", "checks"),
    *("modules", "roots", "units", "resources", "module_calls", "backends", "directory_owners"),
)


def page_data(report: OrgReport, config: Config) -> dict[str, object]:
    return {
        "generated_at": report.generated_at,
        "totals": to_builtins(report.totals),
        "repos": _columns(report.repos, _REPO),
        "findings": _columns(report.findings, _FINDING),
        "baseline": _baseline(report),
        "rules": [
            {
                "name": rule.name,
                "severity": config.findings.severity.get(rule.name, rule.severity),
                "why": rule.why,
                "is_blind": rule.name in report.blind_rules,
            }
            for rule in every_rule(config)
        ],
        "not_checked": [
            {"rule": rule, "reason": reason, "repos": repos}
            for (rule, reason), repos in by_reason(report.not_checked).items()
        ],
        "undecided": report.undecided,
        "accepted": _accepted(report),
        "rates": to_builtins(report.rates),
        "modules": to_builtins(report.modules),
        "tools": to_builtins(report.tools),
        "releases_at": report.releases_at,
        "teams": to_builtins(report.teams),
        "coverage": to_builtins(report.coverage),
        "skipped": to_builtins(report.skipped),
    }


def _accepted(report: OrgReport) -> list[dict[str, object]]:
    counts = Counter((each.finding.rule, each.reason, each.until) for each in report.accepted)
    return [
        {"rule": rule, "reason": reason, "until": to_builtins(until), "findings": findings}
        for (rule, reason, until), findings in counts.most_common()
    ]


def _baseline(report: OrgReport) -> dict[str, object] | None:
    if report.baseline is None:
        return None
    new = {finding.identity for finding in report.baseline.new}
    return {
        "repos": len(report.baseline.repos),
        "new": [index for index, each in enumerate(report.findings) if each.identity in new],
        "fixed": _columns(report.baseline.fixed, _FINDING),
        "score": to_builtins(report.baseline.score),
        "repo_scores": to_builtins(report.baseline.repo_scores),
    }


def _columns(records: Sequence[object], fields: Sequence[str]) -> dict[str, object]:
    return {field: _column(getattr(record, field) for record in records) for field in fields}


def _column(cells: Iterable[object]) -> dict[str, object]:
    """Give each distinct value once, and for each row the index of its value."""
    indexes: dict[object, int] = {}
    rows = [
        indexes.setdefault(tuple(cell) if isinstance(cell, list) else cell, len(indexes))
        for cell in cells
    ]
    return {"values": to_builtins(list(indexes)), "rows": rows}
