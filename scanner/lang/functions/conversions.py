"""Functions that change a value's type or its marks."""

from scanner.hcl.parser.nodes import Call
from scanner.lang.calling import function
from scanner.lang.collections import with_items
from scanner.lang.constraints import read_type
from scanner.lang.conversion import convert
from scanner.lang.equality import may_match
from scanner.lang.errors import Invalid
from scanner.lang.evaluation import evaluate_leniently
from scanner.lang.functions.parameters import ANYTHING
from scanner.lang.marks import marked, unmarked, unmarked_deep
from scanner.lang.scope import Namespace, Scope
from scanner.lang.types import (
    ANY,
    BOOL,
    NUMBER,
    STRING,
    Type,
    list_type,
    map_type,
    set_type,
    without_optional,
)
from scanner.lang.unknowns import is_infinite, unknown_from
from scanner.lang.values import (
    EPHEMERAL,
    SENSITIVE,
    Cause,
    Items,
    Members,
    Null,
    Unknown,
    Value,
    summary_of,
    type_of,
)

_CHARACTERS_PER_ATTRIBUTE = 64
_UNSURE = Cause("limit", "convert()", "whose result may not fit its type", may_fail=True)
_WHOLE = ANYTHING._replace(shallow=True)


def _declare_conversion(type: Type) -> None:
    @function(f"to{type.kind}", ANYTHING, never_null=False)
    def to_type(value: Value) -> Value:
        converted = convert(value, type)
        plain, marks = unmarked(value)
        if isinstance(plain, Unknown) and not is_infinite(plain):
            # Terraform forgets all that it knew of an unknown, even the type of its elements.
            return marked(Unknown(type), marks)
        return converted


for _type in (BOOL, NUMBER, STRING, list_type(ANY), map_type(ANY), set_type(ANY)):
    _declare_conversion(_type)


@function("convert", takes_call=True)
def convert_(scope: Scope, call: Call) -> Value:
    """Its second argument is a type, written as a variable's is."""
    if call.expands_last:
        last, _ = unmarked(evaluate_leniently(call.arguments[-1], scope))
        if isinstance(last, Unknown):
            return unknown_from("convert", last)
    if len(call.arguments) != 2 or call.expands_last:
        return scope.fail(call, "convert takes a value and a type")
    before = len(scope.errors)
    value, marks = unmarked_deep(given := evaluate_leniently(call.arguments[0], scope))
    if len(scope.errors) > before:
        return unknown_from("convert", value)
    scope.budget.spend(summary_of(given).size)
    try:
        constraint = read_type(call.arguments[1], Scope(Namespace(scope.budget, {})))
    except Invalid as error:
        return scope.fail(call, f"convert fails: {error.message}")
    if isinstance(value, Unknown):
        type = without_optional(constraint.type)
        return marked(unknown_from("convert", value, type=type), marks)
    # Each item may be given every attribute of the type.
    type_length = call.arguments[1].end - call.arguments[1].start
    scope.budget.spend(summary_of(given).size * (type_length // _CHARACTERS_PER_ATTRIBUTE))
    try:
        converted = convert(value, constraint.type)
    except Invalid as error:
        return scope.fail(call, f"convert fails: {error.message}", value)
    # Unlike a variable, it fills in the defaults last. A list's items may then differ in type.
    filled = constraint.with_defaults(converted)
    is_changed = constraint.inner and type_of(filled) != type_of(converted)
    if is_changed or not may_match(type_of(filled), constraint.type):
        filled = Unknown(ANY, _UNSURE)
    return marked(filled, marks)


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
    elif isinstance(plain, (Items, Members)) and summary_of(plain).marks & EPHEMERAL:
        plain = with_items(plain, ephemeralasnull)
    return marked(plain, marks & ~EPHEMERAL)
