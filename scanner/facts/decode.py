"""One facts file to a `Repo`, or to a message that says why not and quotes none of it."""

import contextlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec

from scanner.errors import InputError
from scanner.facts.model import SCHEMA_VERSION, Record, Repo
from scanner.files.reading import read_input

_HEAD_BYTES = 16_384
_MODULES_KEY = re.compile(rb',\s*+"modules"\s*+:')
_RESCAN = "Scan the repo again, or remove the file."


class FactsHeader(Record, frozen=True):
    """Which repo a facts file describes, and when."""

    schema_version: int
    repo: str
    scanned_at: str


class Dating(Record, frozen=True):
    """The details that place facts in time."""

    committed_at: str = ""
    backdated: bool = False


class _Dated(Record, frozen=True):
    repo: str
    details: Dating | None = None


class _Signature(Record, frozen=True):
    """What tells facts of any version from other JSON."""

    schema_version: object = None
    repo: object = None
    modules: msgspec.Raw = msgspec.Raw()


def read_repo(path: Path) -> Repo:
    return decode_repo(read_input(path), path)


def decode_repo(data: bytes, path: Path) -> Repo:
    with json_errors(path, data, _RESCAN):
        try:
            repo = msgspec.json.decode(data, type=Repo)
        except msgspec.ValidationError:
            _check_signature(data, path)
            return _decode_with_nulls(data, path)
    check_version(path, repo.schema_version, SCHEMA_VERSION)
    return repo


def read_header(path: Path) -> FactsHeader:
    """Identify a facts file by its first bytes, or by all of them if its keys are reordered."""
    with contextlib.suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        # A cut at a nested key leaves a bracket open, so it can't be misread.
        if found := _MODULES_KEY.search(head):
            return msgspec.json.decode(head[: found.start()] + b"}", type=FactsHeader)
    data = read_input(path)
    with contextlib.suppress(ValueError, RecursionError, msgspec.DecodeError):
        return msgspec.json.decode(data, type=FactsHeader)
    return header_of(decode_repo(data, path))


def read_dating(path: Path) -> Dating | None:
    """Give None for a file that is not facts, which whoever reads it whole will report."""
    with contextlib.suppress(InputError, ValueError, RecursionError, msgspec.DecodeError):
        return msgspec.json.decode(read_input(path), type=_Dated).details or Dating()
    return None


def header_of(repo: Repo) -> FactsHeader:
    return FactsHeader(repo.schema_version, repo.repo, repo.scanned_at)


def check_version(path: Path, version: int, newest: int) -> None:
    if not 1 <= version <= newest:
        known = f"1 to {newest}" if newest > 1 else "1"
        cure = "Upgrade tffacts." if version > newest else "Write the file again."
        raise InputError(f"{path} has schema_version {version}; this tffacts reads {known}. {cure}")


@contextlib.contextmanager
def json_errors(path: Path, data: bytes, cure: str) -> Iterator[None]:
    """Turn a failure to parse `data` into a message."""
    try:
        yield
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to read. {cure}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} {_syntax_cause(str(error), data)}. {cure}") from None


def _syntax_cause(message: str, data: bytes) -> str:
    if not data or data.isspace():
        return "is empty"
    if "truncated" in message:
        return "is truncated: its JSON ends early"
    try:
        data.decode()
    except UnicodeDecodeError:
        return "is not valid UTF-8"
    if found := re.search(r"\(byte (\d+)\)$", message):
        line = data.count(b"\n", 0, int(found[1])) + 1
        return f"is not valid JSON at line {line}"
    return "is not valid JSON"


def _check_signature(data: bytes, path: Path) -> None:
    """Refuse other JSON, whose versions are its own, and newer facts whatever their shape."""
    try:
        found = msgspec.json.decode(data, type=_Signature)
    except msgspec.ValidationError:
        found = _Signature()
    if found.schema_version is None or (found.repo is None and not found.modules):
        raise InputError(
            f"{path} is JSON but not a facts file, which has schema_version, repo and modules. "
            "Move it away, or name only facts files."
        )
    if type(found.schema_version) is int:
        check_version(path, found.schema_version, SCHEMA_VERSION)


def _decode_with_nulls(data: bytes, path: Path) -> Repo:
    """Accept null for a list or map, which is how Go writes an empty one."""
    document = msgspec.json.decode(data)
    _fill_nulls(document, Repo)
    try:
        return msgspec.convert(document, Repo)
    except msgspec.ValidationError as error:
        cause, separator, place = str(error).rpartition(" - at ")
        if not separator:
            cause, place = place, "`$`"
        if cause.startswith("Invalid enum value"):  # The one message that quotes the file.
            cause = "not one of the allowed values"
        raise InputError(
            f"{path} is not valid facts at {place}: {cause[0].lower()}{cause[1:]}. {_RESCAN}"
        ) from None


def _fill_nulls(value: object, kind: type[Record]) -> None:
    if isinstance(value, list):
        for item in value:
            _fill_nulls(item, kind)
    elif isinstance(value, dict):
        for name, container, record in _nested_fields(kind):
            if container and value.get(name, ...) is None:
                value[name] = container()
            elif record and _nested_fields(record):
                _fill_nulls(value.get(name), record)


@cache
def _nested_fields(kind: type[Record]) -> list[tuple[str, Any, Any]]:
    """Give the name, container type and record type of each field that has either."""
    fields = []
    for field in msgspec.structs.fields(kind):
        origin = get_origin(field.type)
        container = origin if origin in (list, dict) else None
        parts = (field.type, *get_args(field.type))
        record = next((part for part in parts if isinstance(part, type(Record))), None)
        if container or record:
            fields.append((field.encode_name, container, record))
    return fields
