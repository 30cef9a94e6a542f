"""What git records for a directory of a checkout: the commit, its files, and the index."""

import os
import re
from typing import NamedTuple

from scanner.repos.git import GitError, LocalRepo

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"

_TREE_ENTRY = re.compile(r"([0-9]++) [^ ]++ ([^\t]++)\t([^\0]++)\0")
_INDEX_PATH = re.compile(r"\t([^\0]++)\0")
_INDEX_SUBMODULE = re.compile(rf"\x00{SUBMODULE_MODE} [^\t]++\t([^\0]++)")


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
    prefix = "" if inside == "." else f"{inside}/"
    command = ("ls-tree", "-z", "-r", "--full-tree", commit, "--", *filter(None, [prefix]))
    for mode, blob, path in _TREE_ENTRY.findall(os.fsdecode(repo.ask(*command))):
        if mode == SUBMODULE_MODE:
            contents.submodules.append(path[len(prefix) :])
        else:
            (contents.links if mode == LINK_MODE else contents.files)[path[len(prefix) :]] = blob
    return contents


def read_head(repo: LocalRepo, inside: str) -> Head:
    """Raises `GitError`."""
    commit = head_commit(repo)
    contents = list_commit(repo, commit, inside)
    return read_index(repo, inside)._replace(commit=commit, contents=contents)


def read_index(repo: LocalRepo, inside: str = ".") -> Head:
    """Give what is tracked, with no commit to compare it with."""
    index = os.fsdecode(repo.ask("ls-files", "-z", "--stage", inside=inside))
    # A file with a merge conflict is listed once for each side.
    tracked = list(dict.fromkeys(_INDEX_PATH.findall(index)))
    submodules = frozenset(_INDEX_SUBMODULE.findall(f"\0{index}"))
    return Head("", Contents({}, {}, []), tracked, submodules)


def head_commit(repo: LocalRepo) -> str:
    """It is empty before the first commit."""
    try:
        return repo.ask("rev-parse", "--quiet", "--verify", "HEAD").decode().strip()
    except GitError as error:
        if error.status != 1:
            raise
    # A branch with no commits passes this, and a corrupt one doesn't.
    repo.ask("symbolic-ref", "HEAD")
    return ""
