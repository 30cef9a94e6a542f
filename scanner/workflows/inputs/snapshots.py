"""Load the snapshots that go with some facts."""

from collections.abc import Sequence
from pathlib import Path

from scanner.analysis.snapshots.catalog import Catalog
from scanner.analysis.snapshots.model import Snapshots
from scanner.errors import InputError
from scanner.facts.meta import read_provider_schemas, read_releases, snapshots_directory


def load_snapshots(
    facts: Sequence[Path], chosen: Path | None, *, with_providers: bool = True
) -> Snapshots:
    """`chosen` is `--snapshots`."""
    if chosen is not None and not chosen.exists():
        raise InputError(f"{chosen} does not exist. Give --snapshots a directory of snapshots.")
    directory = snapshots_directory(facts, chosen)
    schemas = read_provider_schemas(directory) if with_providers else None
    return Snapshots(Catalog(read_releases(directory)), schemas.providers if schemas else ())
