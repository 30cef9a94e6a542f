"""A commit's files as a `Tree`, with no checkout."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from scanner.repos.blobs import BlobSource
from scanner.repos.head import Contents
from scanner.repos.links import Entry, EntryKind, Link, Resolved, resolve
from scanner.repos.tree import Listing, Unread, join

_MAX_LINK_BYTES = 4096  # No longer link can be checked out.


class CommitTree:
    def __init__(self, contents: Contents, blobs: BlobSource) -> None:
        self._files = contents.files
        self._links = contents.links
        self._submodules = frozenset(contents.submodules)
        self._blobs = blobs

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        """What each directory holds."""
        names: dict[str, list[str]] = {".": []}
        for path in dict.fromkeys([*self._files, *self._links, *self._submodules]):
            _add(names, path)
        return names

    def prefetch(self, wanted: Callable[[str], bool]) -> None:
        """Get these files, then what links among them lead to. Any other is fetched when read."""
        files = (blob for path, blob in self._files.items() if wanted(path))
        self._blobs.prepare([*files, *self._links.values()])
        places = (self.resolve(path) for path in self._links if wanted(path))
        self._blobs.prepare(
            self._files[place.path] for place in places if place.found is EntryKind.FILE
        )

    def blob_at(self, path: str) -> str | None:
        """Give the id of the blob that reading this path would give."""
        if blob := self._files.get(path):
            return blob
        place = self.resolve(path)
        return self._files[place.path] if place.found is EntryKind.FILE else None

    def listing(self, directory: str) -> Listing | Unread:
        place = self.resolve(directory)
        if place.found is not EntryKind.DIRECTORY:
            return place.found if isinstance(place.found, Unread) else Unread.MISSING
        listing = Listing([], [], [])
        for name in sorted(set(self._names[place.path])):
            path = join(place.path, name)
            if path in self._names:
                listing.directories.append(name)
            elif path not in self._files and self.resolve(path).is_directory:
                listing.closed.append(name)
            else:
                listing.files.append(name)
        return listing

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        places = [self.resolve(path) for path in paths]
        ids = [self._files[place.path] for place in places if place.found is EntryKind.FILE]
        contents = self._blobs.read(ids, limit)
        for place in places:
            if place.found is EntryKind.FILE:
                yield next(contents)
            else:
                yield place.found if isinstance(place.found, Unread) else Unread.NOT_A_FILE

    def resolve(self, path: str) -> Resolved:
        if path in self._names:
            return Resolved(path, EntryKind.DIRECTORY)
        return resolve(path, self._entry_at)

    def _entry_at(self, path: str) -> Entry:
        if path in self._names:
            return EntryKind.DIRECTORY
        if path in self._files:
            return EntryKind.FILE
        if path in self._links:
            target = self._targets[path]
            if isinstance(target, Unread):
                return Unread.LINK_DANGLES
            return Link(path, os.fsdecode(target))
        return EntryKind.OTHER_REPO if path in self._submodules else Unread.MISSING

    @cached_property
    def _targets(self) -> dict[str, bytes | Unread]:
        targets = self._blobs.read(list(self._links.values()), _MAX_LINK_BYTES)
        return dict(zip(self._links, targets, strict=True))


def _add(names: dict[str, list[str]], path: str) -> None:
    # A forged commit can hold names that git would refuse to check out.
    if not {"", ".", "..", ".git"}.isdisjoint(path.lower().split("/")):
        return
    while True:
        parent, _, name = path.rpartition("/")
        if (siblings := names.get(parent or ".")) is not None:
            siblings.append(name)
            return
        names[parent] = [name]
        path = parent
