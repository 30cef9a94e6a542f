"""TOML to typed config, with errors that name the key and never quote a value."""

import re
from collections.abc import Collection, Iterator
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec

from scanner import __version__
from scanner.errors import InputError
from scanner.files.reading import decode_text
from scanner.suggestions import nearest

T = TypeVar("T")


class Trusted(NamedTuple):
    """Marks a key that a repo's own file must not choose."""

    names: str


TRUSTED_ONLY = Trusted("a host or a credential")
# Marks a mapping whose keys an error may show. Other keys, such as sources, may hold a secret.
NAMES_AS_KEYS = object()

_SCALARS = {
    str: "a string in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
}

_LOOK_ALIKES = {
    "\r": "the line ends with a lone CR. Save the file with LF or CRLF line ends.",
    "\xa0": "this is a no-break space. Type a plain one.",
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "this is a curly quote. Type a straight one."),
}


def decode_config(data: bytes, kind: type[T], name: str, trusted: bool) -> T:
    return _decode(_read(data, name), kind, name, trusted)


def decode_part(data: bytes, kind: type[T], name: str) -> T:
    """Read the keys that `kind` has from a file that is not trusted, and pass over the rest."""
    document, keys = _read(data, name), get_type_hints(kind)
    return _decode({key: document[key] for key in keys if key in document}, kind, name, False)


def _read(data: bytes, name: str) -> dict[str, Any]:
    """`requires` is checked first, as a newer config may have keys that are unknown here."""
    document = _parse_toml(data, name)
    if (requires := document.get("requires", "")) != "":
        _check_requires(requires, name)
    return document


def _check_requires(requires: object, name: str) -> None:
    from packaging.specifiers import SpecifierSet

    try:
        allowed = SpecifierSet(requires if isinstance(requires, str) else "?")
        is_met = allowed.contains(__version__, prereleases=True)
    except ValueError:
        raise InputError(
            f'{name}: requires must be a range of versions, such as ">=0.2" or ">=0.2, <1".'
        ) from None
    if not is_met:
        raise InputError(
            f"{name} requires tffacts {allowed}, and this is {__version__}. "
            "Install a version in that range."
        )


def _decode(document: dict[str, Any], kind: type[T], name: str, trusted: bool) -> T:
    if problem := next(_problems(document, kind, "", trusted), None):
        raise InputError(f"{name}: {problem}")
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:  # A table's own `__post_init__` refused it.
        raise InputError(f"{name}: {error.__cause__ or error}") from None


def _parse_toml(data: bytes, name: str) -> dict[str, Any]:
    import tomllib

    try:
        text = decode_text(data)
        return tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not valid {error.encoding}. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(
            f"{name} is nested too deeply. Compare it with config.example.toml."
        ) from None
    except ValueError as error:
        cause, _, place = str(error).rpartition(" (at ")
        raise InputError(
            f"{name} is not valid TOML at {place.rstrip(')') if cause else 'a number'}: "
            f"{_unseen_cause(text, place) or _toml_cure(cause)}"
        ) from None


def _unseen_cause(text: str, place: str) -> str | None:
    """Name the character at fault, if it is one that an editor shows as a harmless one."""
    if found := re.match(r"line (\d+), column (\d+)", place):
        line, column = map(int, found.groups())
        character = text.replace("\r\n", "\n").split("\n")[line - 1][column - 1 : column]
        return _LOOK_ALIKES.get(character)
    return None


def _toml_cure(cause: str) -> str:
    """Reword tomllib's cause, which may quote the file."""
    if cause.startswith(("Cannot", "Duplicate")):
        return "a key or table is set twice. Keep one."
    if cause.startswith("Invalid value"):
        return (
            "this is not a valid value. Put strings in quotes, and write true and false in lower "
            "case."
        )
    if cause.startswith(("Unescaped", "Invalid hex")):
        return "a backslash starts an escape. Double it, or use single quotes."
    if cause.startswith(("Expected", "Unclosed", "Unterminated")):
        return f"{cause[0].lower()}{cause[1:]}. Check the quotes, commas and brackets."
    return "this can't be read. Check the quotes, commas and brackets."


def _problems(value: object, hint: Any, key: str, trusted: bool) -> Iterator[str]:
    """Hold a value to its type, and name each key that is wrong."""
    bare, marks = _unwrap(hint)
    origin, args = get_origin(bare), get_args(bare)
    guard = next((mark for mark in marks if isinstance(mark, Trusted)), None)
    if guard and not trusted:
        yield (
            f"{key} names {guard.names}, and this file may belong to the repo under "
            "review. If you trust the file, pass it with --config."
        )
    elif _is_table(bare) and isinstance(value, dict):
        yield from _table_problems(value, bare, f"{key}." if key else "", trusted)
    elif origin is dict and isinstance(value, dict):
        for name, item in value.items():
            inner = f"{key}.{_shown(name)}" if NAMES_AS_KEYS in marks else f"each value in {key}"
            yield from _problems(item, args[1], inner, trusted)
    elif origin in (list, tuple) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _problems(item, args[0], f"{key}[{index}]", trusted)
    else:
        try:
            msgspec.convert(value, hint)
        except msgspec.ValidationError:
            yield f"{key} must be {_describe(hint)}."


def _table_problems(table: dict[str, Any], kind: Any, prefix: str, trusted: bool) -> Iterator[str]:
    hints = get_type_hints(kind, include_extras=True)
    for name, value in table.items():
        if name in hints:
            yield from _problems(value, hints[name], prefix + name, trusted)
        else:
            yield unknown_key(prefix, name, hints, nested=dict(_nested_keys(kind)))
    for field in msgspec.structs.fields(kind):
        if field.required and field.name not in table:
            yield f"{prefix}{field.name} is missing. Set it to {_describe(hints[field.name])}."


def _nested_keys(kind: Any) -> Iterator[tuple[str, str]]:
    """Give the name and path of each key one table down, for a key written above its table."""
    for table, hint in get_type_hints(kind).items():
        if _is_table(hint):
            yield from ((name, f"{table}.{name}") for name in hint.__struct_fields__)


def unknown_key(
    prefix: str, name: str, valid: Collection[str], nested: dict[str, str] | None = None
) -> str:
    paths = (nested or {}) | {key: key for key in valid}
    return (
        f"unknown key {prefix}{_shown(name)}. Did you mean {prefix}{paths[nearest(name, paths)]}?\n"
        f"The keys here are {', '.join(valid)}."
    )


def _shown(name: str) -> str:
    return name if re.fullmatch(r"[\w-]{1,60}", name) else '"..."'


def _unwrap(hint: Any) -> tuple[Any, tuple[object, ...]]:
    """Split a type from its marks, and drop `| None`: TOML has no null."""
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        bare, marks = _unwrap(args[0])
        return bare, (*marks, *args[1:])
    if origin in (Union, UnionType) and args[1:] == (NoneType,):
        return _unwrap(args[0])
    return hint, ()


def _is_table(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, msgspec.Struct)


def _describe(hint: Any) -> str:
    """Say what a type accepts. A constrained one says it in its `Meta(description=...)`."""
    bare, marks = _unwrap(hint)
    origin, args = get_origin(bare), get_args(bare)
    for mark in marks:
        if isinstance(mark, msgspec.Meta) and mark.description:
            return mark.description
    if origin is Literal:
        return "one of " + ", ".join(f'"{choice}"' for choice in args)
    if origin in (list, tuple):
        return f"a list in square brackets, each item {_describe(args[0])}"
    if origin in (Union, UnionType):
        return "a number" if set(args) == {int, float} else " or ".join(map(_describe, args))
    return _SCALARS.get(bare, "a table")
