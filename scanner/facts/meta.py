"""The `meta/` directory beside the facts: run reports and snapshots."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import msgspec

from scanner.errors import InputError
from scanner.facts.decode import check_version, json_errors
from scanner.facts.model import Record
from scanner.facts.provider_schemas import PROVIDERS_VERSION, ProviderSchemas
from scanner.facts.releases import RELEASES_VERSION, Releases
from scanner.facts.runs import RUN_VERSION, RunReport
from scanner.facts.store import OnInvalid
from scanner.files.reading import read_input
from scanner.files.writing import write_atomic

META = "meta"
PROVIDERS_FILE = "providers.json"
RELEASES_FILE = "releases.json"

Stored = TypeVar("Stored", bound=msgspec.Struct)


class _Versioned(Record, frozen=True):
    schema_version: int


def read_stored(path: Path, kind: type[Stored], newest: int, cure: str) -> Stored:
    data = read_input(path)
    with json_errors(path, data, cure):
        try:
            check_version(path, msgspec.json.decode(data, type=_Versioned).schema_version, newest)
            return msgspec.json.decode(data, type=kind)
        except msgspec.ValidationError:
            raise InputError(f"{path} is not in the format that tffacts writes. {cure}") from None


def write_stored(path: Path, record: Record) -> Path:
    write_atomic(path, msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n")
    return path


def snapshots_directory(facts: Sequence[Path], chosen: Path | None = None) -> Path:
    """Give `--snapshots`, else `meta/` under the first facts directory or beside the first file."""
    if chosen is not None:
        if chosen.exists() and not chosen.is_dir():
            raise InputError(
                f"{chosen} is not a directory. Give --snapshots the directory that holds it."
            )
        return chosen
    return next((path for path in facts if path.is_dir()), facts[0].parent) / META


def read_releases(snapshots: Path) -> Releases | None:
    path = snapshots / RELEASES_FILE
    cure = "Remove it, and run 'tffacts releases'."
    return read_stored(path, Releases, RELEASES_VERSION, cure) if path.exists() else None


def read_provider_schemas(snapshots: Path) -> ProviderSchemas | None:
    path = snapshots / PROVIDERS_FILE
    cure = "Remove it, and run 'tffacts providers'."
    return read_stored(path, ProviderSchemas, PROVIDERS_VERSION, cure) if path.exists() else None


def write_run(facts: Path, report: RunReport) -> Path:
    """Each org and shard has its own file, so that shards merge by copying."""
    stem = f"run.{quote(report.org.lower(), safe='').replace('.', '%2E')}"
    shards = f"-of-{report.shard.count}.json" if report.shard else ""
    name = f"{stem}.{report.shard.index}{shards}" if report.shard else f"{stem}.json"
    written = write_stored(facts / META / name, report)
    for path in written.parent.glob(f"{stem}.*json"):
        if path != written and not (shards and path.name.endswith(shards)):
            with contextlib.suppress(OSError):  # Readers pass over a superseded one anyway.
                path.unlink()
    return written


def read_runs(facts: Sequence[Path], on_invalid: OnInvalid | None = None) -> Iterator[RunReport]:
    """Read the run reports of those paths that are facts directories."""
    for path in (path for each in facts for path in sorted(each.glob(f"{META}/run.*.json"))):
        try:
            yield read_stored(
                path, RunReport, RUN_VERSION, "Run 'tffacts org' again, or remove it."
            )
        except InputError as error:
            if on_invalid is None:
                raise
            on_invalid(path, error)
