"""GitLab's CODEOWNERS: in each section the last match wins, and the sections add up."""

import re
from collections import defaultdict
from typing import NamedTuple

from scanner.repos.codeowners.patterns import NO_MATCH, Pattern, PatternSet, parse_gitlab_pattern

# The section of the lines before any heading.
_UNNAMED = "codeowners"
_HEADING = re.compile(r"\^?\[(?P<name>[^\]]++)\](?:\[[\s\d]*+\])?(?P<owners>\s.*+)?")
_ENTRY = re.compile(r"(?P<excludes>!?+)(?P<pattern>(?:\\.|\S)++)(?P<owners>.*+)")
_OWNER = re.compile(
    r"(?<![\w@.%+'-])(?:@@(?i:developer|maintainer|owner)s?\b"
    r"|@\w[\w.-]*+(?:/\w[\w.-]*+)*+|[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++)",
    re.ASCII,
)


class _Entry(NamedTuple):
    pattern: Pattern
    owners: list[str]
    excludes: bool


class _Section:
    def __init__(self, entries: list[_Entry]) -> None:
        self._rules = [entry for entry in entries if not entry.excludes]
        self._patterns = PatternSet(rule.pattern for rule in self._rules)
        self._excluded = PatternSet(entry.pattern for entry in entries if entry.excludes)
        self.named = {owner for rule in self._rules for owner in rule.owners}
        catch_alls = [rule.owners for rule in self._rules if rule.pattern.matches_everything]
        self.catch_all = catch_alls[-1] if catch_alls else []

    def owners_of(self, file_path: str) -> list[str] | None:
        number = self._patterns.last_match(file_path)
        if number == NO_MATCH:
            return None
        is_excluded = self._excluded.last_match(file_path) != NO_MATCH
        return [] if is_excluded else self._rules[number].owners


class GitLabRules:
    def __init__(self, text: str) -> None:
        sections: defaultdict[str, list[_Entry]] = defaultdict(list)
        name, defaults = _UNNAMED, list[str]()
        for line in map(str.strip, re.split("[\r\n]", text)):
            if heading := _HEADING.fullmatch(line):
                name, defaults = heading["name"].strip().lower(), _owners(heading["owners"] or "")
            elif not line.startswith("#") and (entry := _entry(line, defaults)):
                sections[name].append(entry)
        self._sections = list(map(_Section, sections.values()))

    def repo_owners(self) -> list[str]:
        catch_all = {owner for section in self._sections for owner in section.catch_all}
        return sorted(catch_all or {owner for section in self._sections for owner in section.named})

    def owners_of(self, file_path: str) -> list[str] | None:
        answers = (section.owners_of(file_path) for section in self._sections)
        matched = [owners for owners in answers if owners is not None]
        return sorted({owner for owners in matched for owner in owners}) if matched else None


def _entry(line: str, defaults: list[str]) -> _Entry | None:
    match = _ENTRY.fullmatch(line)
    if match is None or (pattern := parse_gitlab_pattern(match["pattern"])) is None:
        return None
    return _Entry(pattern, _owners(match["owners"]) or defaults, bool(match["excludes"]))


def _owners(text: str) -> list[str]:
    """Other words are passed over, and `#` starts no comment. A role keeps its `@@`."""
    found = (owner.rstrip(".") for owner in _OWNER.findall(text))
    return [owner if owner.startswith("@@") else owner.removeprefix("@") for owner in found]
