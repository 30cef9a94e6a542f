"""Functions that pick one of several values, or answer a question about a collection."""

from collections.abc import Iterator

from scanner.lang.budget import Budget
from scanner.lang.calling import Parameter, function
from scanner.lang.collections import has_known_length
from scanner.lang.conversion import convert
from scanner.lang.equality import equal
from scanner.lang.errors import Invalid
from scanner.lang.functions.graphemes import graphemes
from scanner.lang.functions.parameters import CONTAINER, LISTS, checked_type, integer, wrong_kind
from scanner.lang.marks import marked, unmarked
from scanner.lang.numbers import Count, Number
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, BOOL, NUMBER, SEQUENCES, STRING, Type, list_type
from scanner.lang.unification import unify
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    Items,
    List,
    Members,
    Null,
    Partial,
    Tuple,
    Unknown,
    Value,
    is_number,
    is_wholly_known,
    summary_of,
    type_of,
)

_IN_PART = Parameter(ANY, partly_unknown=True)
_SEARCHED = _IN_PART._replace(shallow=True)
_CANDIDATE = Parameter(ANY, null=True, unknown=True, untyped=True)
_CONDITIONS = Parameter(list_type(BOOL), partly_unknown=True)
_STRINGS_PER_STEP = 16


@function("length", CONTAINER._replace(unknown=True, untyped=True), takes_scope=True)
def length(scope: Scope, given: Value) -> Value:
    value, marks = unmarked(given)
    return marked(_length(value, scope.budget), marks)


def _length(value: Value, budget: Budget) -> Value:
    if isinstance(value, (Items, Members)):
        is_sure = has_known_length(value)
        return Count(len(value)) if is_sure else Unknown(NUMBER, low=1, high=len(value))
    if isinstance(value, str):
        return _characters(value, budget)
    if not isinstance(value, Unknown) or value.type in (NUMBER, BOOL):
        raise wrong_kind(value, "a string or a collection")
    if value.type.kind in ("tuple", "object"):
        return Count(len(value.type.parts))
    if value.type == STRING:
        return Unknown(NUMBER, low=_characters(value.prefix, budget))
    if value.type == ANY:
        return Unknown(NUMBER, low=len(value.members) if isinstance(value, Partial) else None)
    if isinstance(value.low, int) and value.low == value.high:
        return Count(value.low)
    return Unknown(NUMBER, low=value.low or 0, high=value.high)


def _characters(text: str, budget: Budget) -> Count:
    if text.isascii():
        return Count(len(text) - text.count("\r\n"))
    budget.spend(2 * len(text))
    return Count(len(graphemes(text)))


def _element_type(items: Value, position: Value) -> Type:
    type = checked_type(items, LISTS)
    if type.kind == "list":
        return type.element
    return type.parts[_wrapped(position, len(type.parts))] if is_number(position) else ANY


@function("element", CONTAINER, NUMBER, returns=_element_type, never_null=False)
def element(given: Value, position: Number) -> Value:
    items, marks = unmarked(given)
    if not isinstance(items, (List, Tuple)):
        raise wrong_kind(items, "a list or a tuple")
    return marked(items[_wrapped(position, len(items))], marks)


def _wrapped(position: Number, count: int) -> int:
    if not count:
        raise Invalid("the list is empty")
    return integer(position, "the index") % count


def _only_type(items: Value) -> Type:
    type = checked_type(items, SEQUENCES)
    if len(type.parts) > 1:
        raise Invalid("there must be no more than one element")
    return type.element if type.parts else ANY


@function("one", _IN_PART, returns=_only_type, never_null=False)
def one(items: Value) -> Value:
    if not isinstance(items, Items) or not has_known_length(items):
        return Unknown(_only_type(items))
    if len(items) > 1:
        raise Invalid("there must be no more than one element")
    return items[0] if items else Null(_only_type(items))


@function("coalesce", _CANDIDATE, rest=_CANDIDATE)
def coalesce(*candidates: Value) -> Value:
    type = unify(map(type_of, candidates))
    if type is None:
        raise Invalid("all its arguments must have the same type")
    for position, candidate in enumerate(candidates):
        try:
            value = convert(candidate, type)
        except Invalid:
            continue  # As Terraform does.
        if isinstance(value, Unknown) and not isinstance(value, Partial):
            return unknown_from("coalesce", *candidates[position:], type=type)
        if not isinstance(value, Null) and not (type == STRING and value == ""):
            return value
    raise Invalid("every argument is null or an empty string")


@function("coalescelist", _CANDIDATE, rest=_CANDIDATE)
def coalescelist(*candidates: Value) -> Value:
    for candidate in candidates:
        if isinstance(candidate, Unknown):
            break
        checked_type(candidate, LISTS)
    for candidate in candidates:
        if isinstance(candidate, Unknown):
            return Unknown(ANY)
        if isinstance(candidate, Items) and candidate:
            return candidate
    raise Invalid("every argument is null or empty")


@function("contains", _SEARCHED, _IN_PART, returns=BOOL, takes_scope=True)
def contains(scope: Scope, items: Value, wanted: Value) -> Value:
    if not isinstance(items, Items):
        raise wrong_kind(items, "a list, a set or a tuple")
    if isinstance(wanted, str) and is_wholly_known(items):
        scope.budget.spend(summary_of(items).size // _STRINGS_PER_STEP)
        return wanted in items
    answers = set(_comparisons(items, wanted, scope.budget))
    return True if True in answers else Unknown(BOOL) if None in answers else False


@function("index", _SEARCHED, _IN_PART, returns=NUMBER, takes_scope=True)
def index(scope: Scope, items: Value, wanted: Value) -> Value:
    if not isinstance(items, (List, Tuple)):
        raise wrong_kind(items, "a list or a tuple")
    for position, is_same in enumerate(_comparisons(items, wanted, scope.budget)):
        if is_same is not False:
            return Count(position) if is_same else Unknown(NUMBER)
    raise Invalid("the value is not in the list")


def _comparisons(items: Items, wanted: Value, budget: Budget) -> Iterator[bool | None]:
    size = summary_of(wanted).size
    for item in items:
        budget.spend(size + summary_of(item).size)
        yield equal(item, wanted)


@function("alltrue", _CONDITIONS, returns=BOOL)
def alltrue(conditions: List) -> Value:
    """Terraform stops at the first unknown, even if a false one follows."""
    first = next((each for each in conditions if each is not True), True)
    return Unknown(BOOL) if isinstance(first, Unknown) else first is True


@function("anytrue", _CONDITIONS, returns=BOOL)
def anytrue(conditions: List) -> Value:
    if any(each is True for each in conditions):
        return True
    return False if is_wholly_known(conditions) else Unknown(BOOL)
