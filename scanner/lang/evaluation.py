"""Evaluate an expression's tree, as HCL does."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.hcl.parser.templates import normalized
from scanner.lang import access, choice, operators
from scanner.lang.calling import call
from scanner.lang.equality import equal
from scanner.lang.errors import Invalid
from scanner.lang.loops import (
    CHARACTERS_PER_NODE,
    SPLAT_ITEM,
    evaluate_for,
    evaluate_splat,
    required,
)
from scanner.lang.marks import marked, unmarked, unmarked_deep
from scanner.lang.numbers import Real, exact, parse_number, precision_of, rounded
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, BOOL, NUMBER, SEQUENCES, STRING
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    NULL,
    Items,
    Members,
    Null,
    Object,
    Partial,
    Step,
    Tuple,
    Unknown,
    Value,
    is_number,
    is_wholly_known,
    summary_of,
    type_of,
)

_STEPS_PER_FRACTION = 50
_LONGEST_PREFIX = 128


def evaluate(node: Node, scope: Scope) -> Value:
    """Raise `Invalid` for the first error, and `Exhausted` at a limit."""
    value = evaluate_leniently(node, scope)
    if scope.errors:
        raise scope.take_errors(0)[0]
    return value


def evaluate_leniently(node: Node, scope: Scope) -> Value:
    """Leave errors in `scope.errors`. Whatever failed is unknown in the result."""
    scope.budget.spend(1 + (node.end - node.start) // CHARACTERS_PER_NODE)
    return _value(node, scope)


def _value(node: Node, scope: Scope) -> Value:
    return _RULES[type(node)](node, scope)


def _literal(node: n.Literal, scope: Scope) -> Value:
    return NULL if node.value is None else node.value


def _numeral(node: n.Numeral, scope: Scope) -> Value:
    number = parse_number(node.text)
    assert number is not None
    return number


def _reference(node: n.Reference, scope: Scope) -> Value:
    value, taken = scope.bound.get(node.name), 0
    if value is None:
        try:
            value, taken = scope.environment.resolve(node, scope)
        except Invalid as error:
            return scope.fail(node, error.message)
    for step in node.steps[taken:]:
        if not isinstance(step, str):
            value = _take(node, access.index, value, step.value, scope)
        elif isinstance(value, Members) and step in value:
            value = value[step]
        else:
            value = _take(node, access.attribute, value, step, scope)
    return value


def _take(
    node: Node, take: Callable[[Value, Any], Value], source: Value, key: Value, scope: Scope
) -> Value:
    try:
        value = take(source, key)
    except Invalid as error:
        unknowns = (each for each in (source, key) if isinstance(unmarked(each)[0], Unknown))
        return scope.fail(node, error.message, *unknowns)
    if isinstance(unmarked(source)[0], Partial) and isinstance(unmarked(value)[0], Items | Members):
        scope.is_guessing = True
    return value


def _attribute(node: n.Attribute, scope: Scope) -> Value:
    return _take(node, access.attribute, _value(node.source, scope), node.name, scope)


def _index(node: n.Index, scope: Scope) -> Value:
    return _take(node, access.index, _value(node.source, scope), _value(node.key, scope), scope)


def _tuple(node: n.TupleOf, scope: Scope) -> Value:
    return Tuple([_value(item, scope) for item in node.items])


def _object(node: n.ObjectOf, scope: Scope) -> Value:
    members, marks = Object(), 0
    unknown_keys: list[Value] = []
    for key_node, value_node in node.pairs:
        key = _value(key_node, scope)
        if type(key_node) is n.Reference:
            key = scope.fail(key_node, "a key with dots must be in quotes, or in parentheses")
        if not isinstance(key, str):
            key, key_marks = unmarked(required(key_node, key, STRING, "a key", scope))
            marks |= key_marks
        value = _value(value_node, scope)
        if isinstance(key, str):
            members[key] = value
        else:
            unknown_keys.append(key)
    return unknown_from("object", *unknown_keys) if unknown_keys else marked(members, marks)


def _template(node: n.Template, scope: Scope) -> Value:
    return _joined(node, [_value(part, scope) for part in node.parts], scope)


def _template_loop(node: n.TemplateLoop, scope: Scope) -> Value:
    parts, marks = unmarked(evaluate_for(node.loop, scope, _value))
    if not isinstance(parts, Items):
        return unknown_from("template", parts, type=STRING)
    return marked(_joined(node, parts, scope), marks)


def _joined(node: Node, parts: Iterable[Value], scope: Scope) -> Value:
    texts: list[str] = []
    given: list[Value] = []
    marks, is_known = 0, True
    for part in parts:
        if not isinstance(part, str):
            part, part_marks = unmarked(part)
            marks |= part_marks
            if not isinstance(part, Unknown):
                part = required(node, part, STRING, "a part of a template", scope)
        given.append(part)
        if is_known := is_known and isinstance(part, str):
            texts.append(str(part))
    scope.budget.spend_on_text(sum(map(len, texts)))
    text = normalized("".join(texts))
    if is_known:
        return marked(text, marks)
    return marked(Unknown(STRING, Step("template", tuple(given)), True, _sure_prefix(text)), marks)


def _sure_prefix(text: str) -> str:
    """What follows may join the last letter, as an accent does."""
    prefix = text[:_LONGEST_PREFIX] if text.isascii() else ""
    return prefix if prefix and unicodedata.category(prefix[-1])[0] == "P" else prefix[:-1]


def _unary(node: n.Unary, scope: Scope) -> Value:
    want = BOOL if node.operator == "!" else NUMBER
    what = f"the operand of {node.operator}"
    operand, marks = unmarked(required(node, _value(node.operand, scope), want, what, scope))
    if isinstance(operand, bool):
        return marked(not operand, marks)
    if is_number(operand):
        return marked(rounded(-exact(operand), precision_of(operand)), marks)
    return marked(unknown_from(node.operator, operand, type=want, not_null=True), marks)


def _binary(node: n.Binary, scope: Scope) -> Value:
    sign = node.operator
    if sign in ("&&", "||"):
        return _logical(node, scope)
    left, right = _value(node.left, scope), _value(node.right, scope)
    if sign in ("==", "!="):
        return _equality(sign, left, right, scope)
    what = f"an operand of {sign}"
    left, left_marks = unmarked(required(node.left, left, NUMBER, what, scope))
    right, right_marks = unmarked(required(node.right, right, NUMBER, what, scope))
    operate = operators.compare if sign in operators.COMPARISONS else operators.calculate
    try:
        result = operate(sign, left, right)
    except Invalid as error:
        return scope.fail(node, error.message, type=NUMBER)
    if Real in (type(left), type(right), type(result)):
        scope.budget.spend(_STEPS_PER_FRACTION)
    return marked(result, left_marks | right_marks)


def _equality(sign: str, left: Value, right: Value, scope: Scope) -> Value:
    (left, left_marks), (right, right_marks) = unmarked(left), unmarked(right)
    marks = left_marks | right_marks
    # A comparison with null looks at no item, so their marks and their size don't count.
    if not (isinstance(left, Null) or isinstance(right, Null)):
        scope.budget.spend(min(summary_of(left).size, summary_of(right).size))
        (left, left_marks), (right, right_marks) = unmarked_deep(left), unmarked_deep(right)
        marks |= left_marks | right_marks
    if (same := equal(left, right)) is None:
        return marked(unknown_from(sign, left, right, type=BOOL, not_null=True), marks)
    return marked(same == (sign == "=="), marks)


def _logical(node: n.Binary, scope: Scope) -> Value:
    """Either operand may decide the result, and the other's errors then don't count."""
    deciding = node.operator == "||"
    operands, errors, marks = [], [], 0
    for side in (node.left, node.right):
        before = len(scope.errors)
        given = _value(side, scope)
        errors.append(scope.take_errors(before))
        operand, own_marks = unmarked(required(side, given, BOOL, "a condition", scope))
        operands.append(operand)
        marks |= own_marks
    for operand, own_errors in zip(operands, errors, strict=True):
        if operand is deciding:
            scope.errors += own_errors
            return marked(deciding, marks)
    sides = zip(operands, errors, strict=True)
    if not any(isinstance(operand, Unknown) and not own_errors for operand, own_errors in sides):
        scope.errors += errors[0] + errors[1]
    if any(isinstance(operand, Unknown) for operand in operands):
        return marked(unknown_from(node.operator, *operands, type=BOOL, not_null=True), marks)
    return marked(not deciding, marks)


def _conditional(node: n.Conditional, scope: Scope) -> Value:
    before = len(scope.errors)
    given_true = _value(node.if_true, scope)
    true_errors = scope.take_errors(before)
    given_false = _value(node.if_false, scope)
    false_errors = scope.take_errors(before)
    (if_true, true_marks), (if_false, false_marks) = unmarked(given_true), unmarked(given_false)
    try:
        type = choice.result_type(given_true, given_false)
        given = required(node.condition, _value(node.condition, scope), BOOL, "a condition", scope)
        condition, marks = unmarked(given)
        if isinstance(condition, Unknown):
            result = choice.either(condition, if_true, if_false, type)
        else:
            scope.errors += true_errors if condition else false_errors
            arm = if_true if condition else if_false
            if type_of(if_true) != type_of(if_false):
                scope.budget.spend(summary_of(if_true).size + summary_of(if_false).size)
            result = choice.chosen(arm, type)
    except Invalid as error:
        return scope.fail(node, error.message)
    return marked(result, marks | true_marks | false_marks)


def _call(node: n.Call, scope: Scope) -> Value:
    if node.name in ("try", "can", "core::try", "core::can") and not node.expands_last:
        return _attempt(node, scope)
    before = len(scope.errors)
    arguments = [_value(argument, scope) for argument in node.arguments]
    if len(scope.errors) > before:
        return unknown_from(node.name, *arguments)
    environment = scope.environment
    try:
        if node.expands_last:
            last, marks = unmarked(arguments.pop())
            if isinstance(last, Unknown) and last.type.kind in ("any", *SEQUENCES):
                return unknown_from(node.name, *arguments, last)
            if not isinstance(last, Items):
                raise Invalid("the argument before ... must be a list, a tuple or a set")
            arguments += [marked(item, marks) for item in last]
        if function := environment.functions.get(node.name.removeprefix("core::")):
            return call(function, arguments, scope.budget, scope)
    except Invalid as error:
        return scope.fail(node, f"{node.name} fails: {error.message}", *arguments)
    try:
        return environment.call_missing(node.name, arguments)
    except Invalid as error:
        return scope.fail(node, error.message)


def _attempt(node: n.Call, scope: Scope) -> Value:
    """What is not wholly known may yet fail, so neither it nor the next attempt is the answer."""
    is_can = node.name.endswith("can")
    if is_can and len(node.arguments) != 1:
        return scope.fail(node, "can takes one argument")
    before = len(scope.errors)
    for argument in node.arguments:
        value = _value(argument, scope)
        if scope.take_errors(before):
            continue
        if not is_wholly_known(value):
            return unknown_from(node.name, value, type=BOOL if is_can else ANY)
        return True if is_can else value
    return False if is_can else scope.fail(node, "every argument of try fails")


_RULES: dict[type, Callable[[Any, Scope], Value]] = {
    n.Literal: _literal,
    n.Numeral: _numeral,
    n.Reference: _reference,
    n.Attribute: _attribute,
    n.Index: _index,
    n.Splat: lambda node, scope: evaluate_splat(node, scope, _value),
    n.SplatItem: lambda node, scope: scope.bound[SPLAT_ITEM],
    n.Group: lambda node, scope: _value(node.inner, scope),
    n.TupleOf: _tuple,
    n.ObjectOf: _object,
    n.Call: _call,
    n.Unary: _unary,
    n.Binary: _binary,
    n.Conditional: _conditional,
    n.For: lambda node, scope: evaluate_for(node, scope, _value),
    n.Template: _template,
    n.TemplateLoop: _template_loop,
}
