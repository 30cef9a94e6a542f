"""Which provider and version a schema is of. Neither the JSON nor a binary tells its version."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from scanner.errors import InputError
from scanner.files.reading import read_input
from scanner.hcl.blocks import SourceText
from scanner.hcl.reader.native import read_native
from scanner.terraform.file_names import LOCK_FILE
from scanner.terraform.registry_source import DEFAULT_REGISTRY, PUBLIC_REGISTRIES
from scanner.terraform.versions import parse_version

BINARY_PREFIX = "terraform-provider-"
PLATFORM = re.compile(r"(?:darwin|freebsd|linux|netbsd|openbsd|solaris|windows)_[a-z0-9]++")

_ADDRESS = re.compile(r"[\w.-]++(?::[0-9]++)?/[\w-]++/[\w-]++")


class Identity(NamedTuple):
    """`address` is `host/namespace/type`."""

    address: str
    version: str

    @property
    def type(self) -> str:
        return self.address.rpartition("/")[2]


def full_address(text: str) -> str | None:
    """Fill in the host and namespace that Terraform implies."""
    parts = text.lower().split("/")
    address = "/".join([DEFAULT_REGISTRY, "hashicorp"][: max(0, 3 - len(parts))] + parts)
    return address if _ADDRESS.fullmatch(address) else None


def parse_flag(text: str) -> Identity:
    address, _, version = text.rpartition("@")
    if identity := _identity(address, version):
        return identity
    raise InputError(f"--as {text} is not ADDRESS@VERSION. Write it like hashicorp/aws@6.2.0.")


def from_layout(binary: Path) -> Identity | None:
    """Read `HOST/NAMESPACE/TYPE/VERSION/OS_ARCH/BINARY`, as named or else where links lead."""
    for path in (os.path.abspath(binary), os.path.realpath(binary)):
        match Path(path).parts:
            case [_, *_, host, namespace, name, version, platform, file]:
                if PLATFORM.fullmatch(platform) and file.startswith(BINARY_PREFIX + name.lower()):
                    return _identity(f"{host}/{namespace}/{name}", version)
    return None


def locked_near(path: Path) -> list[Identity]:
    """Give the entries of the lock file beside `path`, then of the current directory's."""
    return [each for place in (path.parent, Path()) for each in _locked(place / LOCK_FILE)]


def of_address(address: str, known: Iterable[Identity]) -> Identity | None:
    """Either public registry stands for the other, where nothing matches exactly."""
    matches = [each for each in known if _source(each.address) == _source(address)]
    return min(matches, key=lambda each: each.address != address, default=None)


def of_binary(binary: Path, locked: Iterable[Identity], flags: list[Identity]) -> Identity | None:
    """Go by the type in `terraform-provider-TYPE_vVERSION`, and by no lock of another version."""
    stem = binary.name.removeprefix(BINARY_PREFIX).removesuffix(".exe")
    name, version, *_ = *stem.split("_"), ""
    named = parse_version(version)

    def fits(each: Identity) -> bool:
        return named in (None, parse_version(each.version))

    candidates = [*filter(fits, locked), *filter(fits, flags), *flags]
    return next((each for each in candidates if each.type == name), None)


def _identity(address: str, version: str) -> Identity | None:
    full, parsed = full_address(address), parse_version(version)
    return Identity(full, str(parsed)) if full and parsed else None


def _source(address: str) -> str:
    host, _, source = address.partition("/")
    return source if host in PUBLIC_REGISTRIES else address


def _locked(path: Path) -> list[Identity]:
    """A lock file that can't be read gives no versions, as if it were absent."""
    try:
        text = read_input(path).decode(errors="replace") if os.path.isfile(path) else ""
    except InputError:
        return []
    source = SourceText(str(path), text)
    entries = [
        _identity(block.labels[0], version)
        for block in read_native(source).children
        if block.type == "provider" and block.labels
        if isinstance(version := block.value("version"), str)
    ]
    return [] if source.problems else list(filter(None, entries))
