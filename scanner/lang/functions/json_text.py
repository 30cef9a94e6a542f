"""`jsonencode` and `jsondecode`."""

import json
import re
from typing import Any

from scanner.hcl.parser.templates import normalized
from scanner.lang.budget import Budget
from scanner.lang.calling import Parameter, function
from scanner.lang.errors import Exhausted, Invalid, Unsure
from scanner.lang.numbers import Number, Real, number_text, parse_number
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, BOOL, MAPPINGS, NUMBER, SEQUENCES, STRING
from scanner.lang.unknowns import is_not_null
from scanner.lang.values import (
    NULL,
    Items,
    Members,
    Object,
    Tuple,
    Unknown,
    Value,
    is_wholly_known,
    summary_of,
    type_of,
)

_QUOTED = json.JSONEncoder(ensure_ascii=False).encode
_UNSAFE_IN_HTML = "<>&\u2028\u2029"
_LONGEST_ESCAPE = 6
_OPENERS = {"string": '"', **dict.fromkeys(MAPPINGS, "{"), **dict.fromkeys(SEQUENCES, "[")}
_TYPE_BY_OPENER = {'"': STRING, "t": BOOL, "f": BOOL, **dict.fromkeys("-.0123456789", NUMBER)}
_BLANKS = " \t\r\n"
_STEPS_PER_ITEM = 3
_STEPS_PER_FRACTION = 50


@function(
    "jsonencode",
    Parameter(ANY, null=True, unknown=True, untyped=True),
    returns=STRING,
    takes_scope=True,
)
def jsonencode(scope: Scope, value: Value) -> Value:
    return json_text(value, scope.budget) if is_wholly_known(value) else unknown_text(value)


def unknown_text(value: Value) -> Unknown:
    """Give the JSON or HCL of a value that is not wholly known. Its type tells how it starts."""
    opener = _OPENERS.get(type_of(value).kind, "") if is_not_null(value) else ""
    return Unknown(STRING, prefix=opener)


def json_text(value: Value, budget: Budget) -> str:
    """Spell a value that is wholly known and has no marks."""
    text = _spelled(value, budget)
    for character in _UNSAFE_IN_HTML:
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _spelled(value: Value, budget: Budget) -> str:
    if isinstance(value, str):
        budget.spend_on_text(_LONGEST_ESCAPE * len(value))
        return _QUOTED(value)
    if isinstance(value, Items):
        budget.spend(1)
        return f"[{','.join([_spelled(item, budget) for item in value])}]"
    if isinstance(value, Members):
        budget.spend(1)
        pairs = [f"{_spelled(key, budget)}:{_spelled(value[key], budget)}" for key in sorted(value)]
        return f"{{{','.join(pairs)}}}"
    return scalar_text(value, budget)


def scalar_text(value: Value, budget: Budget) -> str:
    """Spell a bool, a number or null, as JSON, YAML and HCL all do."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, (int, Real)):
        return "null"
    text = number_text(value)
    budget.spend(len(text) // 4 + _STEPS_PER_FRACTION * isinstance(value, Real))
    return text


def read_number(text: str, budget: Budget) -> Number | None:
    if not text.isdigit():  # An exponent can stand for thousands of digits.
        budget.spend(_STEPS_PER_FRACTION * (6 if "e" in text.lower() else 1))
    return parse_number(text)


@function("jsondecode", Parameter(STRING, unknown=True), never_null=False, takes_scope=True)
def jsondecode(scope: Scope, text: str | Unknown) -> Value:
    if isinstance(text, Unknown):
        return Unknown(_TYPE_BY_OPENER.get(text.prefix.lstrip()[:1], ANY))
    scope.budget.spend(_STEPS_PER_ITEM * sum(map(text.count, "[{,:")))

    def number(digits: str) -> Number | None:
        return read_number(digits, scope.budget)

    decoder = json.JSONDecoder(
        object_pairs_hook=_object, parse_int=number, parse_float=number, parse_constant=_refuse
    )
    try:
        document, end = decoder.raw_decode(text, len(text) - len(text.lstrip(_BLANKS)))
        value = _value(document)
        summary_of(value)
    except json.JSONDecodeError as error:
        raise Invalid(f"the string is not valid JSON, at its line {error.lineno}") from None
    except RecursionError:
        raise Exhausted("the limit on nesting in JSON") from None
    # Terraform reads no further than a stray closing bracket.
    if text[end:].lstrip(_BLANKS)[:1] not in ("", "]", "}"):
        raise Invalid("the string goes on after its JSON value")
    return value


def _refuse(constant: str) -> None:
    raise Invalid("JSON has no NaN and no Infinity")


def _object(pairs: list[tuple[str, Any]]) -> Object:
    members = Object()
    for key, item in pairs:
        if _string(key) != key:
            raise Unsure("whose JSON has a key that is not in Unicode's composed form")
        value = _value(item)
        if key in members and type_of(members[key]) != type_of(value):
            raise Invalid("a JSON object has the same key twice, with values of different types")
        members[key] = value
    return members


def _value(item: Any) -> Value:
    if type(item) is list:
        return Tuple(map(_value, item))
    return NULL if item is None else _string(item) if type(item) is str else item


def _string(text: str) -> str:
    """Go replaces half of a surrogate pair, which a JSON escape can spell."""
    return text if text.isascii() else normalized(re.sub("[\ud800-\udfff]", "\ufffd", text))
