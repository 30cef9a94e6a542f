"""House rules: the rows of a query as findings, and what the query could not see."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scanner.analysis.findings.hidden_values import (
    HiddenValues,
    ReadInstances,
    ValuePath,
    subject_of,
)
from scanner.analysis.findings.model import NO_VALUES, Finding, NotChecked, Severity
from scanner.analysis.findings.undecided import UndecidedBlocks, lacks_values, undecided_blocks
from scanner.analysis.repo.places import path_and_parents
from scanner.analysis.repo.view import RepoView
from scanner.config.findings import HouseRule
from scanner.errors import InputError

_NEEDED = ("repo", "module")
_OPTIONAL = ("environment", "address", "file", "line", "message")
_WHY = "It breaks a house rule."
_FIX = "Change the code, or accept the finding in `findings.ignore`."


class KnownRepo(NamedTuple):
    """The little that is kept of each repo until all are read and the house rules can run."""

    name: str
    owners: dict[str, list[str]]
    """By directory. The repo's own are under the empty path."""
    lacks_values: bool
    undecided: UndecidedBlocks
    instances_file: Path | None

    def owners_of(self, directory: str) -> list[str]:
        return next(
            filter(None, map(self.owners.get, path_and_parents(directory))), self.owners[""]
        )


def known_repo(repo: RepoView) -> KnownRepo:
    owners = {path: repo.owners_of(module) for path, module in repo.by_directory.items()}
    return KnownRepo(
        repo.facts.repo,
        owners | {"": repo.owners},
        lacks_values(repo),
        undecided_blocks(repo),
        repo.values.file if repo.values else None,
    )


class HouseCheck:
    """What the house rules found in some repos. A repo's name may be in any letter case."""

    def __init__(self, repos: Iterable[KnownRepo] = (), read: ReadInstances = lambda _: ()) -> None:
        self.repos = {repo.name.lower(): repo for repo in repos}
        self.findings: list[Finding] = []
        """Those that are not accepted."""
        self.not_checked: list[NotChecked] = []
        self.reading_instances: dict[str, str] = {}
        """The SQL of each rule that reads the table `instances`."""
        self._hidden = HiddenValues(read)
        self._findings: defaultdict[str, list[Finding]] = defaultdict(list)
        self._not_checked: defaultdict[str, dict[str, NotChecked]] = defaultdict(dict)

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.findings.append(finding)
            self._findings[finding.repo.lower()].append(finding)

    def add_failure(self, rule: str, severity: Severity, reason: str) -> None:
        self._mark_not_checked(self.repos.values(), rule, severity, reason)

    def add_missing_values(self, rule: str, severity: Severity) -> None:
        self._mark_not_checked(
            (r for r in self.repos.values() if r.lacks_values), rule, severity, NO_VALUES
        )

    def findings_in(self, repo: str) -> list[Finding]:
        return self._findings.get(repo.lower(), [])

    def not_checked_in(self, repo: str) -> list[NotChecked]:
        return list(self._not_checked.get(repo.lower(), {}).values())

    def is_checked(self, rule: str, repo: str) -> bool:
        return rule not in self._not_checked.get(repo.lower(), ())

    def undecided_in(self, repo: str) -> UndecidedBlocks:
        """Give the blocks that a rule looked for instances of, and could not judge."""
        known = self.repos.get(repo.lower())
        return known.undecided if known and self.reading_instances else UndecidedBlocks({})

    def could_show(self, finding: Finding) -> bool:
        """Whether this side of a comparison could have found a finding of the other side."""
        return self.is_checked(finding.rule, finding.repo) and not (
            finding.rule in self.reading_instances
            and self.undecided_in(finding.repo).may_hide(finding.module, finding.subject)
        )

    def hidden_from(self, finding: Finding) -> set[ValuePath]:
        """Give the values that a finding's rule reads, but that are unknown or sensitive here.

        If a finding disappears while more values become hidden, it may not have been fixed.
        """
        sql = self.reading_instances.get(finding.rule)
        repo = self.repos.get(finding.repo.lower())
        if not (sql and repo and repo.instances_file):
            return set()
        return self._hidden.named_by(sql, repo.instances_file, finding.module, finding.subject)

    def _mark_not_checked(
        self, repos: Iterable[KnownRepo], rule: str, severity: Severity, why: str
    ) -> None:
        for repo in repos:
            entry = NotChecked(rule, severity, repo.name, why, is_house_rule=True)
            self.not_checked.append(entry)
            self._not_checked[repo.name.lower()][rule] = entry


def row_findings(
    rule: HouseRule,
    severity: Severity,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    repos: Mapping[str, KnownRepo],
) -> list[Finding]:
    """Raise an InputError unless every row can be placed."""
    names = [column.lower() for column in columns]
    if missing := [name for name in _NEEDED if name not in names]:
        raise InputError(f"Its query gives no column {missing[0]}. Select repo and module.")
    places = {name: names.index(name) for name in (*_NEEDED, *_OPTIONAL) if name in names}
    findings = []
    for row in rows:
        cells = {name: str(row[n]) for name, n in places.items() if row[n] is not None}
        repo = repos.get(cells.get("repo", "").lower())
        if repo is None or "module" not in cells:
            raise InputError(
                "Its query gives a row whose repo is not in the facts, or whose module is null. "
                "Take both from a table."
            )
        findings.append(_finding(rule, severity, repo, cells))
    return findings


def _finding(rule: HouseRule, severity: Severity, repo: KnownRepo, row: dict[str, str]) -> Finding:
    module, line = row["module"] or ".", row.get("line", "")
    environment, address = row.get("environment"), row.get("address")
    about = " in ".join(filter(None, (address, environment)))
    why = why_of(rule)
    return Finding(
        rule=rule.name,
        severity=severity,
        repo=repo.name,
        module=module,
        owners=repo.owners_of(module),
        file=row.get("file") or None,
        line=(int(line) or None) if line.isdecimal() and len(line) < 10 else None,
        subject=subject_of(environment, address),
        message=row.get("message") or (f"{about}: {why}" if about else why),
        fix=fix_of(rule),
        cause=row.get("message") or rule.name,
    )


def why_of(rule: HouseRule) -> str:
    return " ".join(rule.why.split()) or _WHY


def fix_of(rule: HouseRule) -> str:
    return " ".join(rule.fix.split()) or _FIX
