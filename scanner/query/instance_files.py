"""The stored instances, as rows of the `instances` table."""

import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import islice
from pathlib import Path

import msgspec

from scanner.analysis.org.model import FlatTable
from scanner.analysis.org.table_columns import TABLES, InstanceRow, Json
from scanner.analysis.org.tables import InstanceFile
from scanner.errors import InputError
from scanner.facts.values import StoredInstance
from scanner.facts.values_store import CURE, decode_header, open_lines
from scanner.files.reading import MAX_INPUT_BYTES

_INSTANCE = msgspec.json.Decoder(StoredInstance, float_hook=Decimal)
_ENCODER = msgspec.json.Encoder(decimal_format="number")
_CHUNK_BYTES = 1 << 20


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged, or changed while it was read. {CURE}")


def check_files(files: Sequence[InstanceFile]) -> None:
    """Raise unless each file is whole, and still the one whose roots were read."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        list(pool.map(_check_file, files))


def _check_file(file: InstanceFile) -> None:
    try:
        with gzip.open(file.path) as stream:
            header = decode_header(stream.readline(MAX_INPUT_BYTES), file.path)
            chunks = iter(lambda: stream.read(_CHUNK_BYTES), b"")
            lines = sum(chunk.count(b"\n") for chunk in chunks)
    except (OSError, EOFError, zlib.error, ValueError):
        raise damaged(file.path) from None
    if header != file.header or lines != header.roots + header.instances:
        raise damaged(file.path)


def instances_table(files: Sequence[InstanceFile]) -> FlatTable:
    return FlatTable("instances", TABLES["instances"], _InstanceRows(files))


class _InstanceRows:
    """Reads the files anew for each pass, a line at a time."""

    def __init__(self, files: Sequence[InstanceFile]) -> None:
        self._files = files

    def __iter__(self) -> Iterator[InstanceRow]:
        for file in self._files:
            yield from _rows(file)


def _rows(file: InstanceFile) -> Iterator[InstanceRow]:
    count = 0
    with open_lines(file.path) as lines:
        if decode_header(next(lines, b""), file.path) != file.header:
            raise damaged(file.path)
        for each in map(_INSTANCE.decode, islice(lines, file.header.roots, None)):
            count += 1
            yield InstanceRow(
                *(file.header.repo, each.module, each.environment),
                owners=file.owners.get(each.module, ""),
                address=each.address,
                mode=each.mode,
                type=each.type,
                file=each.file,
                line=each.line,
                args=_json(each.args),
                unknown=_json(each.unknown),
                sensitive=_json(each.sensitive),
                tags=None if each.tags is None else _json(each.tags),
                all_tags_known=each.all_tags_known,
            )
    if count != file.header.instances:
        raise damaged(file.path)


def _json(value: object) -> Json:
    return Json(_ENCODER.encode(value).decode())
