"""The files that a root's functions may read: those of its repo, and of its fetched packages."""

import posixpath

from scanner.files.reading import MAX_FILE_BYTES
from scanner.lang.budget import Budget
from scanner.lang.errors import Invalid
from scanner.lang.values import Cause
from scanner.loader.packages import Package
from scanner.loader.reading import WHY_UNREAD
from scanner.repos.tree import Unread

_STEPS_PER_LOOK = 100
_STEPS_PER_MISSING_FILE = 2000  # git is asked whether it would ignore the file.

_OUTSIDE = Cause("outside", "a file", "which is outside the repo", is_typed=True)
_WITHHELD = Cause("outside", "a file", "which git ignores", is_typed=True)
_WRITTEN = Cause("apply", "a file", "which a resource writes", is_typed=True)
_NO_PLACE = Cause("outside", "an absolute path", "which depends on the machine", is_typed=True)


class RootFiles:
    """Terraform runs in the root's directory, so every relative path starts there."""

    def __init__(self, repo: Package, directory: str, budget: Budget, paths_read: set[str]) -> None:
        self._paths_read = paths_read
        self._repo, self._directory, self._budget = repo, directory, budget
        self._mounts: dict[str, Package] = {}
        self._written: set[str] = set()
        self._contents: dict[str, bytes | Unread] = {}
        self._absent: dict[str, bool] = {}

    def mount(self, path: str, package: Package) -> None:
        """Show a fetched package at the path where `terraform init` would put it."""
        self._mounts[self._from_top(path)] = package

    def expect(self, path: str) -> None:
        """Note that a resource writes this file, which may then be missing or out of date."""
        self._written.add(self._from_top(path))

    def read(self, path: str) -> bytes | Cause:
        content = self._content(path, MAX_FILE_BYTES)
        if content is Unread.MISSING:
            raise Invalid("there is no such file")
        return _unreadable(content) if isinstance(content, Unread) else content

    def exists(self, path: str) -> bool | Cause:
        content = self._content(path, 0)
        if isinstance(content, Cause):
            return content
        if isinstance(content, bytes) or content in (Unread.TOO_LARGE, Unread.MISSING):
            return content is not Unread.MISSING
        return _unreadable(content)

    def listing(self, directory: str) -> tuple[list[str], list[str]] | Cause:
        place = self._locate(self._from_top(directory))
        if isinstance(place, Cause):
            return place
        package, inside = place
        listing = package.tree.listing(inside)
        if listing is not Unread.MISSING and isinstance(listing, Unread):
            return _unreadable(listing)
        if self._is_withheld(package, inside, is_missing=listing is Unread.MISSING):
            return _WITHHELD
        if isinstance(listing, Unread):
            return [], []
        self._budget.spend(sum(map(len, listing)))
        return listing.files, sorted(listing.directories + listing.closed)

    def absolute(self, path: str) -> str | Cause:
        if not (self._repo.top or path.startswith("/")):
            return _NO_PLACE
        return posixpath.normpath(posixpath.join(self._repo.top, self._directory, path))

    def _content(self, path: str, limit: int) -> bytes | Unread | Cause:
        from_top = self._from_top(path)
        place = self._locate(from_top)
        if isinstance(place, Cause):
            return place
        package, inside = place
        content = self._contents.get(from_top)
        if content is None:
            [content] = package.tree.read([inside], limit)
        if self._is_withheld(package, inside, is_missing=content is Unread.MISSING):
            return _WITHHELD
        if isinstance(content, bytes):
            self._budget.spend_on_text(len(content))
            self._contents[from_top] = content
        elif content is Unread.NOT_A_FILE and not isinstance(package.tree.listing(inside), Unread):
            raise Invalid("this path is a directory")
        return content

    def _is_withheld(self, package: Package, inside: str, is_missing: bool) -> bool:
        if is_missing and inside not in self._absent:
            self._budget.spend(_STEPS_PER_MISSING_FILE)
            self._absent[inside] = True
        return package.is_withheld(inside)

    def _from_top(self, path: str) -> str:
        if self._repo.top and f"{path}/".startswith(f"{self._repo.top}/"):
            return posixpath.normpath(f".{path.removeprefix(self._repo.top)}")
        if path.startswith("~"):
            return "/"
        return posixpath.normpath(posixpath.join(self._directory, path))

    def _locate(self, from_top: str) -> tuple[Package, str] | Cause:
        self._budget.spend(_STEPS_PER_LOOK + len(self._mounts))
        if from_top in self._written:
            return _WRITTEN
        for mount, package in self._mounts.items():
            if f"{from_top}/".startswith(f"{mount}/"):
                return package, from_top[len(mount) + 1 :] or "."
        self._paths_read.add(from_top)
        names = from_top.split("/")
        return (
            _OUTSIDE if names[0] in ("", "..") or ".terraform" in names else (self._repo, from_top)
        )


def _unreadable(why: Unread) -> Cause:
    return Cause("outside", "a file", f"which {WHY_UNREAD[why]}", is_typed=True)
