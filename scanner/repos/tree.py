"""The one interface through which a scan sees a repo's files.

Paths are relative to the repo root and use `/`. The root itself is `.`.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol


class Listing(NamedTuple):
    """The names in one directory, each list sorted."""

    files: list[str]
    """Whatever is no directory: files, links to files, dangling links, FIFOs."""
    directories: list[str]
    closed: list[str]
    """Directories that a scan never enters: links to directories, submodules, nested checkouts."""


class Unread(Enum):
    """Why a file or a directory was not read."""

    MISSING = auto()
    TOO_LARGE = auto()
    LINK_LEAVES_REPO = auto()
    LINK_DANGLES = auto()
    """Also a loop of links."""
    NOT_A_FILE = auto()
    UNREADABLE = auto()


class Tree(Protocol):
    def listing(self, directory: str) -> Listing | Unread: ...

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        """Give each file's content in order, following links that stay inside the repo."""


def join(directory: str, name: str) -> str:
    return name if directory == "." else f"{directory}/{name}"


def as_text(path: str) -> str:
    """Spell out the bytes of a name that is not UTF-8, so that JSON can hold it."""
    if path.isascii():
        return path
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")
