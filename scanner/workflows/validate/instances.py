"""Check a file of stored instances: each line, their order and count, and whose facts it fits."""

import os
from pathlib import Path

import msgspec

from scanner.errors import InputError
from scanner.facts.store import read_repo
from scanner.facts.values import Header, StoredInstance, StoredRoot
from scanner.facts.values_store import CURE, belongs_to, decode_header, facts_beside, open_lines

_ROOT, _INSTANCE = msgspec.json.Decoder(StoredRoot), msgspec.json.Decoder(StoredInstance)


def validate_instances(path: Path) -> None:
    header = _checked_lines(path)
    if os.path.isfile(facts := facts_beside(path)) and not belongs_to(header, read_repo(facts)):
        raise InputError(
            f"{path} is not from the scan that wrote {facts}, so tffacts ignores it. {CURE}"
        )


def _checked_lines(path: Path) -> Header:
    with open_lines(path) as lines:
        header, count = decode_header(next(lines, b""), path), 0
        for count, line in enumerate(lines, start=1):
            is_root = count <= header.roots
            try:
                (_ROOT if is_root else _INSTANCE).decode(line)
            except msgspec.ValidationError as error:
                # The rest of the message may quote the file.
                place = str(error).rpartition(" - at ")[2] if " - at `" in str(error) else "`$`"
                raise InputError(
                    f"{path} does not match instances.schema.json: line {count + 1} is not a "
                    f"valid {'root' if is_root else 'instance'}, at {place.strip('`')}. {CURE}"
                ) from None
    if count != header.roots + header.instances:
        expected = header.roots + header.instances
        raise InputError(f"{path} has {count:,} records, and its header says {expected:,}. {CURE}")
    return header
