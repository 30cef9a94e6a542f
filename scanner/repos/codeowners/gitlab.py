"""GitLab's CODEOWNERS: in each section the last match wins, and the sections add up."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scanner.repos.codeowners.expressions import Expressions
from scanner.repos.codeowners.patterns import Pattern, parse_gitlab_pattern, subject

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
    section: str
    pattern: Pattern
    owners: list[str]
    excludes: bool


class GitLabRules:
    def __init__(self, text: str) -> None:
        self._entries = list(_entries(text))
        self._expressions = Expressions([entry.pattern.expression for entry in self._entries])

    def repo_owners(self) -> list[str]:
        rules = [entry for entry in self._entries if not entry.excludes]
        catch_alls = _last_of_each_section(r for r in rules if r.pattern.matches_everything)
        return _owners_in(catch_alls) or _owners_in(rules)

    def owners_of(self, file_path: str) -> list[str] | None:
        matched = [self._entries[at] for at in self._expressions.matching(subject(file_path))]
        winners = _last_of_each_section(entry for entry in matched if not entry.excludes)
        if not winners:
            return None
        excluded = {entry.section for entry in matched if entry.excludes}
        return _owners_in(entry for entry in winners if entry.section not in excluded)


def _last_of_each_section(entries: Iterable[_Entry]) -> list[_Entry]:
    return list({entry.section: entry for entry in entries}.values())


def _owners_in(entries: Iterable[_Entry]) -> list[str]:
    return sorted({owner for entry in entries for owner in entry.owners})


def _entries(text: str) -> Iterator[_Entry]:
    section, defaults = _UNNAMED, list[str]()
    for line in map(str.strip, re.split("[\r\n]", text)):
        if heading := _HEADING.fullmatch(line):
            section, defaults = heading["name"].strip().lower(), _owners(heading["owners"] or "")
            continue
        entry = None if line.startswith("#") else _ENTRY.fullmatch(line)
        if entry and (pattern := parse_gitlab_pattern(entry["pattern"])):
            owners = _owners(entry["owners"]) or defaults
            yield _Entry(section, pattern, owners, bool(entry["excludes"]))


def _owners(text: str) -> list[str]:
    """Other words are passed over, and `#` starts no comment. A role keeps its `@@`."""
    found = (owner.rstrip(".") for owner in _OWNER.findall(text))
    return [owner if owner.startswith("@@") else owner.removeprefix("@") for owner in found]
