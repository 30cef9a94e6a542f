"""A directory on disk as a `Tree`."""

import errno
import os
import stat
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path

from scanner.repos.links import Entry, EntryKind, Link, Resolved, resolve
from scanner.repos.tree import Listing, Unread, join

Witness = Callable[[Resolved, bytes | Unread, int], None]
"""Told of each read: where the path led, what that gave, and the size limit."""

# A file may be swapped for a link or a FIFO after it was listed.
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)
_ABSENT = (errno.ENOENT, errno.ENOTDIR)


def is_checkout(directory: str | Path) -> bool:
    return os.access(f"{directory}/.git", os.F_OK)


class WorkTree:
    def __init__(
        self, root: Path, submodules: Container[str] = (), witness: Witness | None = None
    ) -> None:
        self._root = os.path.join(root.absolute(), "")
        self._submodules = submodules
        self._witness = witness
        # Paths with no link in them. Whatever a listing has shown needs no second look.
        self._kinds = {".": EntryKind.DIRECTORY}

    def listing(self, directory: str) -> Listing | Unread:
        place = self.resolve(directory)
        if place.found is not EntryKind.DIRECTORY:
            return place.found if isinstance(place.found, Unread) else Unread.MISSING
        try:
            with os.scandir(self._root + place.path) as entries:
                return self._sort_entries(place.path, entries)
        except OSError as error:
            return _why_unread(error)

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        for path in paths:
            place = self.resolve(path)
            if place.found is EntryKind.FILE:
                content = _read_file(self._root + place.path, limit)
            else:
                content = place.found if isinstance(place.found, Unread) else Unread.NOT_A_FILE
            if self._witness:
                self._witness(place, content, limit)
            yield content

    def resolve(self, path: str) -> Resolved:
        kind = self._kinds.get(path)
        return Resolved(path, kind) if kind else resolve(path, self._entry_at)

    def _sort_entries(self, directory: str, entries: Iterator[os.DirEntry[str]]) -> Listing:
        listing = Listing([], [], [])
        prefix = join(directory, "")
        for entry in entries:
            name = entry.name
            if name[0] == "." and name.lower() == ".git":
                continue
            path = prefix + name
            if entry.is_file(follow_symlinks=False):
                self._kinds[path] = EntryKind.FILE
                listing.files.append(name)
            elif entry.is_dir(follow_symlinks=False):
                kind = self._kinds[path] = self._directory_kind(path)
                (listing.directories if kind is EntryKind.DIRECTORY else listing.closed).append(
                    name
                )
            else:
                (listing.closed if self.resolve(path).is_directory else listing.files).append(name)
        for names in listing:
            names.sort()
        return listing

    def _entry_at(self, path: str) -> Entry:
        if kind := self._kinds.get(path):
            return kind
        try:
            mode = os.lstat(self._root + path).st_mode
            if stat.S_ISLNK(mode):
                return Link(path, os.readlink(self._root + path).replace(os.sep, "/"))
        except OSError as error:
            return _why_unread(error)
        except ValueError:  # The path holds a NUL.
            return Unread.MISSING
        if stat.S_ISDIR(mode):
            return self._directory_kind(path)
        return EntryKind.FILE if stat.S_ISREG(mode) else EntryKind.SPECIAL

    def _directory_kind(self, path: str) -> EntryKind:
        foreign = path in self._submodules or is_checkout(self._root + path)
        return EntryKind.OTHER_REPO if foreign else EntryKind.DIRECTORY


def _read_file(path: str, limit: int) -> bytes | Unread:
    try:
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                return Unread.NOT_A_FILE
            if status.st_size > limit:
                return Unread.TOO_LARGE
            data = os.read(descriptor, status.st_size)
            while len(data) < status.st_size and (
                more := os.read(descriptor, status.st_size - len(data))
            ):
                data += more
            return data
        finally:
            os.close(descriptor)
    except OSError as error:
        return _why_unread(error)


def _why_unread(error: OSError) -> Unread:
    return Unread.MISSING if error.errno in _ABSENT else Unread.UNREADABLE
