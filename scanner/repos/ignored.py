"""Tell which paths of a work tree git ignores. Such a file is not code, and may hold secrets."""

import os
from functools import cached_property

from scanner.repos.git import GitError, LocalRepo
from scanner.repos.tree import Unread
from scanner.repos.worktree import WorkTree

_NO_PATH_IS_IGNORED = 1


class Ignored:
    """If git can't say, every path counts as ignored."""

    def __init__(self, repo: LocalRepo, tree: WorkTree) -> None:
        self._repo, self._tree = repo, tree
        self._absent: dict[str, bool] = {}

    def holds(self, path: str) -> bool:
        """Whether git ignores what a path leads to, or would if it were there."""
        place = self._tree.resolve(path)
        if place.found is Unread.MISSING:
            if path not in self._absent:
                self._absent[path] = self._would_ignore(path)
            return self._absent[path]
        if self._present is None:
            return True
        path = place.path
        while path and path not in self._present:
            path = path.rpartition("/")[0]
        return bool(path)

    @cached_property
    def _present(self) -> frozenset[str] | None:
        """The untracked files that are ignored. A directory stands for all that it holds."""
        options = ("--others", "--ignored", "--exclude-standard", "--directory")
        try:
            listed = os.fsdecode(self._repo.ask("ls-files", "-z", *options))
        except GitError:
            return None
        return frozenset(path.removesuffix("/") for path in listed.split("\0"))

    def _would_ignore(self, path: str) -> bool:
        # A pattern may be for directories only, so both are asked about.
        asked = os.fsencode(f"./{path}\0./{path}/\0")
        try:
            self._repo.ask("--no-literal-pathspecs", "check-ignore", "-z", "--stdin", stdin=asked)
        except GitError as error:
            return error.status != _NO_PATH_IS_IGNORED
        return True
