"""The score and findings of an org, its teams and its repos, day by day.

A series holds only the days on which its numbers changed, so a quiet repo costs one line.
"""

from bisect import bisect_left, bisect_right
from datetime import date
from operator import attrgetter
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, structs

HISTORY_VERSION = 1

Count = Annotated[int, Meta(ge=0)]


class Checked(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """The rules that ran on some repo, and for each that missed some repos, how many."""

    rules: tuple[str, ...]
    missed: tuple[tuple[str, Count], ...]


class Change(Struct, frozen=True, array_like=True, forbid_unknown_fields=True, gc=False):
    """The numbers from `day` until the next change. `checked` is an index into that list.

    With `repos` 0, the run held no facts of this team or repo.
    """

    day: date
    score: Annotated[float, Meta(ge=0, le=100)] | None
    errors: Count
    warnings: Count
    notes: Count
    repos: Count
    checked: Count

    def on(self, day: date) -> "Change":
        return structs.replace(self, day=day)


Series = list[Change]


class History(Struct, frozen=True, forbid_unknown_fields=True):
    """What `aggregate --history` keeps. `days` are those with an entry, the earliest first.

    Repos are named in lower case. An unknown key is refused, as writing again would lose it.
    """

    schema_version: int
    days: list[date]
    checked: list[Checked]
    org: Series
    teams: dict[str, Series]
    repos: dict[str, Series]

    def __post_init__(self) -> None:
        known = set(self.days)
        if self.days != sorted(known):
            raise ValueError("The days are out of order.")
        for series in (self.org, *self.teams.values(), *self.repos.values()):
            days = [each.day for each in series]
            if days != sorted(known.intersection(days)):
                raise ValueError("A change is out of order, or on a day with no entry.")
            if any(each.repos and each.checked >= len(self.checked) for each in series):
                raise ValueError("A change names rules that are not listed.")


class Numbers(NamedTuple):
    score: float | None
    errors: int
    warnings: int
    notes: int
    repos: int
    checked: Checked


class Entry(NamedTuple):
    """What one run adds."""

    day: date
    org: Numbers
    teams: dict[str, Numbers]
    repos: dict[str, Numbers]


EMPTY = History(HISTORY_VERSION, [], [], [], {}, {})

_DAY = attrgetter("day")


def change_on(series: Series, day: date) -> Change:
    """Give the numbers that held on a day."""
    index = bisect_right(series, day, key=_DAY)
    return series[index - 1].on(day) if index else _absent(day)


def with_entry(history: History, entry: Entry) -> History:
    """Add or replace the entry's day, wherever it falls. No other day's numbers change."""
    day = entry.day
    next_day = next((each for each in history.days if each > day), None)
    checked = list(history.checked)
    indexes = {each: index for index, each in enumerate(checked)}

    def changed(series: Series, numbers: Numbers | None) -> Series:
        if numbers is None or not numbers.repos:
            return _spliced(series, _absent(day), next_day)
        if numbers.checked not in indexes:
            indexes[numbers.checked] = len(checked)
            checked.append(numbers.checked)
        return _spliced(series, Change(day, *numbers[:-1], indexes[numbers.checked]), next_day)

    def all_changed(old: dict[str, Series], new: dict[str, Numbers]) -> dict[str, Series]:
        return {
            name: series
            for name in sorted({*old, *new})
            if (series := changed(old.get(name, []), new.get(name)))
        }

    org = changed(history.org, entry.org)
    teams, repos = all_changed(history.teams, entry.teams), all_changed(history.repos, entry.repos)
    in_use = _renumber(checked, [org, *teams.values(), *repos.values()])
    return History(HISTORY_VERSION, sorted({*history.days, day}), in_use, org, teams, repos)


def _renumber(checked: list[Checked], every_series: list[Series]) -> list[Checked]:
    """Drop unused rule lists and sort the rest, so the order of runs doesn't change the file."""
    used = {each.checked for series in every_series for each in series if each.repos}
    order = sorted(used, key=checked.__getitem__)
    moved = {old: new for new, old in enumerate(order) if old != new}
    for series in every_series if moved else ():
        for index, each in enumerate(series):
            if each.repos and each.checked in moved:
                series[index] = structs.replace(each, checked=moved[each.checked])
    return [checked[old] for old in order]


def _spliced(series: Series, change: Change, next_day: date | None) -> Series:
    earlier = series[: bisect_left(series, change.day, key=_DAY)]
    later = series[bisect_right(series, next_day or change.day, key=_DAY) :]
    for each in [change, change_on(series, next_day)] if next_day else [change]:
        if each != change_on(earlier, each.day):
            earlier.append(each)
    return earlier + later


def _absent(day: date) -> Change:
    return Change(day, None, 0, 0, 0, 0, 0)
