"""When a commit was made, and which commit a branch was at on a date. Both go by the committer."""

from datetime import UTC, datetime
from typing import NamedTuple

from scanner.repos.git import GitError, LocalRepo

DEEPEN = "Run 'git fetch --unshallow', or give actions/checkout 'fetch-depth: 0'."


class Dated(NamedTuple):
    commit: str
    committed_at: str
    """Empty if the commit holds no usable time."""


def dated(repo: LocalRepo, revision: str) -> Dated:
    seconds, commit = repo.ask("rev-list", "-1", "--timestamp", revision, "--").decode().split()
    try:
        return Dated(commit, f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%dT%H:%M:%SZ}")
    except (ValueError, OverflowError, OSError):
        return Dated(commit, "")


def last_before(repo: LocalRepo, tip: str, moment: datetime) -> str:
    """Follow first parents, so that work counts from its merge. Empty if all commits are later."""
    latest = f"--min-age={int(moment.timestamp()) - 1}"
    commit = repo.ask("rev-list", "-1", "--first-parent", latest, tip, "--").decode().strip()
    if not commit and is_shallow(repo):
        raise GitError(
            f"it is a shallow clone, whose history does not reach back to {moment:%Y-%m-%d}. "
            f"{DEEPEN}"
        )
    return commit


def is_shallow(repo: LocalRepo) -> bool:
    return repo.ask("rev-parse", "--is-shallow-repository").strip() == b"true"
