"""What git records for a directory of a checkout: the commit, its files, and the index."""

import os
import re
from typing import NamedTuple

from scanner.repos.dates import Dated, dated
from scanner.repos.git import GitError, LocalRepo

_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"

# Each gives a mode, an id and a path.
_TREE_ENTRY = re.compile(r"([^ ]++) [^ ]++ ([^\t]++)\t([^\0]++)\0")
_INDEX_ENTRY = re.compile(r"([^ ]++) ([^ ]++) .\t([^\0]++)\0")


class Contents(NamedTuple):
    """What a commit holds in a directory. Paths are relative to that."""

    files: dict[str, str]
    """The blob id of each file."""
    links: dict[str, str]
    """The blob id of each symbolic link."""
    submodules: dict[str, str]
    """The commit of each."""


class Head(NamedTuple):
    commit: str
    contents: Contents
    tracked: list[str]
    submodules: frozenset[str]
    """Those in the index."""
    committed_at: str = ""


def list_commit(repo: LocalRepo, commit: str, inside: str = ".") -> Contents:
    """An empty `commit` holds nothing, and nor does a directory that the commit lacks."""
    if not commit:
        return Contents({}, {}, {})
    prefix = "" if inside == "." else f"{inside}/"
    command = ("ls-tree", "-z", "-r", "--full-tree", commit, "--", *filter(None, [prefix]))
    return _contents(_TREE_ENTRY, repo.ask(*command), len(prefix))


def read_head(repo: LocalRepo, inside: str) -> Head:
    """Raises `GitError`."""
    (commit, committed_at), index = _dated_head(repo), list_index(repo, inside)
    contents = index if _index_holds(repo, commit) else list_commit(repo, commit, inside)
    return _head(commit, contents, index)._replace(committed_at=committed_at)


def _dated_head(repo: LocalRepo) -> Dated:
    """One command gives both. Its failure does not tell an empty repo from a corrupt one."""
    try:
        return dated(repo, "HEAD^{commit}")
    except GitError as error:
        if error.status is None:
            raise
    return Dated(head_commit(repo), "")


def read_index(repo: LocalRepo) -> Head:
    """Give what is tracked, with no commit to compare it with."""
    return _head("", Contents({}, {}, {}), list_index(repo, "."))


def _head(commit: str, contents: Contents, index: Contents) -> Head:
    # In a merge conflict, one path may be of two kinds.
    tracked = list(index.files | index.links | index.submodules)
    return Head(commit, contents, tracked, frozenset(index.submodules))


def list_index(repo: LocalRepo, inside: str) -> Contents:
    return _contents(_INDEX_ENTRY, repo.ask("ls-files", "-z", "--stage", inside=inside), 0)


def _index_holds(repo: LocalRepo, commit: str) -> bool:
    """Whether nothing is staged, which git can tell far sooner than it can list a commit."""
    options = ("--cached", "--name-only", "--no-renames", "--ignore-submodules=none")
    try:
        return bool(commit) and not repo.ask("diff-index", *options, commit, "--")
    except GitError as error:
        if error.status is None:
            raise
        return False  # It also fails over a bad diff setting, which a listing never reads.


def _contents(entry: re.Pattern[str], listing: bytes, skipped: int) -> Contents:
    files, links, submodules = contents = Contents({}, {}, {})
    for mode, blob, path in entry.findall(os.fsdecode(listing)):
        if mode == _SUBMODULE_MODE:
            submodules[path[skipped:]] = blob
        else:
            (links if mode == _LINK_MODE else files)[path[skipped:]] = blob
    return contents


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
