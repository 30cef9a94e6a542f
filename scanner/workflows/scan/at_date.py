"""What `scan --at` adds to a scan: its date, a directory of its own, and each repo's commit."""

import contextlib
import os
from datetime import UTC, datetime
from pathlib import Path

from scanner.errors import InputError
from scanner.facts import store
from scanner.facts.decode import read_dating, read_header
from scanner.facts.outcomes import Outcome
from scanner.facts.values_store import remove_values
from scanner.repos.commit import find_commit, repo_around, required_commit
from scanner.repos.dates import last_before

_OWN_DIRECTORY = "Give --out a directory of its own, such as past."


def past_moment(text: str, out: Path | None) -> datetime:
    """Read `--at`, and make sure that it can replace no current facts."""
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        moment = None
    if moment is None or moment.timestamp() < 1:
        raise InputError(
            f"--at {text!r} is not a date since 1970. "
            "Write it as 2025-06-01, or as 2025-06-01T12:00:00Z."
        )
    if moment > datetime.now(UTC):
        raise InputError(f"--at {text} is in the future. Give a past date, or leave --at out.")
    if out is None:
        raise InputError(f"--at would put old facts in place of current ones. {_OWN_DIRECTORY}")
    for path in _facts_in(out):
        if (dating := read_dating(path)) and not dating.backdated:
            raise InputError(
                f"{out} holds current facts, such as {path.name}, which --at must not replace "
                f"or join. {_OWN_DIRECTORY}"
            )
    return moment.replace(microsecond=0)


def _facts_in(out: Path) -> list[Path]:
    try:
        return store.facts_files([out]) if os.path.isdir(out) else []
    except InputError:
        return []


def local_commit_before(path: Path, ref: str, moment: datetime, timeout: float) -> str:
    """Give an empty text if there was no commit yet."""
    repo = repo_around(path.resolve(), timeout)
    if repo is None:
        raise InputError(f"{path} is not in a git repo, so --at has no history to read. Clone it.")
    tip = required_commit(repo, path, ref) if ref else find_commit(repo, "HEAD")
    return last_before(repo, tip, moment) if tip else ""


def not_begun(out: Path, name: str, moment: datetime) -> Outcome:
    """Leave a repo out, with whatever an earlier run stored of it for another date."""
    path = store.facts_path(out, name)
    with contextlib.suppress(InputError):
        if os.path.isfile(path) and read_header(path).repo.lower() == name.lower():
            remove_values(path)
            path.unlink()
    return Outcome(
        name, "filtered", f"it has no commit before {moment:%Y-%m-%d}, so it is left out."
    )
