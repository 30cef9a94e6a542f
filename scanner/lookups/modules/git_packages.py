"""Resolve a git source's ref as Terraform does, and store that commit's files."""

import contextlib
import os
import re
from collections.abc import Generator, Iterator
from functools import partial
from typing import Literal

from scanner.errors import InputError
from scanner.files.reading import MAX_FILE_BYTES
from scanner.lookups.git_tags import Reached, Remotes
from scanner.lookups.hosts import LookupFailed
from scanner.lookups.modules.cache import Cache, Resolution
from scanner.lookups.modules.contents import PackageFile
from scanner.lookups.modules.outages import Outages
from scanner.lookups.once import Once
from scanner.lookups.wanted import Wanted
from scanner.repos.access import REMOTE
from scanner.repos.blobs import Blobs
from scanner.repos.commit import find_commit
from scanner.repos.git import GitError, LocalRepo
from scanner.repos.head import list_commit
from scanner.repos.remote import NO_REPO, scratch_repo
from scanner.repos.urls import check_ref, is_commit_id
from scanner.terraform.package_source import GitPackage

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
_HISTORY = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_BRANCHES, _TAGS = "refs/heads/", "refs/tags/"
_SHORT_ID = re.compile(r"[0-9a-fA-F]{4,63}")
_HEAD = re.compile(r"(?m)^(?:ref: refs/heads/(\S++)\tHEAD\n)?([0-9a-f]{40,64})\tHEAD$")
_SHOWN_DIGITS = 12
_NO_SUCH_REF = "its repo has no such tag, branch or commit. Check the ref."


class GitPackages:
    def __init__(self, remotes: Remotes, cache: Cache) -> None:
        self._remotes, self._cache = remotes, cache
        self._outages = Outages(remotes.timeout)
        self._reached: Once[Reached] = Once()

    def fetch(self, package: GitPackage) -> Resolution:
        remote = self._reach(package)
        if package.ref in ("", "HEAD"):
            branch, commit = _default_branch(remote)
            return self._of_branch(package, remote, branch, commit)
        if ref := _full_name(package, remote):
            commit = remote.listed.get(f"{ref}^{{}}", remote.listed[ref])
            if ref.startswith(_BRANCHES):
                return self._of_branch(package, remote, ref.removeprefix(_BRANCHES), commit)
            entry = self._store(package, remote, commit, ref)
            return Resolution(entry, _shown(ref.removeprefix(_TAGS)), is_fixed=True)
        if is_commit_id(commit := package.ref.lower()):
            return Resolution(self._store(package, remote, commit, commit), commit, is_fixed=True)
        if not _SHORT_ID.fullmatch(commit):
            raise LookupFailed(_NO_SUCH_REF)
        return self._of_short_id(package, remote, commit)

    def _reach(self, package: GitPackage) -> Reached:
        """Over SSH, the user's key may open what HTTPS doesn't."""
        way = package.port, package.is_over_ssh
        reach = partial(self._remotes.reach, Wanted("git", package.address, (package.url,)))
        host = package.address.partition("/")[0]
        return self._reached.get(
            (package.address, *way), partial(self._outages.ask, (host, *way), reach)
        )

    def _of_branch(
        self, package: GitPackage, remote: Reached, name: str, commit: str
    ) -> Resolution:
        entry = self._store(package, remote, commit, f"{_BRANCHES}{name}" if name else "HEAD")
        version = f"{_shown(name) or 'HEAD'} at {commit[:_SHOWN_DIGITS]}"
        return Resolution(entry, version, is_fixed=False)

    def _of_short_id(self, package: GitPackage, remote: Reached, digits: str) -> Resolution:
        """No server gives a commit by a short id, so it is looked for in the history."""
        with scratch_repo(next(iter(remote.listed.values())), self._remotes.timeout) as repo:
            commit = _from_history(remote, repo, digits)
            entry = self._cache.store(_name(package, commit), partial(_files, repo, commit))
        return Resolution(entry, commit, is_fixed=True)

    def _store(self, package: GitPackage, remote: Reached, commit: str, ref: str) -> str:
        def files() -> Generator[PackageFile, None, None]:
            with scratch_repo(commit, self._remotes.timeout) as repo:
                found = _alone(remote, repo, ref, commit) or _from_history(remote, repo, commit)
                yield from _files(repo, found)

        with contextlib.closing(pending := files()):
            return self._cache.store(_name(package, commit), lambda: pending)


def _name(package: GitPackage, commit: str) -> tuple[str, ...]:
    return "commit", package.address, package.port, commit


def _shown(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _default_branch(remote: Reached) -> tuple[str, str]:
    listing = os.fsdecode(remote.ask(NO_REPO, "ls-remote", "--symref", REMOTE, "HEAD"))
    if found := _HEAD.search(listing):
        return found[1] or "", found[2]
    raise LookupFailed("its repo has no default branch. Give the source a ref.")


def _full_name(package: GitPackage, remote: Reached) -> str | None:
    """Terraform resolves a ref in a clone, where `origin/main` is a branch too."""
    ref = package.ref
    tag, branch = f"{_TAGS}{ref}", f"{_BRANCHES}{ref}"
    names = [ref, f"refs/{ref}", *((branch, tag) if package.is_shallow else (tag, branch))]
    names.append(_BRANCHES + re.sub(r"\A(?:refs/)?(?:remotes/)?origin/", "", ref))
    return next((name for name in names if name in remote.listed), None)


def _alone(remote: Reached, repo: LocalRepo, ref: str, commit: str) -> str | None:
    """Give none if a branch has moved on, or the server gives no commit without its history."""
    try:
        remote.ask(repo.top, *_FETCH, "--depth=1", REMOTE, check_ref(ref))
    except InputError:
        raise LookupFailed(_NO_SUCH_REF) from None
    except GitError as error:
        if error.status is None:
            raise
        return None
    return find_commit(repo, commit)


def _from_history(remote: Reached, repo: LocalRepo, commit: str) -> str:
    is_shallow = (repo.top / "shallow").exists()
    remote.ask(repo.top, *_FETCH, *["--unshallow"] * is_shallow, REMOTE, *_HISTORY)
    if found := find_commit(repo, commit):
        return found
    raise LookupFailed(_NO_SUCH_REF)


def _files(repo: LocalRepo, commit: str) -> Iterator[PackageFile]:
    listed, blobs = list_commit(repo, commit), Blobs(repo, cure="Check the repo on the server.")
    kinds: dict[Literal["file", "link"], dict[str, str]] = {
        "file": listed.files,
        "link": listed.links,
    }
    for kind, ids in kinds.items():
        for path, content in zip(ids, blobs.read(list(ids.values()), MAX_FILE_BYTES), strict=True):
            yield PackageFile(path, content if isinstance(content, bytes) else None, kind)
    for path in listed.submodules:
        yield PackageFile(path, None, "submodule")
