"""Pack a history into the compact JSON that `script/trend.js` draws.

A series is `[step, *changes]`, and a change is `[day, score, errors, warnings, notes, repos,
checked]`, where `day` is an index into `days`. A series with too many changes is read only on
every `step`-th day, counted back from the last, and on the first.
"""

from datetime import date
from math import ceil

from msgspec import structs, to_builtins

from scanner.analysis.org.history import History, Series, change_on

_CHANGES_IN_ALL = 50_000
"""For all the teams, and again for all the repos."""
_FEWEST_CHANGES, _MOST_CHANGES = 8, 400
"""What one series may keep, however many or few there are."""


def history_data(history: History | None) -> dict[str, object] | None:
    if history is None:
        return None
    indexes = {day: index for index, day in enumerate(history.days)}

    def packed(series: Series, most: int) -> list[object]:
        step = 1 if len(series) <= most else ceil((len(indexes) - 1) / (most - 1))
        kept = series if step == 1 else _sampled(series, history.days, step)
        return [step, *([indexes[each.day], *structs.astuple(each)[1:]] for each in kept)]

    def all_packed(named: dict[str, Series]) -> list[object]:
        most = _limit(named)
        return [[name, packed(series, most)] for name, series in named.items()]

    return {
        "days": to_builtins(history.days),
        "checked": to_builtins(history.checked),
        "org": packed(history.org, _MOST_CHANGES),
        "teams": all_packed(history.teams),
        "repos": all_packed(history.repos),
    }


def _limit(named: dict[str, Series]) -> int:
    """Give the most changes that a series may keep. What quiet ones leave goes to the others."""
    left = _CHANGES_IN_ALL
    for done, length in enumerate(sorted(map(len, named.values()))):
        share = left // (len(named) - done)
        if length > share:
            return max(_FEWEST_CHANGES, min(share, _MOST_CHANGES))
        left -= length
    return _MOST_CHANGES


def _sampled(series: Series, days: list[date], step: int) -> Series:
    kept: Series = []
    for day in [days[0], *reversed(days[:0:-step])]:
        change = change_on(series, day)
        if change != change_on(kept, day):
            kept.append(change)
    return kept
