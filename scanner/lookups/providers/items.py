"""Sort the paths that a user names into schema files, binaries and what is neither."""

import os
import platform
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scanner.errors import InputError
from scanner.lookups.providers.identity import BINARY_PREFIX, PLATFORM

# ELF, a script, Windows, and Mach-O for one processor or several.
_PROGRAMS = (b"\x7fELF", b"#!", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_ZIP = b"PK\x03\x04"
_GO_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386", "armv7l": "arm"}
_UNZIP = "Unzip it, or run 'terraform init' and give .terraform/providers."


class SchemaFile(NamedTuple):
    path: Path


class ProviderBinary(NamedTuple):
    path: Path


class Unusable(NamedTuple):
    """`reason` reads on from the path."""

    path: Path
    reason: str


Item = SchemaFile | ProviderBinary | Unusable


def items_at(path: Path) -> list[Item]:
    if not os.path.exists(path):
        raise InputError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [_named_file(path)]
    reason = (
        f"holds no {BINARY_PREFIX}* binary for {this_platform()}. "
        "Run 'terraform init', or name a schema file itself."
    )
    return list(_walk(path)) or [Unusable(path, reason)]


def this_platform() -> str:
    machine = platform.machine().lower()
    return f"{platform.system().lower()}_{_GO_ARCHITECTURES.get(machine, machine)}"


def _named_file(path: Path) -> Item:
    """Go by content: on some mounts, every file is executable."""
    if not path.is_file():  # A pipe can be read only once.
        return SchemaFile(path)
    try:
        with path.open("rb") as file:
            head = file.read(len(_ZIP))
    except OSError as error:
        return _unreadable(path, error)
    if head == _ZIP:
        return _packed(path)
    return ProviderBinary(path) if head.startswith(_PROGRAMS) else SchemaFile(path)


def _walk(top: Path) -> Iterator[Item]:
    """Follow links, which is how `.terraform/providers` points into a plugin cache."""
    pending, seen = [top], set()
    while pending:
        directory = pending.pop()
        if (real := os.path.realpath(directory)) in seen:
            continue
        seen.add(real)
        try:
            entries = [entry for entry in sorted(directory.iterdir()) if not _is_foreign(entry)]
        except OSError as error:
            yield _unreadable(directory, error)
            continue
        pending += reversed(list(filter(os.path.isdir, entries)))
        yield from _among(entries)


def _among(entries: list[Path]) -> Iterator[Item]:
    for entry in entries:
        is_wanted = PLATFORM.fullmatch(entry.name) or entry.name.startswith(BINARY_PREFIX)
        if is_wanted and not os.path.exists(entry):
            yield Unusable(entry, "is a broken link. Run 'terraform init' again.")
        elif entry.name.startswith(BINARY_PREFIX) and os.path.isfile(entry):
            item = _named_file(entry)
            # Checksums and manifests have the same prefix.
            if not isinstance(item, SchemaFile) or _is_damaged(entry):
                yield item if isinstance(item, Unusable) else ProviderBinary(entry)


def _is_damaged(file: Path) -> bool:
    """Whether a file that is no program stands where only a program would."""
    is_placed = PLATFORM.fullmatch(file.parent.name) or os.access(file, os.X_OK)
    return bool(is_placed) and not file.name.endswith((".json", ".sig", ".txt", "SUMS"))


def _is_foreign(entry: Path) -> bool:
    """Whether a directory, zip or binary is named for another platform."""
    stem = entry.name.removesuffix(".zip").removesuffix(".exe")
    ending = "_".join(stem.split("_")[-2:])
    return bool(PLATFORM.fullmatch(ending)) and ending != this_platform()


def _packed(path: Path) -> Unusable:
    return Unusable(path, f"is a zip archive, which can't be run. {_UNZIP}")


def _unreadable(path: Path, error: OSError) -> Unusable:
    return Unusable(path, f"can't be read: {error.strerror}. Check its permissions.")
