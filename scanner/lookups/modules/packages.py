"""A remote module's package, and the directory in it that a source means."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from scanner.configuration.module import Module
from scanner.configuration.packages import Missing, Package
from scanner.repos.links import Kind, Resolved
from scanner.repos.tree import Listing, Tree, Unread, join

_IN_SUBMODULE = Missing(
    "is in a git submodule of its package",
    "tffacts reads no submodules. Name a copy without .git files with --replace SOURCE=DIR.",
)


class _WithoutSubmodules:
    """Terraform fetches submodules, so what may be in one is not missing."""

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


class RemotePackage(Package):
    def __init__(self, tree: Tree, resolve: Callable[[str], Resolved], opentofu: bool) -> None:
        self._files = _WithoutSubmodules(tree, resolve)
        super().__init__(self._files, opentofu=opentofu)

    def module(self, directory: str) -> Module | Missing:
        found = super().module(directory)
        if isinstance(found, Missing) and self._files.is_in_submodule(directory):
            return _IN_SUBMODULE
        return found


def directory_in(package: Package, subdirectory: str) -> str | Missing:
    """A pattern must match one path. `*` is the idiom for an archive's one top directory."""
    if not any(sign in subdirectory for sign in "*?["):
        return posixpath.normpath(subdirectory)
    paths = ["."]
    for pattern in posixpath.normpath(subdirectory).replace("[^", "[!").split("/"):
        names = ((path, name) for path in paths for name in _names(package.tree, path))
        paths = [join(path, name) for path, name in names if fnmatchcase(name, pattern)]
    if len(paths) == 1:
        return paths[0]
    why = f"has {len(paths) or 'no'} paths that match its subdirectory"
    return Missing(why, "The pattern after // must match exactly one.")


def _names(tree: Tree, directory: str) -> list[str]:
    listing = tree.listing(directory)
    if isinstance(listing, Unread):
        return []
    return [*listing.files, *listing.directories, *listing.closed]
