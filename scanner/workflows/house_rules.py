"""Run the config's `[[rules]]` over some repos."""

import re
from collections.abc import Iterable

from scanner.analysis.findings.accepting import Acceptances
from scanner.analysis.findings.engine import in_order
from scanner.analysis.findings.house_rules import HouseCheck, KnownRepo, known_repo, row_findings
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.errors import TffactsError
from scanner.facts.values_store import read_instances

# `roots` lists a root that was not expanded too, with null in these columns.
_COUNTS_OF_ROOTS = re.compile(r"\b(?:instances|undecided|problems|unset_variables)\b", re.I)


def check_house_rules(
    views: Iterable[RepoView], config: Config, acceptances: Acceptances | None = None
) -> HouseCheck:
    """Read `views` once, or not at all if no rule is on. A rule that fails raises nothing."""
    rules = [
        (rule, severity)
        for rule in config.rules
        if (severity := config.findings.severity.get(rule.name, rule.severity)) != "off"
    ]
    if not rules:
        return HouseCheck()
    from scanner.workflows.query import open_database

    repos: list[KnownRepo] = []

    def noted(repo: RepoView) -> RepoView:
        repos.append(known_repo(repo))
        return repo

    database = open_database(map(noted, views), config, [rule.query for rule, _ in rules])
    acceptances = acceptances or Acceptances(config.findings)
    check = HouseCheck(repos, read_instances)
    for rule, severity in rules:
        try:
            answer = database.ask(rule.query)
            findings = row_findings(rule, severity, answer.columns, answer.rows, check.repos)
        except TffactsError as error:
            check.add_failure(rule.name, severity, _one_line(str(error)))
            continue
        if _needs_values(rule.query, answer.tables_read):
            check.add_missing_values(rule.name, severity)
        if "instances" in answer.tables_read:
            check.reading_instances[rule.name] = rule.query
        # A query for what a repo lacks gives false rows where no instances are stored.
        sound = (each for each in findings if check.is_checked(rule.name, each.repo))
        check.add(acceptances.still_open(in_order(sound)))
    return check


def _one_line(message: str) -> str:
    """Drop the line that points into the SQL, which means nothing once the text is wrapped."""
    return " ".join(line.strip() for line in message.splitlines() if line.strip(" ^"))


def _needs_values(sql: str, tables_read: frozenset[str]) -> bool:
    if "roots" in tables_read and _COUNTS_OF_ROOTS.search(sql):
        return True
    return not tables_read.isdisjoint({"instances", "undecided"})
