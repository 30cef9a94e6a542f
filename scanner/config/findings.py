"""The config's keys about findings: severities, accepted findings, and house rules."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from fnmatch import fnmatchcase
from typing import Annotated, Literal

from msgspec import Meta, Struct

from scanner.config.reader import NAMES_AS_KEYS, unknown_key
from scanner.suggestions import nearest

Words = Annotated[str, Meta(pattern=r"\S", description="some text in quotes")]
_Day = Annotated[date, Meta(description="a date with no time, such as 2027-03-31")]
_RuleName = Annotated[
    str,
    Meta(
        pattern=r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,59}\Z",
        description='a name of up to 60 letters, digits, - and _, such as "db-unprotected"',
    ),
]


class Ignore(Struct, frozen=True, kw_only=True):
    """It accepts the findings that it matches, to the end of the day `until` in UTC."""

    rule: str = "*"
    repo: str = "*"
    path: str = ""
    subject: str = "*"
    until: _Day | None = None
    reason: Words


class HouseRule(Struct, frozen=True, kw_only=True):
    """Each row that `query` gives is a finding."""

    name: _RuleName
    severity: Literal["error", "warning", "note"] = "warning"
    why: str = ""
    fix: str = ""
    query: Words


class FindingsConfig(Struct, frozen=True):
    severity: Annotated[dict[str, Literal["error", "warning", "note", "off"]], NAMES_AS_KEYS] = {}
    ignore: tuple[Ignore, ...] = ()

    def unknown_rules(self, rules: Collection[str]) -> Iterator[str]:
        """Word each mention of a rule that is none of `rules`."""
        for name in self.severity:
            if name not in rules:
                yield unknown_key("findings.severity.", name, rules)
        for index, ignore in enumerate(self.ignore):
            if not any(fnmatchcase(rule, ignore.rule) for rule in rules):
                meant = nearest(ignore.rule, rules)
                yield f"findings.ignore[{index}].rule is not a known rule. Did you mean {meant}?"


def name_clashes(house_rules: Iterable[HouseRule], built_in: Iterable[str]) -> Iterator[str]:
    taken = dict.fromkeys(built_in, "a built-in rule")
    for index, rule in enumerate(house_rules):
        if other := taken.get(rule.name.lower()):
            yield f"rules[{index}] has the same name as {other}. Rename it."
        taken[rule.name.lower()] = f"rules[{index}]"
