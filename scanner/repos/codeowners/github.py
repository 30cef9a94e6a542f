"""GitHub's CODEOWNERS: the last line that matches wins."""

import re
from typing import NamedTuple

from scanner.repos.codeowners.expressions import Expressions
from scanner.repos.codeowners.patterns import Pattern, parse_github_pattern, subject

_LINE = re.compile(r"\s*+(?P<pattern>(?:\\.|[^\s#])(?:\\.|\S)*+)(?P<owners>[^#]*+)")
_OWNER = re.compile(r"@[\w-]++(?:/[\w.-]++)?|[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++", re.ASCII)


class OwnerRule(NamedTuple):
    pattern: Pattern
    owners: list[str]


class GitHubRules:
    def __init__(self, text: str) -> None:
        self._rules = [rule for line in re.split("[\r\n]", text) if (rule := _parse_rule(line))]
        # A catch-all overrules every line above it.
        catch_alls = [n for n, rule in enumerate(self._rules) if rule.pattern.matches_everything]
        self._catch_all = self._rules[catch_alls[-1]] if catch_alls else None
        self._later = self._rules[catch_alls[-1] + 1 :] if catch_alls else self._rules
        self._expressions = Expressions([rule.pattern.expression for rule in self._later])

    def repo_owners(self) -> list[str]:
        if self._catch_all and self._catch_all.owners:
            return list(self._catch_all.owners)
        return sorted({owner for rule in self._rules for owner in rule.owners})

    def owners_of(self, file_path: str) -> list[str] | None:
        places = self._expressions.matching(subject(file_path))
        rule = self._later[places[-1]] if places else self._catch_all
        return list(rule.owners) if rule else None


def _parse_rule(line: str) -> OwnerRule | None:
    """Give None for a comment, a blank line or an invalid one."""
    match = _LINE.match(line)
    if match is None:
        return None
    pattern = parse_github_pattern(match["pattern"])
    owners = match["owners"].split()
    if pattern is None or not all(map(_OWNER.fullmatch, owners)):
        return None
    return OwnerRule(pattern, sorted({owner.removeprefix("@") for owner in owners}))
