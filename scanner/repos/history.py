"""Find the two sides of a change in a local repo, or say what to fetch."""

import os
import shlex
from pathlib import Path

from scanner.errors import InputError
from scanner.repos.commit import find_commit, repo_around
from scanner.repos.dates import DEEPEN, is_shallow
from scanner.repos.git import GitError, LocalRepo


def find_repo(path: Path, timeout: float) -> LocalRepo:
    if not path.is_dir():
        raise InputError(f"{path} is not a directory. Give --path a checkout, or a part of one.")
    repo = repo_around(path.resolve(), timeout)
    if repo is None:
        raise InputError(
            f"{path.resolve()} is not in a git checkout. Name one with --path, "
            "or scan both sides and run 'tffacts diff OLD NEW'."
        )
    return repo


def commit_of(repo: LocalRepo, ref: str) -> str:
    if commit := find_commit(repo, ref):
        return commit
    if ref == "HEAD":
        raise InputError(f"{repo.top} has no commit at HEAD. Commit first, or pass --head.")
    lacks = f"{repo.top} has no branch, tag or commit {ref or repr(ref)}."
    if find_commit(repo, f"origin/{ref}"):
        raise InputError(f"{lacks} Did you mean origin/{ref}?")
    cure = f"Check the name, or run: git fetch origin{_refspec(ref)}"
    shallow = f"\nIt is also a shallow clone. {DEEPEN}" if is_shallow(repo) else ""
    raise InputError(f"{lacks}\n{cure}{shallow}")


def merge_base(repo: LocalRepo, base: str, head: str) -> str:
    commits = commit_of(repo, base), commit_of(repo, head)
    try:
        return repo.ask("merge-base", *commits).decode().strip()
    except GitError as error:
        if error.status != 1:
            raise
    if is_shallow(repo):
        cause = f"{repo.top} is a shallow clone that lacks the merge base of {base} and {head}."
        raise InputError(f"{cause}\n{DEEPEN}")
    raise InputError(f"{base} and {head} share no history. Give --base the branch to merge into.")


def left_out(repo: LocalRepo) -> list[str]:
    """List the tracked files that a sparse checkout keeps off the disk."""
    if repo.ask("config", "--bool", "--default=false", "core.sparseCheckout").strip() != b"true":
        return []
    records = os.fsdecode(repo.ask("ls-files", "-z", "-t")).split("\0")
    paths = (record[2:] for record in records if record.startswith("S "))
    return [path for path in paths if not os.path.lexists(repo.top / path)]


def _refspec(ref: str) -> str:
    """A clone of one branch keeps another only if it is told where."""
    if not ref or ref.startswith("-") or not set("~^:@ ").isdisjoint(ref):
        return ""
    if len(ref) >= 40 and ref.isalnum():
        return f" {ref}"
    name = ref.removeprefix("origin/")
    return " " + shlex.quote(f"{name}:{ref if name == ref else f'refs/remotes/{ref}'}")
