"""Add provider schemas to their snapshot."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scanner.config.model import Config
from scanner.errors import InputError, TffactsError
from scanner.facts import meta
from scanner.facts.provider_schemas import PROVIDERS_VERSION, ProviderSchema, ProviderSchemas
from scanner.files.locking import locked
from scanner.lookups.providers.identity import parse_flag
from scanner.lookups.providers.items import Item, items_at
from scanner.lookups.providers.reader import SchemaReader
from scanner.lookups.providers.schema import ProviderError
from scanner.output.providers import ProvidersSummary
from scanner.terraform.versions import Version, parse_version


class ProviderInputs(NamedTuple):
    directory: Path
    items: list[Item]
    reader: SchemaReader


def plan(
    paths: Sequence[Path], flags: Sequence[str], facts: Path, snapshots: Path | None, config: Config
) -> ProviderInputs:
    """Find every mistake of usage before any binary is run."""
    identities = list(dict.fromkeys(map(parse_flag, flags)))
    items = [item for path in dict.fromkeys(paths) for item in items_at(path)]
    if snapshots is None and os.path.exists(facts) and not facts.is_dir():
        raise InputError(
            f"{facts} is not a directory. Give --facts the directory that scan or org wrote."
        )
    directory = meta.snapshots_directory([facts], snapshots or facts / meta.META)
    meta.read_provider_schemas(directory)
    return ProviderInputs(
        directory, items, SchemaReader(items, identities, config.scan.timeout_seconds)
    )


def record(plan: ProviderInputs, on_finished: Callable[[], None]) -> ProvidersSummary:
    schemas: list[ProviderSchema] = []
    failures: list[str] = []
    for item in plan.items:
        try:
            schemas += plan.reader.read(item)
        except ProviderError as error:
            failures.append(f"{item.path} {error}")
        except TffactsError as error:
            failures.append(str(error))
        on_finished()
    path = plan.directory / meta.PROVIDERS_FILE
    if schemas:
        with locked(plan.directory):
            # Read only now, to keep what another run has added meanwhile.
            old = meta.read_provider_schemas(plan.directory)
            merged = _merged([*(old.providers if old else ()), *schemas])
            meta.write_stored(path, ProviderSchemas(PROVIDERS_VERSION, merged))
    unused = [f"{address}@{version}" for address, version in plan.reader.unused_flags]
    return ProvidersSummary(path, _merged(schemas), list(dict.fromkeys(failures)), unused)


def _merged(schemas: Sequence[ProviderSchema]) -> list[ProviderSchema]:
    """The last of each version stands. One with no version goes once its version is known."""
    latest = {(each.address, each.version): each for each in schemas}
    for each in schemas:
        if each.version and latest.get((each.address, "")) == replace(each, version=""):
            del latest[each.address, ""]
    return sorted(
        latest.values(),
        key=lambda each: (each.address, parse_version(each.version) or Version(0), each.version),
    )
