"""The result of a conditional: one arm, in a type that both arms can take."""

from scanner.hcl.parser.nodes import Conditional
from scanner.lang.collections import has_known_length, list_of, shared_type
from scanner.lang.conversion import convert
from scanner.lang.equality import equal
from scanner.lang.errors import Invalid
from scanner.lang.loops import Evaluate, required
from scanner.lang.marks import marked, unmarked
from scanner.lang.numbers import Number, exact
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, BOOL, COLLECTIONS, NUMBER, Type, described
from scanner.lang.unification import unify
from scanner.lang.unknowns import bounded, has_unsure_type, is_not_null, unknown_from
from scanner.lang.values import (
    NULL,
    Items,
    Members,
    Null,
    Object,
    Tuple,
    Unknown,
    Value,
    is_number,
    summary_of,
    type_of,
)


def evaluate_conditional(node: Conditional, scope: Scope, evaluate: Evaluate) -> Value:
    before = len(scope.errors)
    given_true = evaluate(node.if_true, scope)
    true_errors = scope.take_errors(before)
    given_false = evaluate(node.if_false, scope)
    false_errors = scope.take_errors(before)
    (if_true, true_marks), (if_false, false_marks) = unmarked(given_true), unmarked(given_false)
    try:
        type = result_type(given_true, given_false)
    except Invalid as error:
        return scope.fail(node, error.message)
    condition, marks = unmarked(evaluate(node.condition, scope))
    marks |= true_marks | false_marks
    if not isinstance(condition, (bool, Unknown)):
        condition = required(node.condition, condition, BOOL, "a condition", scope)
    if isinstance(condition, Unknown):
        result = either(condition, if_true, if_false, type)
        scope.budget.spend(len(result) if isinstance(result, Items) else 0)
        return marked(result, marks)
    scope.errors += true_errors if condition else false_errors
    arm, other = (if_true, if_false) if condition else (if_false, if_true)
    if type_of(arm) != type_of(other):
        scope.budget.spend(summary_of(arm).size + summary_of(other).size)
    try:
        return marked(chosen(arm, type_of(other), type), marks)
    except Invalid as error:
        message = f"in the result of a conditional, {error.message}"
        return marked(scope.fail(node, message, type=type), marks)


def result_type(if_true: Value, if_false: Value) -> Type:
    true_type, false_type = type_of(if_true), type_of(if_false)
    if true_type == false_type or (isinstance(if_false, Null) and if_false == NULL):
        return true_type
    if isinstance(if_true, Null) and if_true == NULL:
        return false_type
    if ANY in (true_type, false_type):
        return ANY
    if unified := unify([true_type, false_type]):
        return unified
    if has_unsure_type(if_true, if_false):
        return ANY
    first, second = described(true_type), described(false_type)
    which = f"{first} and {second}" if first != second else f"{true_type.kind}s of different shapes"
    raise Invalid(f"the two results of a conditional must have one type, but are {which}")


def chosen(arm: Value, other: Type, type: Type) -> Value:
    if type_of(arm) == type:
        return arm
    # Beside a list or a map of no element type, Terraform makes no effort to unify the items.
    is_beside_untyped = other == type and type.kind in ("list", "map") and type.element == ANY
    if is_beside_untyped and isinstance(arm, (Tuple, Object)) and not has_unsure_type(arm):
        shared_type(arm.values() if isinstance(arm, Object) else arm)
    return convert(arm, type)


def either(condition: Unknown, if_true: Value, if_false: Value, type: Type) -> Value:
    """Give what is known of the result when the condition is not."""
    if isinstance(if_true, Null) and isinstance(if_false, Null):
        return Null(type)
    not_null = is_not_null(if_true) and is_not_null(if_false) and type != ANY
    result = unknown_from("?", condition, if_true, if_false, type=type, not_null=not_null)
    is_measured = type == NUMBER or type.kind in COLLECTIONS
    if not (is_measured and type_of(if_true) == type_of(if_false)):
        return result
    if type == NUMBER and is_number(if_true) and equal(if_true, if_false):
        return if_true
    (low, high), (other_low, other_high) = _range(if_true), _range(if_false)
    low = None if low is None or other_low is None else min(low, other_low, key=exact)
    high = None if high is None or other_high is None else max(high, other_high, key=exact)
    if not_null and low == high and (high == 0 or type.kind == "list") and type != NUMBER:
        return _of_length(result, high)
    return bounded(result, low, high)


def _of_length(collection: Unknown, length: Number | None) -> Value:
    """A list of known length is a known list of unknowns, and an empty collection is known."""
    if not isinstance(length, int):
        return collection
    if not length:
        return convert(Object() if collection.type.kind == "map" else Tuple(), collection.type)
    element = collection.type.element
    items = (unknown_from("index", collection, place, type=element) for place in range(length))
    return list_of(items, element)


def _range(value: Value) -> tuple[Number | None, Number | None]:
    if isinstance(value, Unknown):
        return value.low, value.high
    if isinstance(value, (Items, Members)):
        return len(value) if has_known_length(value) else 1, len(value)
    return (value, value) if is_number(value) else (None, None)
