"""Apply what the providers' source says and their plans don't."""

import functools
import tomllib
from pathlib import Path
from typing import Any

from scanner.terraform.replacements import Argument
from tools.replacements.schema import Names


def given_samples(section: str, resource_type: str) -> dict[Names, list[Any]]:
    given = _read("samples.toml")[section].get(resource_type, {})
    return {tuple(name.split(".")): values for name, values in given.items()}


def corrected(resource_type: str, entries: dict[str, Argument]) -> dict[str, Argument]:
    entries = dict(entries)
    for effect, names in _read("corrections.toml").get(resource_type, {}).items():
        for name in names:
            if name in entries:
                entries[name] = entries[name]._replace(effect=effect)
            elif name.partition(".")[0] not in entries:  # A nested one may not have been probed.
                raise SystemExit(f"error: {resource_type} has no {name}. Edit corrections.toml.")
    # A block that comes or goes takes its arguments with it.
    for name in sorted(entries, key=len, reverse=True):
        block = name.rpartition(".")[0]
        if block and entries[name].effect != "update" and entries[block].effect == "update":
            entries[block] = entries[block]._replace(effect="unknown")
    return entries


@functools.cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
