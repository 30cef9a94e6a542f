"""Find provider binaries in a directory that is laid out as Terraform's plugin cache."""

from pathlib import Path
from typing import NamedTuple

from scanner.lookups.providers.identity import from_layout


class Installed(NamedTuple):
    name: str
    version: str
    binary: Path


def installed(plugins: Path, name: str) -> Installed:
    binaries = list(plugins.absolute().glob(f"*/hashicorp/{name}/*/*/terraform-provider-*"))
    identity = from_layout(binaries[0]) if len(binaries) == 1 else None
    if identity is None:
        raise SystemExit(f"error: {plugins} must hold one version of hashicorp/{name}.")
    return Installed(name, identity.version, binaries[0])
