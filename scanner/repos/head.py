"""What git records for a directory of a checkout: the commit, its files, and the index."""

import os
from pathlib import Path
from typing import NamedTuple

from scanner.repos.git import GitError, ask_checkout

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class Head(NamedTuple):
    """Paths are relative to the directory."""

    commit: str
    files: dict[str, str]
    """The blob id of each file in the commit."""
    links: dict[str, str]
    """The blob id of each symbolic link in the commit."""
    tracked: list[str]
    submodules: frozenset[str]


def read_head(top: Path, inside: str) -> Head:
    """Raises `GitError`."""
    commit = _head_commit(top)
    files: dict[str, str] = {}
    links: dict[str, str] = {}
    for record in _records(top, inside, "ls-tree", "-z", "-r", commit) if commit else ():
        fields, _, path = record.partition("\t")
        mode, _, blob = fields.split(" ")
        if mode != SUBMODULE_MODE:
            (links if mode == LINK_MODE else files)[path] = blob

    index = _records(top, inside, "ls-files", "-z", "--stage")
    # A file with a merge conflict is listed once for each side.
    tracked = list(dict.fromkeys(record.partition("\t")[2] for record in index))
    submodules = frozenset(
        record.partition("\t")[2] for record in index if record.startswith(SUBMODULE_MODE)
    )
    return Head(commit, files, links, tracked, submodules)


def _head_commit(top: Path) -> str:
    try:
        return ask_checkout(top, "rev-parse", "--quiet", "--verify", "HEAD").decode().strip()
    except GitError as error:
        if error.status != 1:
            raise
    # A branch with no commits passes this, and a corrupt one doesn't.
    ask_checkout(top, "symbolic-ref", "HEAD")
    return ""


def _records(top: Path, inside: str, *args: str) -> list[str]:
    return os.fsdecode(ask_checkout(top, *args, inside=inside)).split("\0")[:-1]
