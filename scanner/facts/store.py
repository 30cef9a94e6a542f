"""A facts directory: naming, writing, listing and finding its files."""

import contextlib
import heapq
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from operator import itemgetter
from pathlib import Path

from scanner.errors import InputError
from scanner.facts.decode import FactsHeader, header_of, read_dating, read_header
from scanner.facts.decode import read_repo as read_repo
from scanner.facts.encode import encode_repo
from scanner.facts.model import Record, Repo
from scanner.facts.values_store import lasting_header, remove_values, values_path
from scanner.files.names import repo_stem
from scanner.files.temporary import status_of
from scanner.files.writing import write_atomic
from scanner.suggestions import choices, similar_by_ending

METRICS_FILE = "metrics.json"

OnInvalid = Callable[[Path, InputError], None]
OnDuplicate = Callable[[Path, Path], None]

_MOST_NAMES_SHOWN = 10
_UNKNOWN_TIME = datetime.min.replace(tzinfo=UTC)


class _Entry(Record, frozen=True):
    """A file and whose it is. `repo` is set for a pipe, which can be read only once."""

    path: Path
    header: FactsHeader
    repo: Repo | None = None


def facts_path(directory: Path, repo: str) -> Path:
    return directory / f"{repo_stem(repo)}.json"


def write_repo(directory: Path, repo: Repo, instances: bytes | None = None) -> Path:
    """The order of the steps leaves no instances beside other facts, wherever a kill comes."""
    path = facts_path(directory, repo.repo)
    _refuse_collision(path, repo.repo)
    like = status_of(values_path(path)) or status_of(path)
    if lasting_header(path, repo) is None:
        remove_values(path)
    write_atomic(path, encode_repo(repo))
    if instances is not None:
        write_atomic(values_path(path), instances, like)
    return path


def _refuse_collision(path: Path, repo: str) -> None:
    """`a/b__c` and `a__b/c` have one file name, and neither may replace the other."""
    if not os.path.isfile(path):
        return
    try:
        other = read_header(path).repo
    except InputError:
        return  # Scanning again is the cure for a damaged file.
    if other.lower() != repo.lower() and repo_stem(other).lower() == repo_stem(repo).lower():
        raise InputError(
            f"{path} holds the facts of {other}, and {repo} has the same file name. "
            "Scan one of them with another --out or --repo."
        )


def facts_files(paths: Sequence[Path]) -> list[Path]:
    """Expand directories into their facts files. A file given twice is listed once."""
    files: dict[str, Path] = {}
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"{path} does not exist. Check the path, or run 'tffacts scan' first.")
        for file in _directory_files(path) if path.is_dir() else [path]:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _directory_files(directory: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(directory))
    except OSError as error:
        raise InputError(f"{directory} can't be read: {error.strerror}. Check the path.") from None
    named = (directory / name for name in names if _is_facts_name(name.lower()))
    # A dangling link stays, to be reported. A FIFO would hang its reader.
    files = [path for path in named if os.path.isfile(path) or not os.path.exists(path)]
    if not files:
        raise InputError(
            f"{directory} holds no facts files. Fill it with 'tffacts scan PATH --out {directory}'."
        )
    return files


def _is_facts_name(name: str) -> bool:
    return name.endswith(".json") and name != METRICS_FILE


def read_repos(
    paths: Sequence[Path],
    on_invalid: OnInvalid | None = None,
    on_duplicate: OnDuplicate | None = None,
) -> Iterator[Repo]:
    """Read each repo's newest facts, one file at a time, in order of the repo's name.

    A bad file raises, unless `on_invalid` takes it. `on_duplicate` gets the file that was
    used and one that was passed over.
    """
    return map(itemgetter(1), read_repo_files(paths, on_invalid, on_duplicate))


def read_repo_files(
    paths: Sequence[Path], on_invalid: OnInvalid | None, on_duplicate: OnDuplicate | None
) -> Iterator[tuple[Path, Repo]]:
    """Do as `read_repos`, and give each repo's file too."""
    for entries in _by_repo(facts_files(paths), on_invalid):
        used = None
        for entry in entries:
            if used is None:
                with reporting(entry.path, on_invalid):
                    repo = entry.repo or read_repo(entry.path)
                    used = entry.path
            elif on_duplicate:
                on_duplicate(used, entry.path)
        if used:
            yield used, repo
            del repo  # Or it would stay in memory beside the next one.


@contextlib.contextmanager
def reporting(path: Path, on_invalid: OnInvalid | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if on_invalid is None:
            raise
        on_invalid(path, error)


def _by_repo(files: Iterable[Path], on_invalid: OnInvalid | None) -> list[list[_Entry]]:
    """Group files by their repo, in order of its name, with the newest of each first."""
    groups: dict[str, list[_Entry]] = {}
    for path in sorted(files):
        with reporting(path, on_invalid):
            held = None if os.path.isfile(path) else read_repo(path)
            header = header_of(held) if held else read_header(path)
            groups.setdefault(header.repo.lower(), []).append(_Entry(path, header, held))
    return [_newest_first(groups[name]) for name in sorted(groups)]


def _newest_first(entries: list[_Entry]) -> list[_Entry]:
    """The later commit wins, or the later scan if they tie or either has no commit time."""
    if len(entries) == 1:
        return entries
    entries = sorted(entries, key=_scanned_at, reverse=True)
    committed = {entry.path: _committed_at(entry) for entry in entries}
    dated = [entry for entry in entries if committed[entry.path] != _UNKNOWN_TIME]
    dated.sort(key=lambda entry: committed[entry.path], reverse=True)
    undated = [entry for entry in entries if committed[entry.path] == _UNKNOWN_TIME]
    return list(heapq.merge(dated, undated, key=_scanned_at, reverse=True))


def _scanned_at(entry: _Entry) -> datetime:
    return _moment(entry.header.scanned_at)


def _committed_at(entry: _Entry) -> datetime:
    details = entry.repo.details if entry.repo else read_dating(entry.path)
    return _moment(details.committed_at if details else "")


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _UNKNOWN_TIME
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def find_repo(directory: Path, query: str) -> Path:
    """Find a repo's file by its name in any letter case, or without its org if that is unique."""
    files = facts_files([directory])
    wanted = query.strip("/").lower()
    stem = repo_stem(wanted).lower()
    named = [path for path in files if path.stem.lower() == stem] or [
        path for path in files if path.stem.lower().endswith(f"__{wanted.replace('/', '__')}")
    ]
    if len(named) == 1:
        return named[0]
    # Someone else's damaged file is no reason to refuse this repo.
    groups = _by_repo(named, None) if named else _by_repo(files, lambda path, error: None)
    newest = {entries[0].header.repo: entries[0].path for entries in groups}
    matches = [name for name in newest if name.lower() == wanted] or [
        name for name in newest if name.lower().endswith(f"/{wanted}")
    ]
    if len(matches) == 1:
        return newest[matches[0]]
    if matches:
        meant = choices(matches, _MOST_NAMES_SHOWN)
        raise InputError(f"{query} could be {meant}. Give the full name.")
    raise InputError(f"{directory} has no facts for {query}. {_suggestion(wanted, list(newest))}")


def _suggestion(wanted: str, names: Sequence[str]) -> str:
    if meant := similar_by_ending(wanted, names):
        return f"Did you mean {choices(meant, _MOST_NAMES_SHOWN)}?"
    if names:
        return f"Scan it first, or choose {choices(names, _MOST_NAMES_SHOWN)}."
    return "Scan it first."
