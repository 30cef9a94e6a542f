"""Pack an org report into the compact JSON that `script/data.js` unpacks."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import to_builtins

from scanner.analysis.findings.catalog import every_rule
from scanner.analysis.findings.causes import seems_unused
from scanner.analysis.findings.model import Finding
from scanner.analysis.org import inventory as records
from scanner.analysis.org.model import OrgReport
from scanner.analysis.repo.hygiene_failures import CHECK_TEXTS
from scanner.config.model import Config
from scanner.output.dashboard.history_data import history_data
from scanner.output.parts.uncounted_findings import by_reason

_REPO = ("repo", "commit", "owners", "scanned_at", "has_details", "score", "checks")
_PLACED: dict[str, type[records.Placed]] = {
    "calls": records.InventoryCall,
    "resources": records.InventoryResource,
    "tools": records.ToolPin,
    "failures": records.CheckFailure,
    "undecided": records.UndecidedBlock,
}

Columns = dict[str, object]


def page_data(report: OrgReport, config: Config) -> dict[str, object]:
    assert report.inventory
    links = [report.inventory.links[each.repo] for each in report.repos]
    accepted = report.accepted
    return {
        "generated_at": report.generated_at,
        "score": report.totals.score,
        "checks": {name: text._asdict() for name, text in CHECK_TEXTS.items()},
        "repos": _columns(report.repos, _REPO) | {"link": _column(links)},
        "teams": _columns(report.teams, ("owner", "score", "checks")),
        "findings": _findings(report.findings),
        "accepted": _findings([each.finding for each in accepted])
        | _columns(accepted, ("reason", "until")),
        "baseline": _baseline(report),
        "history": history_data(report.history),
        "rules": [
            {
                "name": rule.name,
                "severity": config.findings.severity.get(rule.name, rule.severity),
                "why": rule.why,
            }
            for rule in every_rule(config)
        ],
        "not_checked": _not_checked(report),
        "unseen_by_house_rules": report.undecided,
        "releases_at": report.releases_at,
        "coverage": to_builtins(report.coverage),
        "skipped": to_builtins(report.skipped),
        **_inventory(report.inventory),
    }


def _inventory(inventory: records.Inventory) -> dict[str, Columns]:
    directories = inventory.directories
    tables = {
        "directories": _columns(directories, records.Directory.__struct_fields__),
        "runs": _columns(inventory.runs, records.InventoryRun.__struct_fields__),
        "shares": _columns(inventory.shares, records.Share.__struct_fields__),
    }
    tables["directories"]["file"] = _column(_short(each.file, each.module) for each in directories)
    for name, record in _PLACED.items():
        rows: list[records.Placed] = getattr(inventory, name)
        files = (_short(each.file, directories[each.directory].module) for each in rows)
        tables[name] = _columns(rows, record.__struct_fields__) | {"file": _column(files)}
    return tables


def _findings(findings: Sequence[Finding]) -> Columns:
    return _columns(findings, Finding.__struct_fields__) | {
        "file": _column(_short(each.file, each.module) for each in findings),
        "seems_unused": _column(map(seems_unused, findings)),
    }


def _short(file: str | None, directory: str) -> str | None:
    """Write a file in its own directory as `/main.tf`, which many directories then share."""
    return file.removeprefix(directory) if file and file.startswith(f"{directory}/") else file


def _not_checked(report: OrgReport) -> list[dict[str, object]]:
    """Rules that lack the same thing in the same repos share an entry. Repos go by index."""
    index = {each.repo: at for at, each in enumerate(report.repos)}
    alarming = {each.rule for each in report.not_checked}
    rules: dict[tuple[str, bool, tuple[str, ...]], list[str]] = {}
    for (rule, reason), repos in by_reason(report.all_not_checked).items():
        rules.setdefault((reason, rule in alarming, tuple(repos)), []).append(rule)
    return [
        {"rules": names, "reason": why, "is_alarm": alarm, "repos": [index[name] for name in repos]}
        for (why, alarm, repos), names in rules.items()
    ]


def _baseline(report: OrgReport) -> dict[str, object] | None:
    if report.baseline is None:
        return None
    new = {finding.identity for finding in report.baseline.new}
    return {
        "repos": [at for at, each in enumerate(report.repos) if each.repo in report.baseline.repos],
        "new": [at for at, each in enumerate(report.findings) if each.identity in new],
        "fixed": _findings(report.baseline.fixed),
        "score": to_builtins(report.baseline.score),
        "repo_scores": to_builtins(report.baseline.repo_scores),
    }


def _columns(rows: Sequence[object], fields: Sequence[str]) -> Columns:
    return {field: _column(map(attrgetter(field), rows)) for field in fields}


def _column(cells: Iterable[Any]) -> dict[str, object]:
    """Give each distinct value once, and for each row its index, unless all rows are alike."""
    indexes: dict[object, int] = {}
    rows = [
        indexes.setdefault(tuple(cell) if isinstance(cell, list) else cell, len(indexes))
        for cell in cells
    ]
    return {"values": to_builtins(list(indexes)), "rows": rows if len(indexes) > 1 else len(rows)}
