"""Functions that build a list or a tuple."""

import itertools
import sys

from scanner.lang.budget import Budget
from scanner.lang.calling import Parameter, function
from scanner.lang.collections import has_known_length, identity, list_of, shared_type, typed
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.functions.parameters import (
    ANY_LIST,
    CONTAINER,
    LISTS,
    checked_type,
    integer,
    wrong_kind,
)
from scanner.lang.marks import marked, unmarked
from scanner.lang.numbers import Number
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, NUMBER, SEQUENCES, STRING, Type, list_type, tuple_type
from scanner.lang.unification import unify
from scanner.lang.unknowns import has_unsure_type, unknown_from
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

_STRINGS = list_type(STRING)
_PART = CONTAINER._replace(unknown=True)
_LIST_IN_PART = Parameter(ANY_LIST, partly_unknown=True)


@function("concat", _PART, rest=_PART, takes_scope=True)
def concat(scope: Scope, *given: Value) -> Value:
    common = _common_list_type(given)
    parts: list[Items] = []
    marks = 0
    for argument in given:
        part, own_marks = unmarked(argument)
        if not isinstance(part, (List, Tuple)):
            return Unknown(common or _joined_tuple_type(scope.budget, given))
        parts.append(part)
        marks |= own_marks
    scope.budget.spend(sum(map(len, parts)) // 2)
    joined = Tuple(itertools.chain(*parts))
    if common is None:
        return marked(joined, marks)
    if all(part.type == common for part in parts):
        return marked(list_of(joined, common.element), marks)
    scope.budget.spend(summary_of(joined).size)
    items = [convert(item, common.element) for item in joined]
    element = shared_type(items) if items else common.element
    return marked(list_of([typed(item, element) for item in items], element), marks)


def _common_list_type(given: tuple[Value, ...]) -> Type | None:
    if any(isinstance(each, Tuple) or type_of(each).kind != "list" for each in given):
        return None
    return unify(map(type_of, given))


def _joined_tuple_type(budget: Budget, given: tuple[Value, ...]) -> Type:
    parts: list[Type] = []
    for sequence, _ in map(unmarked, given):
        type = checked_type(sequence, LISTS)
        if type.kind == "list" and not isinstance(sequence, List):
            return ANY
        budget.spend(len(sequence if isinstance(sequence, List) else type.parts))
        parts += type.parts * (len(sequence) if isinstance(sequence, List) else 1)
    return tuple_type(parts)


@function("flatten", CONTAINER, takes_scope=True)
def flatten(scope: Scope, given: Value) -> Value:
    nested, _ = unmarked(given)
    if isinstance(nested, Members) and not is_wholly_known(nested):
        return Unknown(ANY)  # Terraform finds fault with it only once it is known.
    if not isinstance(nested, Items):
        raise wrong_kind(nested, "a list, a set or a tuple")
    leaves = Tuple()
    open_ended: list[Value] = []
    marks = _gather([given], leaves, open_ended, scope.budget)
    if not open_ended:
        return marked(leaves, marks)
    result = unknown_from("flatten", *open_ended, leaves)
    # Terraform takes a marked unknown of no type for a leaf, so its result has a type.
    if marks and any(type_of(each) == ANY and not has_unsure_type(each) for each in open_ended):
        scope.doubts.append(result)
    return marked(result, marks)


def _gather(items: list[Value], leaves: Tuple, open_ended: list[Value], budget: Budget) -> int:
    """Give the marks of the lists. `open_ended` gets whatever may hold any number of leaves."""
    budget.spend(1 + len(items))
    marks = 0
    for item in items:
        plain, own_marks = unmarked(item)
        if isinstance(plain, Items) and has_known_length(plain):
            marks |= own_marks | _gather(plain, leaves, open_ended, budget)
        elif isinstance(plain, Items) or _may_be_sequence(plain):
            marks |= own_marks
            open_ended.append(plain)
        else:
            leaves.append(item)
    return marks


def _may_be_sequence(value: Value) -> bool:
    is_open = isinstance(value, Unknown) and not isinstance(value, Partial)
    return is_open and type_of(value).kind in ("any", *SEQUENCES)


@function("compact", _STRINGS, returns=_STRINGS)
def compact(texts: List) -> List:
    return list_of([text for text in texts if isinstance(text, str) and text], STRING)


@function("distinct", ANY_LIST, returns=type_of)
def distinct(items: List) -> List:
    firsts: dict[object, Value] = {}
    for item in items:
        firsts.setdefault(identity(item), item)
    return list_of(firsts.values(), items.type.element)


@function("sort", Parameter(_STRINGS, unknown=True), returns=_STRINGS)
def sort(texts: List | Unknown) -> Value:
    if isinstance(texts, Unknown):
        return Unknown(_STRINGS, low=texts.low, high=texts.high)
    if not is_wholly_known(texts):
        return list_of([unknown_from("sort", texts, type=STRING) for _ in texts], STRING)
    if any(isinstance(text, Null) for text in texts):
        raise Invalid("a null can't be sorted")
    return list_of(sorted(texts, key=str), STRING)


def _reversed_type(items: Value) -> Type:
    type = checked_type(items, SEQUENCES)
    return tuple_type(type.parts[::-1]) if type.kind == "tuple" else list_type(type.element)


@function("reverse", CONTAINER, returns=_reversed_type)
def reverse(given: Value) -> Value:
    items, marks = unmarked(given)
    if not isinstance(items, Items) or not has_known_length(items):
        return marked(Unknown(_reversed_type(items)), marks)
    return marked(_like(items, items[::-1]), marks)


def _like(original: Items, items: list[Value]) -> Items:
    return (
        Tuple(items) if isinstance(original, Tuple) else list_of(items, type_of(original).element)
    )


def _sliced_type(items: Value, start: Value, end: Value) -> Type:
    type = checked_type(items, LISTS)
    plain, _ = unmarked(items)
    length = len(type.parts) if type.kind == "tuple" else sys.maxsize
    length = len(plain) if isinstance(plain, Items) else length
    # A bound that is known must be in range, whatever the other turns out to be.
    span = _span(start if is_number(start) else 0, end if is_number(end) else length, length)
    if type.kind == "list":
        return type
    return tuple_type(type.parts[span]) if is_number(start) and is_number(end) else ANY


@function("slice", CONTAINER, NUMBER, NUMBER, returns=_sliced_type)
def slice_(given: Value, start: Number, end: Number) -> Value:
    items, marks = unmarked(given)
    if not isinstance(items, (List, Tuple)):
        raise wrong_kind(items, "a list or a tuple")
    return marked(_like(items, items[_span(start, end, len(items))]), marks)


def _span(start: Number, end: Number, length: int) -> slice:
    first, last = integer(start, "the start"), integer(end, "the end")
    if first < 0 or last > length:
        raise Invalid("the start and the end must be within the list")
    if first > last:
        raise Invalid("the start must not be after the end")
    return slice(first, last)


@function(
    "chunklist",
    _LIST_IN_PART._replace(marked=True),
    Parameter(NUMBER, marked=True),
    returns=lambda items, _: list_type(type_of(items)),
    takes_scope=True,
)
def chunklist(scope: Scope, given: Value, given_size: Value) -> Value:
    (items, marks), (number, size_marks) = unmarked(given), unmarked(given_size)
    assert isinstance(items, List) and is_number(number)
    if (size := integer(number, "the size")) < 0:
        raise Invalid("the size must not be negative")
    starts = range(0, len(items), size := size or len(items) or 1)
    scope.budget.spend(4 * len(starts))
    chunks = [_like(items, items[start : start + size]) for start in starts]
    return marked(list_of(chunks, items.type), marks | size_marks)


def _key_type(keys: Value, wanted: Value) -> Type:
    common = unify([type_of(keys), type_of(wanted)])
    if common is None:
        raise Invalid("the keys and the keys to look for must have the same type")
    return common


def _matched_type(items: Value, keys: Value, wanted: Value) -> Type:
    _key_type(keys, wanted)
    return type_of(items)


@function("matchkeys", *[_LIST_IN_PART] * 3, returns=_matched_type)
def matchkeys(items: List, keys: List, wanted: List) -> Value:
    common = _key_type(keys, wanted)
    if len(items) != len(keys):
        raise Invalid("there must be as many keys as values")
    if not wanted:
        return _like(items, [])
    if not all(map(is_wholly_known, (items, keys, wanted))):
        return Unknown(items.type)
    found = {identity(convert(key, common.element)) for key in wanted}
    pairs = zip(items, keys, strict=True)
    return _like(
        items, [item for item, key in pairs if identity(convert(key, common.element)) in found]
    )
