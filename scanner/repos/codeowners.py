"""Read CODEOWNERS as GitHub does."""

import re
from typing import NamedTuple

from scanner.files import wide_encoding
from scanner.repos.patterns import NO_MATCH, Pattern, PatternSet, parse_pattern
from scanner.repos.tree import Tree, Unread

LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
MAX_BYTES = 3 * 1024 * 1024 - 1

_LINE = re.compile(r"\s*+(?P<pattern>(?:\\.|[^\s#])(?:\\.|\S)*+)(?P<owners>[^#]*+)")
_OWNER = re.compile(r"@[\w-]++(?:/[\w.-]++)?|[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++", re.ASCII)


class Rule(NamedTuple):
    pattern: Pattern
    owners: list[str]


class Codeowners:
    """Owners are given sorted, with no leading `@`."""

    def __init__(self, text: str) -> None:
        self._rules = [rule for line in re.split("[\r\n]", text) if (rule := _parse_rule(line))]
        # A catch-all overrules every line above it.
        catch_alls = [n for n, rule in enumerate(self._rules) if rule.pattern.matches_everything]
        self._fallback = catch_alls[-1] if catch_alls else NO_MATCH
        self._patterns = PatternSet(rule.pattern for rule in self._rules[self._fallback + 1 :])

    def repo_owners(self) -> list[str]:
        """Give the catch-all rule's owners, else every owner that the file names."""
        if self._fallback != NO_MATCH and self._rules[self._fallback].owners:
            return list(self._rules[self._fallback].owners)
        return sorted({owner for rule in self._rules for owner in rule.owners})

    def owners_of(self, file_path: str) -> list[str] | None:
        """Give None if no rule matches, and an empty list if the last that does names nobody."""
        later = self._patterns.last_match(file_path)
        number = self._fallback if later == NO_MATCH else self._fallback + 1 + later
        return None if number == NO_MATCH else list(self._rules[number].owners)


def is_codeowners(path: str) -> bool:
    return path in LOCATIONS


def read_codeowners(tree: Tree) -> Codeowners | None:
    """Use the first file that exists, and no other even if that one is too large."""
    for location in LOCATIONS:
        [content] = tree.read([location], MAX_BYTES)
        if isinstance(content, bytes):
            return Codeowners(content.decode(wide_encoding(content) or "utf-8-sig", "replace"))
        if content in (Unread.TOO_LARGE, Unread.UNREADABLE):
            break
    return None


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
