"""The built-in rules and the house rules as one list, and which of them ran on a repo."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from scanner.analysis.findings.house_rules import HouseCheck, fix_of, why_of
from scanner.analysis.findings.model import NO_RELEASE_SNAPSHOT, NO_VALUES, NotChecked, Severity
from scanner.analysis.findings.rules.built_in import RULES
from scanner.analysis.findings.rules.definition import Rule
from scanner.analysis.findings.undecided import lacks_values
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config


class RuleText(NamedTuple):
    """`severity` is the rule's own, before `findings.severity`."""

    name: str
    severity: Severity
    why: str
    fix: str


def every_rule(config: Config) -> list[RuleText]:
    return [
        *(RuleText(rule.name, rule.severity, rule.why, rule.fix) for rule in RULES),
        *(RuleText(rule.name, rule.severity, why_of(rule), fix_of(rule)) for rule in config.rules),
    ]


def built_in_not_checked(repo: RepoView, config: Config) -> Iterator[NotChecked]:
    """Give each rule that is on, and that lacks something which it needs."""
    for rule in RULES if repo.directories else ():
        severity = config.findings.severity.get(rule.name, rule.severity)
        if severity != "off" and (reason := _why_not_checked(rule, repo)):
            yield NotChecked(rule.name, severity, repo.facts.repo, reason, is_house_rule=False)


def built_in_checked(repo: RepoView, config: Config) -> list[str]:
    """Name the rules that are on, and that have what they need."""
    return [
        rule.name
        for rule in RULES
        if config.findings.severity.get(rule.name) != "off" and not _why_not_checked(rule, repo)
    ]


def _why_not_checked(rule: Rule[Any], repo: RepoView) -> str | None:
    if rule.needs_details and repo.facts.details is None:
        return "The facts lack the details that this needs. Run 'tffacts scan' again."
    if rule.needs_releases and not repo.snapshots.catalog.has_snapshot:
        return NO_RELEASE_SNAPSHOT
    if rule.needs_providers and not repo.snapshots.providers:
        return "No provider schemas are recorded. Run 'tffacts providers'."
    return NO_VALUES if rule.needs_values and lacks_values(repo) else None


def house_checked(repo: str, house: HouseCheck, config: Config) -> list[str]:
    return [
        rule.name
        for rule in config.rules
        if config.findings.severity.get(rule.name) != "off" and house.is_checked(rule.name, repo)
    ]
