"""The answer of `bump`."""

from typing import NamedTuple


class EditedFile(NamedTuple):
    """Both sides have the same number of lines. `lines` has one entry for each changed pin."""

    path: str
    before: bytes
    after: bytes
    lines: list[int]


class BumpLine(NamedTuple):
    """`line` is 0 for a whole file."""

    path: str
    line: int
    reason: str


class Bump(NamedTuple):
    source: str
    to: str
    is_provider: bool
    is_written: bool
    is_confirmed: bool
    """Whether the new version is known to exist."""
    files: list[EditedFile]
    current: int
    """How many pins have the version already, or allow it."""
    held_back: dict[str, int]
    """How many pins each option left out."""
    listed: list[BumpLine]
    refused: list[BumpLine]
    """The files whose edit failed its check, or could not be written."""
    similar: list[str]
    """If nothing uses the source, those in use that are spelled nearly like it."""
