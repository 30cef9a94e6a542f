"""Evaluate `for` expressions and splats."""

from collections.abc import Callable

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.lang.collections import entries, list_of, shared_type, typed
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.marks import marked, unmarked
from scanner.lang.scope import Scope
from scanner.lang.types import (
    ANY,
    BOOL,
    PRIMITIVES,
    SEQUENCES,
    STRING,
    Type,
    described,
    list_type,
    tuple_type,
)
from scanner.lang.unknowns import bounded, is_not_null, unknown_from
from scanner.lang.values import (
    Items,
    Members,
    Null,
    Object,
    Partial,
    Tuple,
    Unknown,
    Value,
    type_of,
)

# Loops and other expressions hold each other, so the caller passes its half in.
Evaluate = Callable[[Node, Scope], Value]

CHARACTERS_PER_NODE = 6
"""The length of an expression's text tells what it costs, so no node needs counting."""
SPLAT_ITEM = "*"
"""The name that a splat binds. No code can write it."""
_SOME_ITEM = Unknown(ANY)


def required(node: Node, value: Value, want: Type, what: str, scope: Scope) -> Value:
    """Convert a value that must not be null. `what` names its place, as in `a condition`."""
    try:
        converted = convert(value, want)
    except Invalid as error:
        return scope.fail(node, f"as {what}, {error.message}", value, type=want)
    if isinstance(unmarked(converted)[0], Null):
        return scope.fail(node, f"{what} must not be null", type=want)
    return converted


def evaluate_for(node: n.For, scope: Scope, evaluate: Evaluate) -> Value:
    collection, marks = unmarked(evaluate(node.collection, scope))
    if isinstance(collection, Null):
        return scope.fail(node.collection, "a for can't go through null")
    if not isinstance(collection, (Items, Members)):
        type = type_of(collection)
        if type.kind in PRIMITIVES:
            message = f"a for can't go through {described(type)}"
            return scope.fail(node.collection, message, collection)
        tried = None if type == ANY else _try_condition(node, scope, evaluate)
        marks = 0 if tried is None else marks | unmarked(tried)[1]
        return marked(unknown_from("for", collection), marks)
    body_length = node.end - node.start - (node.collection.end - node.collection.start)
    scope.budget.spend(len(collection) * (1 + body_length // CHARACTERS_PER_NODE))
    loop, outside, failures = _Loop(node, scope, evaluate), scope.bound, scope.failures
    scope.bound = bound = dict(outside)
    try:
        for bound[node.key_name], bound[node.value_name] in entries(collection):
            loop.turn()
    finally:
        scope.bound = outside
    # If no item made anything fail, an unknown one would not either.
    is_tried = bool(collection) and scope.failures == failures
    if not is_tried and _try_condition(node, scope, evaluate) is None:
        return unknown_from("for", collection)
    return marked(loop.result(), marks | loop.marks)


def _try_condition(node: n.For, scope: Scope, evaluate: Evaluate) -> "Value | None":
    """Terraform tries the `if` on an unknown item, so it can fail though no real item does.

    Give the result, or None if it fails.
    """
    if node.condition is None:
        return True
    before, outside = len(scope.errors), scope.bound
    scope.bound = outside | {node.key_name: _SOME_ITEM, node.value_name: _SOME_ITEM}
    try:
        given = evaluate(node.condition, scope)
        result = required(node.condition, given, BOOL, "a condition", scope)
    finally:
        scope.bound = outside
    return result if len(scope.errors) == before else None


class _Loop:
    def __init__(self, node: n.For, scope: Scope, evaluate: Evaluate) -> None:
        self._node, self._scope, self._evaluate = node, scope, evaluate
        self._items = Tuple()
        self._groups: dict[str, Tuple] = {}
        self._undecided: list[Value] = []
        """The conditions and keys that are unknown."""
        self.marks = 0

    def turn(self) -> None:
        node, scope = self._node, self._scope
        if node.condition and not self._decide(node.condition, BOOL, "a condition"):
            return
        if node.key is None:
            self._items.append(self._evaluate(node.value, scope))
        elif isinstance(key := self._decide(node.key, STRING, "a key"), str):
            group = self._groups.setdefault(key, Tuple())
            group.append(self._evaluate(node.value, scope))
            if len(group) == 2 and not node.groups:
                scope.fail(node.key, "two items of this for have the same key")

    def _decide(self, node: Node, want: Type, what: str) -> "Value | None":
        """Give a condition or a key, or None if it is unknown."""
        value = self._evaluate(node, self._scope)
        if type(value) is (bool if want is BOOL else str):
            return value
        value, marks = unmarked(value)
        self.marks |= marks
        if not isinstance(value, Unknown):
            before = len(self._scope.errors)
            value = required(node, value, want, what, self._scope)
            if self._undecided:  # Terraform lets a wrong type pass once the result is unknown.
                self._scope.take_errors(before)
        if isinstance(value, Unknown):
            self._undecided.append(value)
            return None
        return value

    def result(self) -> Value:
        known: Value = self._items
        if self._node.key is not None:
            groups = self._node.groups
            known = Object({key: each if groups else each[0] for key, each in self._groups.items()})
        return unknown_from("for", *self._undecided) if self._undecided else known


def evaluate_splat(node: n.Splat, scope: Scope, evaluate: Evaluate) -> Value:
    before = len(scope.errors)
    source, marks = unmarked(evaluate(node.source, scope))
    if len(scope.errors) > before:
        return unknown_from("splat", source)
    type = type_of(source)
    if isinstance(source, Null):
        if type.kind in SEQUENCES:
            return scope.fail(node, f"a splat can't go through a null {type.kind}")
        return marked(Tuple(), marks)

    def each(item: Value) -> Value:
        scope.budget.spend(1 + (node.end - node.source.end) // CHARACTERS_PER_NODE)
        scope.bound[SPLAT_ITEM] = item
        return evaluate(node.each, scope)

    if not isinstance(source, (Items, Unknown)):
        source = Tuple([source])
        type = tuple_type([type])
    if isinstance(source, Items):
        result = _splat_items(node, source, scope, each)
        if (failed := len(scope.errors)) > before and isinstance(result, Items):
            # An item has failed, but the items' types still give the result's.
            result = _splat_unknown(unknown_from("splat", result, type=type), each)
            scope.take_errors(failed)
    elif isinstance(source, Unknown) and type.kind in SEQUENCES:
        result = _splat_unknown(source, each)
    elif isinstance(source, Partial) or (type != ANY and is_not_null(source)):
        result = Tuple([each(source)])
    else:
        result = unknown_from("splat", each(source))
    return marked(result, marks)


def _splat_items(node: Node, source: Items, scope: Scope, each: Callable[[Value], Value]) -> Value:
    items = Tuple([each(item) for item in source])
    if isinstance(source, Tuple):
        return items
    if not items:
        return list_of([], type_of(each(Unknown(type_of(source).element))))
    try:
        element = shared_type(items)
    except Invalid:
        return scope.fail(node, "the results of this splat differ in type", items)
    return list_of([typed(item, element) for item in items], element)


def _splat_unknown(source: Unknown, each: Callable[[Value], Value]) -> Value:
    items = [each(unknown_from("item", source, type=part)) for part in source.type.parts]
    types = [type_of(item) for item in items]
    if source.type.kind == "tuple":
        return unknown_from("splat", source, *items, type=tuple_type(types), not_null=True)
    result = unknown_from("splat", source, *items, type=list_type(types[0]), not_null=True)
    return bounded(result, source.low, source.high)
