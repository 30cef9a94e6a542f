"""A commit from a URL: first its file names, then only the blobs that are read."""

import contextlib
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from scanner.repos.access import REMOTE, Access, ask_remote
from scanner.repos.blobs import Blobs
from scanner.repos.commit import Commit, find_commit
from scanner.repos.dates import dated, last_before
from scanner.repos.git import GitError, LocalRepo, run_git
from scanner.repos.head import list_commit
from scanner.repos.scratch import scratch_directory
from scanner.repos.urls import GitUrl, check_ref, is_commit_id

_QUIET_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
_FETCH = (*_QUIET_FETCH, "--filter=blob:none")
# Any depth. Given none, git asks a shallow server for its oldest commit in an endless recursion.
_FETCH_COMMITS = (*_QUIET_FETCH, "--filter=tree:0", f"--depth={2**31 - 1}")
_SHA256_DIGITS = 64
# With this as its repo, git reads no config from a checkout that the command happens to run in.
NO_REPO = Path(os.devnull)


def remote_head(url: GitUrl, ref: str, access: Access) -> str:
    """Give the commit that `ref` names, by default HEAD. An empty repo gives an empty text."""
    if is_commit_id(ref):
        return ref.lower()
    # In git's own order. An annotated tag's commit is on the line that ends in `^{}`.
    names = [check_ref(ref), f"refs/{ref}", f"refs/tags/{ref}", f"refs/heads/{ref}"] if ref else []
    spellings = [spelling for name in names for spelling in (f"{name}^{{}}", name)] or ["HEAD"]
    listed = list_refs(url, access, REMOTE, *spellings)
    if commit := next((listed[name] for name in spellings if name in listed), None):
        return commit
    if ref and ref != "HEAD":
        raise GitError(f"it has no branch or tag {ref}. Check the name, or give a full commit id.")
    if list_refs(url, access, "--heads", REMOTE):
        raise GitError("its default branch does not exist. Name a branch with --ref.")
    return ""


def remote_commit_before(url: GitUrl, ref: str, moment: datetime, access: Access) -> str:
    """Fetch the commits of `ref` without their files. Empty if there was no commit yet."""
    head = remote_head(url, ref, access)
    if not head:
        return ""
    with scratch_repo(head, access.timeout) as repo:
        ask_remote(url, access, repo.top, *_FETCH_COMMITS, REMOTE, ref or "HEAD")
        return last_before(repo, "FETCH_HEAD", moment)


def list_refs(url: GitUrl, access: Access, *args: str) -> dict[str, str]:
    """`args` are for `ls-remote`."""
    return read_listing(ask_remote(url, access, NO_REPO, "ls-remote", *args))


def read_listing(listing: bytes) -> dict[str, str]:
    """Give each ref's object."""
    pairs = (line.partition("\t") for line in os.fsdecode(listing).split("\n"))
    return {name: commit for commit, _, name in pairs if is_commit_id(commit)}


@contextlib.contextmanager
def scratch_repo(commit: str, timeout: float) -> Iterator[LocalRepo]:
    """Make an empty bare repo for ids of the same kind as `commit`."""
    with scratch_directory() as path:
        hashing = "sha256" if len(commit) == _SHA256_DIGITS else "sha1"
        init = ["init", "--bare", "--template=", f"--object-format={hashing}", str(path)]
        run_git([f"--git-dir={path}", *init], {}, timeout)
        yield LocalRepo(path, timeout, bare=True)


@contextlib.contextmanager
def fetch_commit(url: GitUrl, ref: str, commit: str, access: Access) -> Iterator[Commit]:
    """`commit` is what `ref` named a while ago. If that can't be had, give what it names now."""
    if not is_commit_id(commit):
        raise GitError(f"{commit!r} is no commit id. Check the server that listed it.")
    with scratch_repo(commit, access.timeout) as repo:

        def fetch_blobs(ids: bytes) -> None:
            options = ("--no-write-fetch-head", "--stdin")
            ask_remote(url, access, repo.top, *_FETCH, *options, REMOTE, stdin=ids)

        fetched = _fetch_names(url, ref, commit, access, repo)
        made = dated(repo, fetched).committed_at if fetched else ""
        yield Commit(
            fetched, list_commit(repo, fetched), Blobs(repo, fetch_blobs), committed_at=made
        )


def _fetch_names(url: GitUrl, ref: str, commit: str, access: Access, repo: LocalRepo) -> str:
    try:
        ask_remote(url, access, repo.top, *_FETCH, "--depth=1", REMOTE, commit)
    except GitError as error:
        # The commit may have been pushed over, and some servers give none by its id.
        if error.status is None or is_commit_id(ref):
            raise
        if not remote_head(url, ref, access):
            return ""
        ask_remote(url, access, repo.top, *_FETCH, "--depth=1", REMOTE, ref or "HEAD")
    if fetched := find_commit(repo, "FETCH_HEAD"):
        return fetched
    raise GitError(f"{ref or commit} is not a commit. Give a branch, or a tag of a commit.")
