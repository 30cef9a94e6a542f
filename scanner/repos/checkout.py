"""Name a directory and open it for a scan, with what git knows of it."""

import os
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

from scanner.config.forge_sites import Site
from scanner.repos.blobs import Blobs
from scanner.repos.commit import Commit, is_bare
from scanner.repos.dirty import CommitComparison
from scanner.repos.git import GitError, LocalRepo
from scanner.repos.head import Contents, Head, read_head
from scanner.repos.ignored import Ignored
from scanner.repos.names import local_name, name_from_url
from scanner.repos.targets import find_checkouts
from scanner.repos.tree import Tree, join
from scanner.repos.worktree import WorkTree, is_checkout

__all__ = ["Checkout", "find_checkouts", "open_checkout", "origin_url", "repo_name"]

_NO_HEAD = Head(commit="", contents=Contents({}, {}, {}), tracked=[], submodules=frozenset())


class Checkout:
    """A checkout, a directory inside one, or a plain directory."""

    def __init__(
        self, path: Path, repo: LocalRepo, head: Head = _NO_HEAD, warning: str = ""
    ) -> None:
        self.path = path
        self.git = repo if is_checkout(repo.top) else None
        self._repo = repo
        self._head = head
        self._inside = path.relative_to(repo.top).as_posix()
        self._ignored = Ignored(repo, WorkTree(repo.top))
        self._comparison = CommitComparison(repo, head)
        self._work_tree = WorkTree(
            path, head.submodules, self._comparison.witness if head.commit else None
        )
        self.tree: Tree = self._work_tree
        self.resolve = self._work_tree.resolve
        self.commit = head.commit
        self.committed_at = head.committed_at
        self.is_subdirectory = path != repo.top
        self.warning = warning
        """Why git's facts are missing, if they are."""

    def tracked(self) -> list[str]:
        return self._head.tracked

    def is_ignored(self, path: str) -> bool:
        if self._head is _NO_HEAD or path in self._tracked:
            return False
        return self._ignored.holds(join(self._inside, path))

    @cached_property
    def _tracked(self) -> frozenset[str]:
        return frozenset(self._head.tracked)

    def is_dirty(self, shapes_facts: Callable[[str], bool]) -> bool:
        """Ask once the scan has read its files: only reads through this `tree` are compared."""
        return bool(self.commit) and self._comparison.is_dirty(self._work_tree, shapes_facts)

    def as_committed(self) -> Commit:
        contents, blobs = self._head.contents, Blobs(self._repo)
        return Commit(self.commit, contents, blobs, self.is_subdirectory, self.committed_at)


def open_checkout(path: Path, timeout: float) -> Checkout:
    path = path.resolve()
    top = next(filter(is_checkout, (path, *path.parents)), None)
    if top is None:
        return Checkout(path, LocalRepo(path, timeout))
    repo = LocalRepo(top, timeout)
    try:
        return Checkout(path, repo, read_head(repo, path.relative_to(top).as_posix()))
    except GitError as error:
        warning = f"{str(error).rstrip('.')}. Its facts have no commit or tracked files."
        return Checkout(path, repo, warning=warning)


def repo_name(path: Path, timeout: float, sites: Sequence[Site] = ()) -> str:
    path = path.resolve()
    name = path.name.removesuffix(".git") if is_bare(path) and not is_checkout(path) else path.name
    return name_from_url(origin_url(path, timeout), sites) or local_name(name)


@cache
def origin_url(path: Path, timeout: float) -> str:
    """It may hold a password. A directory inside a checkout has none: it is not the whole repo."""
    if not (is_checkout(path) or is_bare(path)):
        return ""
    repo = LocalRepo(path, timeout, bare=not is_checkout(path))
    try:
        urls = repo.ask("config", "-z", "--local", "--includes", "--get-all", "remote.origin.url")
    except GitError:  # No origin, or a fault that `open_checkout` reports.
        return ""
    return os.fsdecode(urls.partition(b"\0")[0])  # git fetches from the first.
