"""Follow symbolic links by a repo's content alone, so that a work tree and a commit agree."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from scanner.repos.tree import Unread, join

MAX_LINKS = 40  # As on Linux.


class EntryKind(Enum):
    FILE = auto()
    DIRECTORY = auto()
    OTHER_REPO = auto()
    """A submodule or a nested checkout."""
    SPECIAL = auto()
    """A FIFO, a socket or a device."""


class Link(NamedTuple):
    path: str
    target: str


Entry = EntryKind | Link | Unread
"""What stands at a path whose parents are all real directories."""


class Resolved(Struct, frozen=True, gc=False):
    path: str
    """Where the walk ended. None of its parents is a link."""
    found: EntryKind | Unread
    links: tuple[Link, ...] = ()

    @property
    def is_directory(self) -> bool:
        return self.found in (EntryKind.DIRECTORY, EntryKind.OTHER_REPO)


def resolve(path: str, entry_at: Callable[[str], Entry]) -> Resolved:
    """Walk `path` one name at a time, never looking outside the repo or into `.git`.

    An absolute target always leaves the repo: where it leads depends on the machine.
    """
    ahead = path.split("/")[::-1]
    links: list[Link] = []
    here = "."
    found: EntryKind | Unread = EntryKind.DIRECTORY
    while ahead and found is EntryKind.DIRECTORY:
        name = ahead.pop()
        if name in ("", "."):
            continue
        if name.lower() == ".git" or (name == ".." and here == "."):
            found = Unread.LINK_LEAVES_REPO
        elif name == "..":
            here = here.rpartition("/")[0] or "."
        elif not isinstance(entry := entry_at(child := join(here, name)), Link):
            here, found = child, entry
        else:
            links.append(entry)
            ahead.extend(reversed(entry.target.split("/")))
            if _is_absolute(entry.target):
                found = Unread.LINK_LEAVES_REPO
            elif len(links) > MAX_LINKS:
                found = Unread.LINK_DANGLES

    if found is EntryKind.OTHER_REPO:
        if any(ahead):
            found = Unread.LINK_LEAVES_REPO if links else Unread.MISSING
    elif ahead and isinstance(found, EntryKind):
        found = Unread.MISSING
    if links and found is Unread.MISSING:
        found = Unread.LINK_DANGLES
    return Resolved(here, found, tuple(links))


def _is_absolute(target: str) -> bool:
    return target.startswith("/") or target[1:3] == ":/"
