"""Recognise the format of each file, and check the file against its schema."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, get_args

import msgspec
from jsonschema import Draft202012Validator, ValidationError, validators

from scanner.errors import InputError
from scanner.facts.decode import check_version, json_errors
from scanner.facts.model import SCHEMA_VERSION
from scanner.facts.store import facts_files
from scanner.facts.values_store import SUFFIX, values_files
from scanner.files.reading import read_input
from scanner.workflows.aggregate.history import read_history
from scanner.workflows.schemas import FORMATS, JsonFormat, schema_of
from scanner.workflows.validate.instances import validate_instances

MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Valid:
    path: Path
    format: str


def validate_files(paths: Sequence[Path]) -> Iterator[Valid | InputError]:
    """Give a verdict on each file. A bad one does not stop the rest."""
    for path in dict.fromkeys(paths):
        try:
            files = [*facts_files([path]), *values_files(path)]
        except InputError as error:
            yield error
            continue
        for file in files:
            try:
                yield _validate_file(file)
            except InputError as error:
                yield error


def _validate_file(path: Path) -> Valid:
    if path.name.endswith(SUFFIX):
        validate_instances(path)
        return Valid(path, "instances")
    data = read_input(path)
    with json_errors(path, data, "Write the file again."):
        document = msgspec.json.decode(data)
        format = _recognise(document, path)
        found = list(islice(problems(document, format), MOST_PROBLEMS + 1))
    if len(found) > MOST_PROBLEMS:
        found[-1] = "and more"
    if found:
        raise InputError("\n".join([f"{path} does not match {format.name}.schema.json:", *found]))
    if format.name == "history":
        read_history(path)  # A schema can't say that its days are in order.
    return Valid(path, format.name)


def _recognise(document: object, path: Path) -> JsonFormat:
    if isinstance(document, dict):
        format = next((format for format in FORMATS if format.recognises(document)), None)
        if type(version := document.get("schema_version")) is int:
            newest = format.version if format else SCHEMA_VERSION
            check_version(path, version, newest)
        if format:
            return format
    names = ", ".join(format.name for format in FORMATS)
    raise InputError(
        f"{path} is JSON, but not in a format that tffacts writes ({names}). Check the path."
    )


def problems(document: object, format: JsonFormat) -> Iterator[str]:
    """Give the JSON path and cause of each departure from the schema, quoting no value."""
    for error in _causes(_validator(format).iter_errors(document)):
        yield f"{_json_path(error, format)} {_describe(error)}"


@cache
def _validator(format: JsonFormat) -> Any:
    """Build a validator that searches only the records that their own type refuses.

    The schema is generated from those types, and msgspec checks one many times faster.
    """
    records = {f"#/$defs/{record.__name__}": record for record in _records(format.type)}
    follow = Draft202012Validator.VALIDATORS["$ref"]

    def reference(validator: Any, target: str, instance: Any, schema: Any) -> Iterator[Any]:
        if target not in records or not _fits(instance, records[target]):
            yield from follow(validator, target, instance, schema)

    # JSON Schema calls 1.0 an integer, but the commands that read these files don't.
    types = Draft202012Validator.TYPE_CHECKER.redefine(
        "integer", lambda _, value: type(value) is int
    )
    extended = validators.extend(  # type: ignore[no-untyped-call]
        Draft202012Validator, {"$ref": reference}, type_checker=types
    )
    return extended(schema_of(format))


def _fits(instance: object, record: type[msgspec.Struct]) -> bool:
    try:
        msgspec.convert(instance, record)
    except msgspec.ValidationError:
        return False
    return True


@cache
def _records(root: type[msgspec.Struct]) -> set[type[msgspec.Struct]]:
    """Give every record type that a document can hold."""
    found: set[type[msgspec.Struct]] = set()
    pending: list[Any] = [root]
    while pending:
        hint = pending.pop()
        pending.extend(get_args(hint))
        if isinstance(hint, type) and issubclass(hint, msgspec.Struct) and hint not in found:
            found.add(hint)
            pending.extend(field.type for field in msgspec.structs.fields(hint))
    return found


def _causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """Look inside "null or a record" for what is wrong with the record."""
    previous = None
    for error in errors:
        branches = [cause for cause in error.context or () if cause.validator_value != "null"]
        if len({cause.relative_schema_path[0] for cause in branches}) == 1:
            yield from _causes(branches)
        elif (error.validator, error.absolute_path) != previous:  # One for all missing keys.
            yield error
        previous = (error.validator, error.absolute_path)


def _json_path(error: ValidationError, format: JsonFormat) -> str:
    """Name the place. The keys of a map are the file's own text, so they are left out."""
    known = {name for record in _records(format.type) for name in record.__struct_encode_fields__}
    return "$" + "".join(
        f"[{step}]" if isinstance(step, int) else f".{step}" if step in known else "[...]"
        for step in error.absolute_path
    )


def _describe(error: ValidationError) -> str:
    rule: Any = error.validator_value
    instance: Any = error.instance
    if error.validator == "required":
        return f"lacks {', '.join(key for key in rule if key not in instance)}"
    if error.validator == "type":
        return f"must be of type {rule if isinstance(rule, str) else ' or '.join(rule)}"
    if error.validator == "enum":
        return f"must be one of {', '.join(map(json.dumps, rule))}"
    return f"must satisfy {error.validator}: {json.dumps(rule)}"
