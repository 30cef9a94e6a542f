"""Remember where each facts file came from, to tell when another source takes its place.

Facts hold no path of this machine, so the record is in the user's cache. Losing it costs a warning.
"""

import contextlib
import json
import os
from pathlib import Path

from scanner.errors import IncompleteError
from scanner.files.cache import cache_directory
from scanner.files.locking import locked
from scanner.files.writing import write_atomic


class LastScanned:
    def __init__(self) -> None:
        self._path = cache_directory() / "last-scanned.json"
        self._known = self._read()
        self._changed: dict[str, str] = {}

    def source_of(self, facts: Path) -> str | None:
        return self._known.get(os.path.realpath(facts)) if os.path.exists(facts) else None

    def note(self, facts: Path, source: str) -> None:
        if self.source_of(facts) != source:
            self._changed[os.path.realpath(facts)] = source

    def save(self) -> None:
        if self._changed:
            with contextlib.suppress(IncompleteError), locked(self._path.parent):
                entries = (self._read() | self._changed).items()
                kept = {facts: source for facts, source in entries if os.path.exists(facts)}
                write_atomic(self._path, json.dumps(kept).encode())

    def _read(self) -> dict[str, str]:
        with contextlib.suppress(OSError, ValueError, AttributeError, RecursionError):
            entries = json.loads(self._path.read_bytes()).items()
            return {facts: source for facts, source in entries if isinstance(source, str)}
        return {}
