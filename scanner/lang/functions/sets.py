"""Functions that combine sets."""

import itertools

from scanner.lang.budget import STEPS_FOR_ALL, Budget
from scanner.lang.calling import Parameter, function
from scanner.lang.collections import has_known_length, identity, list_of, set_of
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.functions.parameters import checked_type
from scanner.lang.marks import marked, unmarked, unmarked_deep
from scanner.lang.scope import Scope
from scanner.lang.types import (
    ANY,
    SEQUENCES,
    STRING,
    Type,
    has_any,
    list_type,
    set_type,
    tuple_type,
)
from scanner.lang.unification import unify
from scanner.lang.values import (
    Items,
    Set,
    Tuple,
    Unknown,
    Value,
    is_wholly_known,
    summary_of,
    type_of,
)

_SET = Parameter(set_type(ANY))
_SET_IN_PART = _SET._replace(partly_unknown=True)
_STEPS_TO_ORDER = 3
_FACTOR = Parameter(ANY, unknown=True, marked=True)


def _common_type(*sets: Value) -> Type:
    """An empty set of no type, as `[]` gives, has no say."""
    elements = [type_of(each).element for each in sets if each != [] or type_of(each) != _SET.type]
    element = unify(elements) if elements else ANY
    if element is None:
        raise Invalid("the elements of all the sets must have the same type")
    return set_type(element)


def _alike(sets: tuple[Set, ...], budget: Budget) -> tuple[list[Set], Type]:
    """Give the sets in one type, and the type of their elements."""
    type = _common_type(*sets)
    _charge_for_order(sum(summary_of(each).size for each in sets), type.element, budget)
    converted = [convert(each, type) for each in sets]
    alike = [each for each in converted if isinstance(each, Set)]
    if len({each.type for each in alike}) > 1:
        raise Invalid("the elements of all the sets must have the same type")
    return alike, alike[0].type.element


def _charge_for_order(size: int, element: Type, budget: Budget) -> None:
    """A set of anything but strings is slow to sort."""
    if element != STRING:
        budget.spend(_STEPS_TO_ORDER * size)


@function("setunion", _SET_IN_PART, rest=_SET_IN_PART, returns=_common_type, takes_scope=True)
def setunion(scope: Scope, *sets: Set) -> Value:
    type = _common_type(*sets)
    if has_any(type) and not all(map(is_wholly_known, sets)):
        # The types of the items may yet differ, and some would then be converted.
        return Unknown(type, low=1)
    alike, element = _alike(sets, scope.budget)
    return set_of(itertools.chain(*alike), element)


@function("setintersection", _SET, rest=_SET, returns=_common_type, takes_scope=True)
def setintersection(scope: Scope, *sets: Set) -> Set:
    alike, element = _alike(sets, scope.budget)
    shared = set.intersection(*(set(map(identity, each)) for each in alike))
    return set_of([item for item in alike[0] if identity(item) in shared], element)


@function("setsubtract", _SET, _SET, returns=_common_type, takes_scope=True)
def setsubtract(scope: Scope, *sets: Set) -> Set:
    (items, others), element = _alike(sets, scope.budget)
    unwanted = set(map(identity, others))
    return set_of([item for item in items if identity(item) not in unwanted], element)


@function("setproduct", _FACTOR, _FACTOR, rest=_FACTOR, takes_scope=True)
def setproduct(scope: Scope, *given: Value) -> Value:
    row = tuple_type(map(_element_type, given))
    is_set = any(type_of(each).kind == "set" for each in given)
    factors: list[Items] = []
    marks = 0
    for factor, own_marks in map(unmarked, given):
        marks |= own_marks
        if isinstance(factor, Items) and has_known_length(factor):
            factors.append(factor)
    if len(factors) < len(given):
        return marked(Unknown(set_type(row) if is_set else list_type(row)), marks)
    scope.budget.spend(size := _product_size(factors))
    columns = [
        Tuple([convert(item, type) for item in factor] if size else [])
        for factor, type in zip(factors, row.parts, strict=True)
    ]
    if any(len(set(map(type_of, column))) > 1 for column in columns):
        if all(map(is_wholly_known, columns)):
            raise Invalid("all the elements of an argument must have the same type")
        return marked(Unknown(set_type(row) if is_set else list_type(row)), marks)
    rows = list_of(map(Tuple, itertools.product(*columns)), row)
    if not is_set:
        return marked(rows, marks)
    _charge_for_order(size, row, scope.budget)
    plain, inner_marks = unmarked_deep(rows)
    assert isinstance(plain, Items)
    return marked(set_of(plain, row), marks | inner_marks)


def _element_type(factor: Value) -> Type:
    parts = checked_type(factor, SEQUENCES).parts
    element = unify(parts) if parts else ANY
    if element is None:
        raise Invalid("all the elements of an argument must have the same type")
    return element


def _product_size(factors: list[Items]) -> int:
    """Each item is in as many rows as the other factors make."""
    if not all(factors):
        return 0
    count = 1
    for factor in factors:
        count = min(count * len(factor), STEPS_FOR_ALL)
    return count + sum(summary_of(factor).size * (count // len(factor)) for factor in factors)
