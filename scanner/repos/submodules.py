"""A tree that tells a path in a submodule from one that is missing."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from scanner.repos.links import EntryKind, Resolved
from scanner.repos.tree import Listing, Tree, Unread

# A directory is listed several times: to find the roots, and for its units, code and environments.
_RECENT_LISTINGS = 8192


class WithoutSubmodules:
    """Terraform reads submodules and nested checkouts, so what may be in one is not missing."""

    def __init__(self, tree: Tree, resolve: Callable[[str], Resolved]) -> None:
        self._tree, self._resolve = tree, resolve
        self._list = lru_cache(maxsize=_RECENT_LISTINGS)(tree.listing)

    def is_in_submodule(self, path: str) -> bool:
        place = self._resolve(path)
        if isinstance(place.found, Unread):  # The walk may have stopped at a submodule.
            place = self._resolve(place.path)
        return place.found is EntryKind.OTHER_REPO

    def listing(self, directory: str) -> Listing | Unread:
        is_closed = self.is_in_submodule(directory)
        return Unread.UNREADABLE if is_closed else self._list(directory)

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        for path, content in zip(paths, self._tree.read(paths, limit), strict=True):
            is_closed = isinstance(content, Unread) and self.is_in_submodule(path)
            yield Unread.UNREADABLE if is_closed else content
