"""The `instances/` directory. Each file is used only with the facts of the scan that wrote it."""

import contextlib
import gzip
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import msgspec

from scanner.errors import IncompleteError, InputError
from scanner.facts.decode import check_version
from scanner.facts.model import Record, Repo
from scanner.facts.values import (
    VALUES_VERSION,
    FactsStamp,
    Header,
    RepoValues,
    StoredInstance,
    StoredRoot,
    UsedModule,
)
from scanner.files.reading import MAX_INPUT_BYTES

INSTANCES = "instances"
SUFFIX = ".jsonl.gz"
CURE = "Scan the repo again with --values --no-cache, or remove the file."
_ENCODER = msgspec.json.Encoder(decimal_format="number")
_ROOT = msgspec.json.Decoder(StoredRoot)
_INSTANCE = msgspec.json.Decoder(StoredInstance)


class _Versioned(Record, frozen=True):
    schema_version: int


def values_path(facts_file: Path) -> Path:
    return facts_file.parent / INSTANCES / f"{facts_file.stem}{SUFFIX}"


def facts_beside(values_file: Path) -> Path:
    return values_file.parent.parent / f"{values_file.name.removesuffix(SUFFIX)}.json"


def values_files(facts_directory: Path) -> list[Path]:
    return sorted(filter(os.path.isfile, facts_directory.glob(f"{INSTANCES}/*{SUFFIX}")))


def stamp_of(repo: Repo, is_as_committed: bool) -> FactsStamp:
    """Two scans of one commit give the same facts. Any others are told apart by their time."""
    assert repo.details
    is_repeatable = is_as_committed and _is_whole_commit(repo)
    return FactsStamp(repo.commit, repo.details.scanner, None if is_repeatable else repo.scanned_at)


def _is_whole_commit(repo: Repo) -> bool:
    return bool(repo.commit and repo.details and not (repo.details.dirty or repo.details.partial))


def belongs_to(header: Header, repo: Repo) -> bool:
    if repo.details is None or header.repo.lower() != repo.repo.lower():
        return False
    return header.facts == stamp_of(repo, is_as_committed=header.facts.scanned_at is None)


class ValuesWriter:
    """Builds a file root by root. Instances wait compressed, as the roots' lines come first."""

    def __init__(self) -> None:
        self.roots: list[StoredRoot] = []
        self._count = 0
        self._packed = io.BytesIO()
        self._instances = gzip.GzipFile(fileobj=self._packed, mode="wb", compresslevel=6, mtime=0)

    def add(self, root: StoredRoot, instances: list[StoredInstance]) -> None:
        self.roots.append(root)
        self._count += len(instances)
        self._instances.write(_ENCODER.encode_lines(instances))

    def finish(
        self, repo: str, facts: FactsStamp, settings: str | None, modules: Iterable[UsedModule]
    ) -> bytes:
        """Give the file. Two gzip streams, one after the other, read as one."""
        header = Header(
            VALUES_VERSION, repo, facts, settings, sorted(modules), len(self.roots), self._count
        )
        self._instances.close()
        opening = _ENCODER.encode_lines([header, *self.roots])
        return gzip.compress(opening, compresslevel=6, mtime=0) + self._packed.getvalue()


def read_values(facts_file: Path, repo: Repo) -> RepoValues | None:
    """Give None if the repo was not expanded as these facts have it."""
    path = values_path(facts_file)
    if not os.path.isfile(path):
        return None
    with open_lines(path) as lines:
        header = decode_header(next(lines, b""), path)
        if not belongs_to(header, repo):
            return None
        roots = list(map(_ROOT.decode, islice(lines, max(header.roots, 0))))
    if len(roots) != header.roots:
        raise InputError(f"{path} ends early. {CURE}")
    return RepoValues(path, header, roots)


def read_instances(path: Path) -> Iterator[StoredInstance]:
    with open_lines(path) as lines:
        header = decode_header(next(lines, b""), path)
        yield from map(_INSTANCE.decode, islice(lines, max(header.roots, 0), None))


def lasting_header(facts_file: Path, repo: Repo) -> Header | None:
    """Give the stored header, if its instances hold for a new scan that gave `repo`."""
    path = values_path(facts_file)
    if not os.path.isfile(path):
        return None
    with contextlib.suppress(InputError), open_lines(path) as lines:
        header = decode_header(next(lines, b""), path)
        if header.facts.scanned_at is None and belongs_to(header, repo):
            return header
    return None


def intact_header(facts_file: Path, repo: Repo) -> Header | None:
    """Do as `lasting_header`, if the rest of the file is whole too."""
    if header := lasting_header(facts_file, repo):
        with contextlib.suppress(InputError), open_lines(values_path(facts_file)) as lines:
            if sum(1 for _ in lines) == 1 + header.roots + header.instances:
                return header
    return None


def decode_header(line: bytes, path: Path) -> Header:
    check_version(path, msgspec.json.decode(line, type=_Versioned).schema_version, VALUES_VERSION)
    return msgspec.json.decode(line, type=Header)


@contextlib.contextmanager
def open_lines(path: Path) -> Iterator[Iterator[bytes]]:
    """A failure to unpack the file, or to decode one of its lines, becomes a message."""
    try:
        with gzip.open(path) as file:
            yield iter(lambda: file.readline(MAX_INPUT_BYTES), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        raise InputError(f"{path} is damaged, or holds no instances. {CURE}") from None
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from None


def remove_values(facts_file: Path) -> None:
    path = values_path(facts_file)
    try:
        if os.path.lexists(path):
            path.unlink()
    except OSError as error:
        raise IncompleteError(
            f"{path} can't be removed: {error.strerror}. Check its permissions."
        ) from None
