"""The file of `aggregate --history`: which day a run belongs to, and adding it safely."""

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date
from pathlib import Path
from typing import NamedTuple

from msgspec import json, structs

from scanner.analysis.org.history import EMPTY, HISTORY_VERSION, History, with_entry
from scanner.analysis.org.history_entry import entry_of
from scanner.analysis.org.model import OrgReport
from scanner.analysis.repo.view import RepoView
from scanner.errors import InputError
from scanner.facts.clock import now
from scanner.facts.meta import META, read_stored
from scanner.files.locking import locked
from scanner.files.writing import write_atomic

_CURE = "It is left as it is. Restore it from a copy, or name a new file to start again."


class Recorded(NamedTuple):
    history: History
    day: date
    is_replacement: bool


class HistoryFile:
    """Notes the date of each repo's facts as they are read, and then records their report."""

    def __init__(self, path: Path, facts: Sequence[Path]) -> None:
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError(
                f"{path} is not a file. Give --history a file name, such as history.json."
            )
        is_among_facts = os.path.realpath(path.parent) in map(os.path.realpath, facts)
        if is_among_facts and path.suffix.lower() == ".json":
            raise InputError(
                f"{path} would be read as a facts file. "
                f"Keep it elsewhere, such as {path.parent / META / path.name}."
            )
        self._path = path
        self._scanned: dict[date, str] = {}
        self._backdated: dict[date, str] = {}

    def noting_days(self, repos: Iterable[RepoView]) -> Iterator[RepoView]:
        for repo in repos:
            if repo.scanned_at:
                details = repo.facts.details
                days = self._backdated if details and details.backdated else self._scanned
                days[repo.scanned_at.astimezone(UTC).date()] = repo.facts.repo
            yield repo

    def record(self, report: OrgReport) -> Recorded:
        entry = entry_of(report, self._day())
        # Renaming over a link would leave its target behind.
        target = Path(os.path.realpath(self._path)) if os.path.islink(self._path) else self._path
        with locked(target.parent):
            old = read_history(self._path) if os.path.exists(target) else EMPTY
            new = with_entry(old, entry)
            write_atomic(target, _encoded(new))
        return Recorded(new, entry.day, is_replacement=entry.day in old.days)

    def _day(self) -> date:
        """Give the day of the latest scan. A repo whose scan failed that night has older facts."""
        days = self._scanned | self._backdated
        first, last = min(days, default=None), max(days, default=now().date())
        if self._backdated and first and first != last:
            raise InputError(
                f"The facts are of different dates: {days[first]} of {first}, and {days[last]} of "
                f"{last}. A history entry needs facts of a single date. Run 'scan --at' into an "
                "empty directory."
            )
        return last


def read_history(path: Path) -> History:
    return read_stored(path, History, HISTORY_VERSION, _CURE)


def _encoded(history: History) -> Iterator[bytes]:
    """Give each team and repo a line, so that the file can be searched and kept in git."""
    for index, (key, value) in enumerate(structs.asdict(history).items()):
        yield (b",\n" if index else b"{\n") + json.encode(key) + b": "
        if isinstance(value, dict):
            lines = (b"\n  %s: %s" % (json.encode(k), json.encode(v)) for k, v in value.items())
            yield b"{" + b",".join(lines) + b"\n}"
        else:
            yield json.encode(value)
    yield b"\n}\n"
