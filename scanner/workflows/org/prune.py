"""Remove what a facts directory no longer needs: gone repos, and a killed run's leavings."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from scanner.errors import IncompleteError, InputError
from scanner.facts import store
from scanner.facts.decode import read_header
from scanner.repos.github.model import Listing

# A write takes a moment. A younger file may belong to a run that shares the directory.
_SECONDS_UNTIL_ABANDONED = 60


def why_not_prune(listing: Listing, had_private: bool) -> str:
    """Say why a repo that the listing lacks may exist all the same."""
    if listing.error:
        return "the listing is incomplete"
    if listing.hidden:
        return listing.hidden
    if had_private and listing.has_private is None:
        return (
            "only its public repos were listed, and an earlier run saw private ones. "
            "Check the token, or if they are all gone, delete the org's run report in meta/"
        )
    if not listing.repos:
        return "no repo at all was listed, so the token may lack access"
    return ""


def outdated(out: Path, listing: Listing) -> dict[Path, str]:
    """Give the files of the org's repos that are gone or renamed, each with its repo."""
    current = {repo.name.lower(): repo.name for repo in listing.repos}
    found = {}
    for path, repo in _files_of(listing.org, out):
        name = current.get(repo.lower())
        if name is None or (name != repo and _is_superseded(path, store.facts_path(out, name))):
            found[path] = repo
    return found


def _files_of(org: str, out: Path) -> Iterator[tuple[Path, str]]:
    """Go by the repo inside each file: `acme__x__y.json` may be `acme__x/y` or `acme/x/y`."""
    for path in sorted(filter(Path.is_file, out.glob("*.json"))):
        try:
            repo = read_header(path).repo
        except InputError:
            continue  # Whose it is can't be told.
        if repo.rpartition("/")[0].lower() == org.lower():
            yield path, repo


def _is_superseded(old: Path, new: Path) -> bool:
    """Names that differ in letter case are one file on some file systems, and two on others."""
    return new.is_file() and not new.samefile(old)


def remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise IncompleteError(
            f"{path} can't be removed: {error.strerror}. Check its permissions."
        ) from None


def sweep(out: Path) -> None:
    """Remove the temporary files of writes that were cut short."""
    for path in (*out.glob(".tffacts-*.tmp"), *out.glob("meta/**/.tffacts-*.tmp")):
        with contextlib.suppress(OSError):
            if time.time() - path.lstat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                path.unlink()
