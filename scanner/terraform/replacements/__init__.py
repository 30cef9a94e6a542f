"""Which arguments of a resource force its replacement. tools/replacements makes the data."""

import functools
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

DATA = Path(__file__).parent


class Argument(NamedTuple):
    # Of changing it. For a block, of adding or removing one.
    effect: Literal["replace", "update", "unknown"]
    # Optional and computed: taking it out of the code changes nothing.
    is_computed: bool
    # An unordered attribute or block.
    is_set: bool
    # Its parts have entries of their own.
    is_block: bool
    # What the provider uses when it is unset, if that is known.
    default: str | int | float | bool | None


def argument_of(resource_type: str, path: tuple[str, ...]) -> Argument | None:
    """The path holds names only, with no indexes or map keys."""
    return _arguments(resource_type).get(".".join(path))


def provider_versions() -> dict[str, str]:
    return dict(_versions())


@functools.cache
def _versions() -> dict[str, str]:
    return msgspec.json.decode((DATA / "versions.json").read_bytes(), type=dict[str, str])


@functools.cache
def _types(provider: str) -> dict[str, msgspec.Raw]:
    import gzip

    packed = (DATA / f"{provider}.json.gz").read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=dict[str, msgspec.Raw])


@functools.lru_cache(maxsize=1024)
def _arguments(resource_type: str) -> dict[str, Argument]:
    provider = resource_type.partition("_")[0]
    if provider not in _versions() or resource_type not in _types(provider):
        return {}
    return msgspec.json.decode(_types(provider)[resource_type], type=dict[str, Argument])
