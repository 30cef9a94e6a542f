"""Functions that combine sets."""

import itertools
import math

from scanner.lang.calling import Parameter, function
from scanner.lang.collections import has_known_length, identity, list_of, set_of
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.functions.parameters import checked_type
from scanner.lang.marks import marked, unmarked, unmarked_deep
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, SEQUENCES, Type, list_type, set_type, tuple_type
from scanner.lang.unification import unify
from scanner.lang.values import Items, Partial, Set, Tuple, Unknown, Value, summary_of, type_of

_SET = Parameter(set_type(ANY))
_SET_IN_PART = _SET._replace(partly_unknown=True)
_FACTOR = Parameter(ANY, unknown=True, marked=True)


def _common_type(*sets: Value) -> Type:
    """An empty set of no type, as `[]` gives, has no say."""
    elements = [type_of(each).element for each in sets if each != [] or type_of(each) != _SET.type]
    element = unify(elements) if elements else ANY
    if element is None:
        raise Invalid("the elements of all the sets must have the same type")
    return set_type(element)


def _alike(sets: tuple[Set, ...]) -> tuple[list[list[Value]], Type]:
    """Give the items of each set in one type, and that type."""
    element = _common_type(*sets).element
    return [[convert(item, element) for item in each] for each in sets], element


@function("setunion", _SET_IN_PART, rest=_SET_IN_PART, returns=_common_type)
def setunion(*sets: Set) -> Value:
    groups, element = _alike(sets)
    if element == ANY and any(type_of(item) != ANY for group in groups for item in group):
        return Unknown(_SET.type)
    return set_of(itertools.chain(*groups), element)


@function("setintersection", _SET, rest=_SET, returns=_common_type)
def setintersection(*sets: Set) -> Set:
    groups, element = _alike(sets)
    shared = set.intersection(*(set(map(identity, group)) for group in groups))
    return set_of([item for item in groups[0] if identity(item) in shared], element)


@function("setsubtract", _SET, _SET, returns=_common_type)
def setsubtract(*sets: Set) -> Set:
    (items, others), element = _alike(sets)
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
    scope.budget.spend(_product_size(factors))
    columns = [
        [item if isinstance(item, Partial) else convert(item, type) for item in factor]
        for factor, type in zip(factors, row.parts, strict=True)
    ]
    rows = list_of(map(Tuple, itertools.product(*columns)), row)
    if not is_set:
        return marked(rows, marks)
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
    count = math.prod(map(len, factors))
    return count + sum(summary_of(factor).size * (count // len(factor)) for factor in factors)
