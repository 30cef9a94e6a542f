"""Open a commit for a scan. A local repo's objects are read where they lie."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from scanner.errors import InputError
from scanner.repos.blobs import Blobs
from scanner.repos.commit_tree import CommitTree
from scanner.repos.dates import dated
from scanner.repos.git import GitError, LocalRepo
from scanner.repos.head import Contents, list_commit
from scanner.repos.tree import Tree
from scanner.repos.worktree import is_checkout


class Commit:
    """A commit, or one directory of it. Only the files asked of `tree` are read."""

    def __init__(
        self,
        commit: str,
        contents: Contents,
        blobs: Blobs,
        is_subdirectory: bool = False,
        committed_at: str = "",
    ) -> None:
        files = CommitTree(contents, blobs)
        self.tree: Tree = files
        self.prefetch = files.prefetch
        self.blob_at = files.blob_at
        self.resolve = files.resolve
        self.commit = commit
        self.committed_at = committed_at
        self.contents = contents
        self.is_subdirectory = is_subdirectory

    def tracked(self) -> list[str]:
        return [path for paths in self.contents for path in paths]

    def is_ignored(self, path: str) -> bool:
        return False

    def is_dirty(self, shapes_facts: Callable[[str], bool]) -> bool:
        return False

    def as_committed(self) -> Self:
        return self


def empty_commit() -> Commit:
    """Stand in for a repo that has no commits. With no blobs to read, it never runs git."""
    return Commit("", Contents({}, {}, {}), Blobs(LocalRepo(Path(), timeout=0)))


def is_bare(directory: Path) -> bool:
    return all((directory / name).exists() for name in ("HEAD", "objects", "refs"))


def open_commit(path: Path, ref: str, timeout: float) -> Commit:
    """`path` is a bare repo, a checkout or a directory in one."""
    place = path.resolve()
    repo = repo_around(place, timeout)
    if repo is None:
        raise InputError(f"{path} is not in a git repo, so it has no {ref}. Check the path.")
    commit, committed_at = dated(repo, required_commit(repo, path, ref))
    inside = place.relative_to(repo.top).as_posix()
    return Commit(
        commit, list_commit(repo, commit, inside), Blobs(repo), inside != ".", committed_at
    )


def required_commit(repo: LocalRepo, path: Path, ref: str) -> str:
    if commit := find_commit(repo, ref):
        return commit
    raise GitError(f"{path} has no branch, tag or commit {ref}. Check the name, or fetch it.")


def find_commit(repo: LocalRepo, ref: str) -> str | None:
    if not ref or ref.startswith(("-", "^")):
        return None
    try:
        return repo.ask("rev-parse", "--quiet", "--verify", f"{ref}^{{commit}}").decode().strip()
    except GitError as error:
        if error.status != 1:
            raise
    return None


def repo_around(path: Path, timeout: float) -> LocalRepo | None:
    if is_bare(path) and not is_checkout(path):
        return LocalRepo(path, timeout, bare=True)
    top = next(filter(is_checkout, (path, *path.parents)), None)
    return LocalRepo(top, timeout) if top else None
