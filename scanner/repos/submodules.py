"""A tree that tells a path in a submodule from one that is missing."""

from collections.abc import Callable, Iterator, Sequence

from scanner.repos.links import Kind, Resolved
from scanner.repos.tree import Listing, Tree, Unread


class WithoutSubmodules:
    """Terraform reads submodules and nested checkouts, so what may be in one is not missing."""

    def __init__(self, tree: Tree, resolve: Callable[[str], Resolved]) -> None:
        self._tree, self._resolve = tree, resolve

    def is_in_submodule(self, path: str) -> bool:
        return self._resolve(self._resolve(path).path).found is Kind.OTHER_REPO

    def listing(self, directory: str) -> Listing | Unread:
        is_closed = self.is_in_submodule(directory)
        return Unread.UNREADABLE if is_closed else self._tree.listing(directory)

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        for path, content in zip(paths, self._tree.read(paths, limit), strict=True):
            is_closed = isinstance(content, Unread) and self.is_in_submodule(path)
            yield Unread.UNREADABLE if is_closed else content
