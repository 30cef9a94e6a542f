"""A work tree as it would be if some files were written."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence

from scanner.repos.links import Resolved
from scanner.repos.tree import Listing, Tree, Unread


class Edited:
    def __init__(
        self, tree: Tree, resolve: Callable[[str], Resolved], contents: Mapping[str, bytes]
    ) -> None:
        """`contents` are by their real paths, and show at every link that leads to them."""
        self._tree, self._resolve, self._contents = tree, resolve, contents
        self._names: dict[str, set[str]] = {}
        for directory, name in map(posixpath.split, contents):
            self._names.setdefault(directory or ".", set()).add(name)

    def listing(self, directory: str) -> Listing | Unread:
        listing = self._tree.listing(directory)
        names = self._names.get(self._resolve(directory).path)
        if isinstance(listing, Unread) or not names:
            return listing
        return listing._replace(files=sorted(names.union(listing.files)))

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        for path, content in zip(paths, self._tree.read(paths, limit), strict=True):
            edited = self._contents.get(self._resolve(path).path)
            yield content if edited is None else Unread.TOO_LARGE if len(edited) > limit else edited
