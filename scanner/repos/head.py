"""What git records for a directory of a checkout: the commit, its files, and the index."""

import os
from typing import NamedTuple

from scanner.repos.git import GitError, LocalRepo

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class Contents(NamedTuple):
    """What a commit holds in a directory. Paths are relative to that."""

    files: dict[str, str]
    """The blob id of each file."""
    links: dict[str, str]
    """The blob id of each symbolic link."""
    submodules: list[str]


class Head(NamedTuple):
    commit: str
    contents: Contents
    tracked: list[str]
    submodules: frozenset[str]
    """Those in the index."""


def list_commit(repo: LocalRepo, commit: str, inside: str = ".") -> Contents:
    """An empty `commit` holds nothing, and nor does a directory that the commit lacks."""
    contents = Contents({}, {}, [])
    if not commit:
        return contents
    within = [] if inside == "." else [f"{inside}/"]
    for record in _records(repo, ".", "ls-tree", "-z", "-r", "--full-tree", commit, "--", *within):
        fields, _, path = record.partition("\t")
        mode, _, blob = fields.split(" ")
        path = path.removeprefix("".join(within))
        if mode == SUBMODULE_MODE:
            contents.submodules.append(path)
        else:
            (contents.links if mode == LINK_MODE else contents.files)[path] = blob
    return contents


def read_head(repo: LocalRepo, inside: str) -> Head:
    """Raises `GitError`."""
    commit = _head_commit(repo)
    contents = list_commit(repo, commit, inside)
    return read_index(repo, inside)._replace(commit=commit, contents=contents)


def read_index(repo: LocalRepo, inside: str = ".") -> Head:
    """Give what is tracked, with no commit to compare it with."""
    index = _records(repo, inside, "ls-files", "-z", "--stage")
    # A file with a merge conflict is listed once for each side.
    tracked = list(dict.fromkeys(record.partition("\t")[2] for record in index))
    submodules = frozenset(
        record.partition("\t")[2] for record in index if record.startswith(SUBMODULE_MODE)
    )
    return Head("", Contents({}, {}, []), tracked, submodules)


def _head_commit(repo: LocalRepo) -> str:
    try:
        return repo.ask("rev-parse", "--quiet", "--verify", "HEAD").decode().strip()
    except GitError as error:
        if error.status != 1:
            raise
    # A branch with no commits passes this, and a corrupt one doesn't.
    repo.ask("symbolic-ref", "HEAD")
    return ""


def _records(repo: LocalRepo, inside: str, *args: str) -> list[str]:
    return os.fsdecode(repo.ask(*args, inside=inside)).split("\0")[:-1]
