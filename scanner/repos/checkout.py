"""Name a directory and open it for a scan, with what git knows of it."""

import os
from collections.abc import Callable
from pathlib import Path

from scanner.repos.dirty import Comparison
from scanner.repos.git import GitError, ask_checkout
from scanner.repos.head import Head, read_head
from scanner.repos.names import local_name, name_from_url
from scanner.repos.targets import find_checkouts
from scanner.repos.tree import Tree
from scanner.repos.worktree import WorkTree, is_checkout

__all__ = ["Checkout", "find_checkouts", "open_checkout", "repo_name"]

_NO_HEAD = Head(commit="", files={}, links={}, tracked=[], submodules=frozenset())


class Checkout:
    """A checkout, a directory inside one, or a plain directory."""

    def __init__(self, path: Path, top: Path, head: Head = _NO_HEAD, warning: str = "") -> None:
        self._head = head
        self._comparison = Comparison(top, head)
        self._work_tree = WorkTree(
            path, head.submodules, self._comparison.witness if head.commit else None
        )
        self.tree: Tree = self._work_tree
        self.commit = head.commit
        self.warning = warning
        """Why git's facts are missing, if they are."""

    def tracked(self) -> list[str]:
        return self._head.tracked

    def is_dirty(self, shapes_facts: Callable[[str], bool]) -> bool:
        """Ask once the scan has read its files: only reads through this `tree` are compared."""
        return bool(self.commit) and self._comparison.is_dirty(self._work_tree, shapes_facts)


def open_checkout(path: Path) -> Checkout:
    path = path.resolve()
    top = next(filter(is_checkout, (path, *path.parents)), None)
    if top is None:
        return Checkout(path, path)
    try:
        return Checkout(path, top, read_head(top, str(path.relative_to(top))))
    except GitError as error:
        return Checkout(path, top, warning=f"{error}. Its facts have no commit or tracked files.")


def repo_name(path: Path) -> str:
    path = path.resolve()
    named = name_from_url(_origin(path)) if is_checkout(path) else None
    return named or local_name(path.name)


def _origin(top: Path) -> str:
    try:
        urls = ask_checkout(
            top, "config", "-z", "--local", "--includes", "--get-all", "remote.origin.url"
        )
    except GitError:  # No origin, or a fault that `open_checkout` reports.
        return ""
    return os.fsdecode(urls.partition(b"\0")[0])  # git fetches from the first.
