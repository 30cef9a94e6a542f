"""Evaluate an expression's tree, as HCL does."""

from collections.abc import Callable, Sequence
from typing import Any

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.lang import access, choice
from scanner.lang.budget import Budget
from scanner.lang.calling import call
from scanner.lang.errors import Invalid
from scanner.lang.loops import (
    CHARACTERS_PER_NODE,
    SPLAT_ITEM,
    evaluate_for,
    evaluate_splat,
    required,
)
from scanner.lang.marks import marked, unmarked
from scanner.lang.numbers import parse_number
from scanner.lang.operations import evaluate_binary, evaluate_unary
from scanner.lang.scope import Scope
from scanner.lang.templates import evaluate_template, evaluate_template_loop, is_broken_text
from scanner.lang.types import ANY, BOOL, SEQUENCES, STRING
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    NULL,
    Cause,
    Items,
    Marked,
    Members,
    Object,
    Partial,
    Tuple,
    Unknown,
    Value,
    type_of,
)


def evaluate(node: Node, scope: Scope) -> Value:
    """Raise `Invalid` for the first error, and `Exhausted` at a limit."""
    value = evaluate_leniently(node, scope)
    if scope.errors:
        raise scope.take_errors(0)[0]
    return value


def evaluate_leniently(node: Node, scope: Scope) -> Value:
    """Leave errors in `scope.errors`. Whatever failed is unknown in the result."""
    scope.budget.spend(1 + (node.end - node.start) // CHARACTERS_PER_NODE)
    before = len(scope.doubts)
    value = _RULES[type(node)](node, scope)
    if len(scope.doubts) > before and unmarked(value)[0] is not scope.doubts[before]:
        return unknown_from("doubt", scope.doubts[before], value)
    return value


def evaluate_literal(node: n.Literal, budget: Budget) -> Value:
    """Give what `evaluate` would, for the same number of steps."""
    budget.spend(1 + (node.end - node.start) // CHARACTERS_PER_NODE)
    return NULL if node.value is None else node.value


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
    if taken == len(node.steps):
        return value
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
    if isinstance(unmarked(source)[0], Partial) and isinstance(
        unmarked(value)[0], (Items, Members)
    ):
        scope.is_guessing = True
    return value


def _attribute(node: n.Attribute, scope: Scope) -> Value:
    return _take(node, access.attribute, _value(node.source, scope), node.name, scope)


def _index(node: n.Index, scope: Scope) -> Value:
    source, key = _value(node.source, scope), _value(node.key, scope)
    if is_broken_text(text := unmarked(key)[0]):  # Its type still counts in a conditional.
        found, marks = unmarked(_take(node, access.index, source, text.prefix, scope))
        return marked(unknown_from("index", source, key, type=type_of(found)), marks)
    return _take(node, access.index, source, key, scope)


def _tuple(node: n.TupleOf, scope: Scope) -> Value:
    return Tuple([_value(item, scope) for item in node.items])


def _object(node: n.ObjectOf, scope: Scope) -> Value:
    members, marks = Object(), 0
    unknown_keys: list[Value] = []
    for key_node, value_node in node.pairs:
        if type(key_node) is n.Literal and type(key_node.value) is str:
            members[key_node.value] = _value(value_node, scope)
            continue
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
            unknown_keys += key, value
    if unknown_keys:
        return unknown_from("object", *unknown_keys, members)
    return marked(members, marks)


def _for(node: n.For, scope: Scope) -> Value:
    return scope.environment.trace(node, scope, evaluate_for(node, scope, _value))


def _template_loop(node: n.TemplateLoop, scope: Scope) -> Value:
    return scope.environment.trace(node, scope, evaluate_template_loop(node, scope, _value))


def _call(node: n.Call, scope: Scope) -> Value:
    if node.name in ("try", "can", "core::try", "core::can"):
        return _attempt(node, scope)
    environment = scope.environment
    function = environment.functions.get(node.name.removeprefix("core::"))
    if function and function.takes_call:
        return _noting_doubt(function.body(scope, node), scope)
    before = len(scope.errors)
    arguments = [_value(argument, scope) for argument in node.arguments]
    if len(scope.errors) > before:
        return unknown_from(node.name, *arguments)
    try:
        if node.expands_last:
            if isinstance(expanded := _expanded(arguments[-1]), Unknown):
                return unknown_from(node.name, *arguments)
            arguments[-1:] = expanded
        if function:
            result = call(function, arguments, scope.budget, scope)
            environment.note_call(function.name, arguments, result)
            return _noting_doubt(result, scope)
    except Invalid as error:
        return scope.fail(node, f"{node.name} fails: {error.message}", *arguments)
    try:
        return environment.call_missing(node.name, arguments)
    except Invalid as error:
        return scope.fail(node, error.message)


def _noting_doubt(result: Value, scope: Scope) -> Value:
    plain = result.value if isinstance(result, Marked) else result
    if isinstance(plain, Unknown) and isinstance(plain.origin, Cause) and plain.origin.may_fail:
        scope.doubts.append(plain)
    return result


def _expanded(last: Value) -> list[Value] | Unknown:
    """Give the arguments that a `...` stands for."""
    last, marks = unmarked(last)
    if isinstance(last, Unknown) and last.type.kind in ("any", *SEQUENCES):
        return last
    if not isinstance(last, Items):
        raise Invalid("the argument before ... must be a list, a tuple or a set")
    return [marked(item, marks) for item in last]


def _attempt(node: n.Call, scope: Scope) -> Value:
    """What is not wholly known may yet fail, so neither it nor the next attempt is the answer."""
    is_can, before = node.name.endswith("can"), len(scope.errors)
    attempts: Sequence[Node | Value] = node.arguments
    if node.expands_last:
        last = _value(node.arguments[-1], scope)
        try:
            expanded = _expanded(last)
        except Invalid as error:
            return scope.fail(node, error.message, last)
        if isinstance(expanded, Unknown) or len(scope.errors) > before:
            return unknown_from(node.name, last)
        attempts = [*node.arguments[:-1], *expanded]
    if is_can and len(attempts) != 1:
        return scope.fail(node, "can takes one argument")
    for attempt in attempts:
        value = _value(attempt, scope) if isinstance(attempt, Node) else attempt
        if scope.take_errors(before):
            continue
        if not scope.environment.is_sure(attempt, value):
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
    n.Call: lambda node, scope: scope.environment.trace(node, scope, _call(node, scope)),
    n.Unary: lambda node, scope: evaluate_unary(node, scope, _value),
    n.Binary: lambda node, scope: evaluate_binary(node, scope, _value),
    n.Conditional: lambda node, scope: choice.evaluate_conditional(node, scope, _value),
    n.For: _for,
    n.Template: lambda node, scope: evaluate_template(node, scope, _value),
    n.TemplateLoop: _template_loop,
}
