"""Evaluate operators: check and convert their operands, and carry their marks."""

from scanner.hcl.parser import nodes as n
from scanner.lang import operators
from scanner.lang.equality import equal
from scanner.lang.errors import Invalid
from scanner.lang.loops import (
    Evaluate,
    required,
)
from scanner.lang.marks import marked, unmarked, unmarked_deep
from scanner.lang.numbers import Real
from scanner.lang.scope import Scope
from scanner.lang.templates import is_broken_text
from scanner.lang.types import BOOL, NUMBER
from scanner.lang.unification import can_convert
from scanner.lang.unknowns import causes_of, unknown_from
from scanner.lang.values import (
    Null,
    Unknown,
    Value,
    summary_of,
)

_STEPS_PER_FRACTION = 50


def evaluate_unary(node: n.Unary, scope: Scope, evaluate: Evaluate) -> Value:
    want = BOOL if node.operator == "!" else NUMBER
    what = f"the operand of {node.operator}"
    before = len(scope.errors)
    operand, marks = unmarked(required(node, evaluate(node.operand, scope), want, what, scope))
    if len(scope.errors) > before:
        return unknown_from(node.operator, operand, type=want)
    if isinstance(operand, bool):
        return marked(not operand, marks)
    if want is NUMBER:
        return marked(operators.negative(operand), marks)
    return marked(unknown_from("!", operand, type=BOOL, not_null=True), marks)


def evaluate_binary(node: n.Binary, scope: Scope, evaluate: Evaluate) -> Value:
    sign = node.operator
    if sign in ("&&", "||"):
        return _logical(node, scope, evaluate)
    before = len(scope.errors)
    left, right = evaluate(node.left, scope), evaluate(node.right, scope)
    is_equality = sign in ("==", "!=")
    if not is_equality:
        left = required(node.left, left, NUMBER, f"an operand of {sign}", scope)
        right = required(node.right, right, NUMBER, f"an operand of {sign}", scope)
    if len(scope.errors) > before:  # What is known in spite of an error must decide no && or ||.
        failed = unknown_from(sign, left, right, type=NUMBER if sign in "+-*/%" else BOOL)
        return marked(failed, unmarked(left)[1] | unmarked(right)[1])
    if is_equality:
        return _equality(sign, left, right, scope)
    (left, left_marks), (right, right_marks) = unmarked(left), unmarked(right)
    operate = operators.compare if sign in operators.COMPARISONS else operators.calculate
    try:
        result = operate(sign, left, right)
    except Invalid as error:
        return scope.fail(node, error.message, type=NUMBER)
    if Real in (type(left), type(right), type(result)):
        scope.budget.spend(_STEPS_PER_FRACTION)
    return marked(result, left_marks | right_marks)


def _equality(sign: str, left: Value, right: Value, scope: Scope) -> Value:
    left_summary, right_summary = summary_of(left), summary_of(right)
    marks = left_summary.marks | right_summary.marks
    left, right = unmarked(left)[0], unmarked(right)[0]
    # A comparison with null looks at no item, so their size doesn't count.
    if not (isinstance(left, Null) or isinstance(right, Null)):
        scope.budget.spend(min(left_summary.size, right_summary.size))
        left, right = unmarked_deep(left)[0], unmarked_deep(right)[0]
    if (same := equal(left, right)) is None:
        return marked(unknown_from(sign, left, right, type=BOOL, not_null=True), marks)
    return marked(same == (sign == "=="), marks)


def _logical(node: n.Binary, scope: Scope, evaluate: Evaluate) -> Value:
    """Either operand may decide the result, and the other's errors then don't count."""
    deciding, before = node.operator == "||", len(scope.errors)
    operands, errors, marks = [], [], 0
    for side in (node.left, node.right):
        start = len(scope.errors)
        operand, own_marks = unmarked(evaluate(side, scope))
        errors.append(scope.take_errors(start))
        operand = operand.prefix if is_broken_text(operand) else operand
        is_null = isinstance(operand, Null) and can_convert(operand.type, BOOL)
        if not (is_null or isinstance(operand, bool)):
            operand = required(side, operand, BOOL, "a condition", scope)
        operands.append(operand)
        marks |= own_marks
    if len(scope.errors) > before:
        return unknown_from(node.operator, *operands, type=BOOL)
    sides = list(zip(operands, errors, strict=True))
    for operand, own_errors in sides:
        # A null decides && as false does.
        if operand is deciding or (isinstance(operand, Null) and not deciding):
            scope.errors += own_errors
            return marked(deciding, marks)
    if not _may_yet_decide(sides):
        scope.errors += errors[0] + errors[1]
    if any(isinstance(operand, Unknown) for operand in operands):
        is_sound = len(scope.errors) == before
        return marked(unknown_from(node.operator, *operands, type=BOOL, not_null=is_sound), marks)
    if any(isinstance(operand, Null) for operand in operands):
        return scope.fail(node, "a condition must not be null", type=BOOL)
    return marked(not deciding, marks)


def _may_yet_decide(sides: list[tuple[Value, list[Invalid]]]) -> bool:
    """Terraform may know what we don't, but not what an apply gives, or a `for`'s trial item."""
    (left, left_errors), (right, right_errors) = sides
    if isinstance(left, Unknown) and not left_errors:
        return True
    if isinstance(right, Unknown) and not right_errors:
        return any(cause.kind != "apply" for cause in causes_of(right))
    return False
