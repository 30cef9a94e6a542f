"""GitHub's CODEOWNERS: the last line that matches wins."""

import re
from typing import NamedTuple

from scanner.repos.codeowners.patterns import NO_MATCH, Pattern, PatternSet, parse_pattern

_LINE = re.compile(r"\s*+(?P<pattern>(?:\\.|[^\s#])(?:\\.|\S)*+)(?P<owners>[^#]*+)")
_OWNER = re.compile(r"@[\w-]++(?:/[\w.-]++)?|[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++", re.ASCII)


class Rule(NamedTuple):
    pattern: Pattern
    owners: list[str]


class GitHubRules:
    def __init__(self, text: str) -> None:
        self._rules = [rule for line in re.split("[\r\n]", text) if (rule := _parse_rule(line))]
        # A catch-all overrules every line above it.
        catch_alls = [n for n, rule in enumerate(self._rules) if rule.pattern.matches_everything]
        self._fallback = catch_alls[-1] if catch_alls else NO_MATCH
        self._patterns = PatternSet(rule.pattern for rule in self._rules[self._fallback + 1 :])

    def repo_owners(self) -> list[str]:
        if self._fallback != NO_MATCH and self._rules[self._fallback].owners:
            return list(self._rules[self._fallback].owners)
        return sorted({owner for rule in self._rules for owner in rule.owners})

    def owners_of(self, file_path: str) -> list[str] | None:
        later = self._patterns.last_match(file_path)
        number = self._fallback if later == NO_MATCH else self._fallback + 1 + later
        return None if number == NO_MATCH else list(self._rules[number].owners)


def _parse_rule(line: str) -> Rule | None:
    """Give None for a comment, a blank line or an invalid one."""
    match = _LINE.match(line)
    if match is None:
        return None
    pattern = parse_pattern(match["pattern"])
    owners = match["owners"].split()
    if pattern is None or not all(map(_OWNER.fullmatch, owners)):
        return None
    return Rule(pattern, sorted({owner.removeprefix("@") for owner in owners}))
