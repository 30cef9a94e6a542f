"""Functions that change a value's type or its marks."""

from scanner.lang.calling import function
from scanner.lang.collections import with_items
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.functions.parameters import ANYTHING
from scanner.lang.marks import marked, unmarked
from scanner.lang.types import ANY, BOOL, NUMBER, STRING, Type, list_type, map_type, set_type
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    EPHEMERAL,
    SENSITIVE,
    Items,
    Members,
    Null,
    Unknown,
    Value,
    summary_of,
    type_of,
)

_WHOLE = ANYTHING._replace(shallow=True)


def _declare_conversion(type: Type) -> None:
    @function(f"to{type.kind}", ANYTHING, never_null=False)
    def to_type(value: Value) -> Value:
        converted = convert(value, type)
        plain, marks = unmarked(value)
        # Terraform forgets all that it knew of an unknown, even the type of its elements.
        return marked(Unknown(type), marks) if isinstance(plain, Unknown) else converted


for _type in (BOOL, NUMBER, STRING, list_type(ANY), map_type(ANY), set_type(ANY)):
    _declare_conversion(_type)


@function("list", rest=ANYTHING)
def list_(*_: Value) -> Value:
    raise Invalid("Terraform no longer has it. Write tolist([...])")


@function("map", rest=ANYTHING)
def map_(*_: Value) -> Value:
    raise Invalid("Terraform no longer has it. Write tomap({...})")


@function("sensitive", _WHOLE, never_null=False)
def sensitive(value: Value) -> Value:
    return marked(value, SENSITIVE)


@function("nonsensitive", _WHOLE, never_null=False)
def nonsensitive(value: Value) -> Value:
    plain, marks = unmarked(value)
    return marked(plain, marks & ~SENSITIVE)


@function("issensitive", _WHOLE, never_null=False)
def issensitive(value: Value) -> Value:
    plain, marks = unmarked(value)
    if marks & SENSITIVE:
        return True
    return Unknown(BOOL) if isinstance(plain, Unknown) else False


@function("ephemeralasnull", ANYTHING, never_null=False)
def ephemeralasnull(value: Value) -> Value:
    plain, marks = unmarked(value)
    if marks & EPHEMERAL and isinstance(plain, Unknown):
        plain = unknown_from("ephemeralasnull", plain, type=plain.type)
    elif marks & EPHEMERAL:
        plain = Null(type_of(plain))
    elif isinstance(plain, Items | Members) and summary_of(plain).marks & EPHEMERAL:
        plain = with_items(plain, ephemeralasnull)
    return marked(plain, marks & ~EPHEMERAL)
