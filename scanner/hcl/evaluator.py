"""Evaluate what a wanted value needs, and no more. Nothing is run, and nothing is guessed."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

from scanner.hcl.blocks import Block
from scanner.hcl.functions import FUNCTIONS, OPERATORS, Function
from scanner.hcl.nodes import Node
from scanner.hcl.terms import argument, plain_term
from scanner.hcl.trees import expression_tree
from scanner.hcl.values import (
    Exhausted,
    Invalid,
    Lazy,
    Result,
    Unresolved,
    as_bool,
    as_integer,
    as_list,
    as_string,
    as_visible,
    check_size,
    joined,
    known,
)

_T = TypeVar("_T")

_MAX_STEPS = 20_000
_STEPS_PER_VALUE = 300
_MAX_DEPTH = 120
_CHARACTERS_PER_STEP = 64
_FIRST_OPERAND = re.compile(r"!?(\w++)\.[A-Za-z_]")


class Budget:
    """Each wanted value adds steps, up to a cap, so all the work is linear in their number."""

    def __init__(self) -> None:
        self._steps = _MAX_STEPS
        self.depth = 0

    def resolve(self, work: Callable[[], _T]) -> _T | None:
        """Give a wanted value, or None if it is unresolved."""
        self._steps = min(self._steps + _STEPS_PER_VALUE, _MAX_STEPS)
        try:
            return work()
        except (Unresolved, RecursionError):
            return None

    def spend(self, steps: int) -> None:
        if steps > self._steps or self.depth > _MAX_DEPTH:
            raise Exhausted
        self._steps -= steps


class Scope(NamedTuple):
    variables: Mapping[str, Lazy]
    budget: Budget
    functions: Mapping[str, Function] = FUNCTIONS
    is_eager: bool = False
    """Under `try`, an item that fails fails its whole collection."""


def evaluate_argument(block: Block, name: str, scope: Scope) -> Result:
    """An absent argument is None, like `null`."""
    if name not in block.arguments:
        return None
    scope.budget.spend(len(block.text_of(name)) // _CHARACTERS_PER_STEP)
    value = evaluate(argument(block, name), scope)
    if isinstance(value, str):
        check_size(len(value))  # Every argument that reads a long literal would repeat it.
    return value


def lazy_arguments(setters: Mapping[str, Block], scope: Scope) -> dict[str, Lazy]:
    """Make an object of arguments, given the block that sets each."""
    scope.budget.spend(len(setters) // 8)
    return {
        name: Lazy(partial(evaluate_argument, block, name, scope))
        for name, block in setters.items()
    }


def evaluate(node: Node, scope: Scope) -> Result:
    """Raise `Unresolved` for whatever can't be known."""
    budget = scope.budget
    if node.kind == "text":
        node = _taken_apart(str(node.value), scope)
    budget.spend(1 + len(node.parts))
    if (rule := _BY_KIND.get(node.kind)) is None:
        raise Unresolved
    budget.depth += 1
    try:
        return rule(node, scope)
    finally:
        budget.depth -= 1


def _taken_apart(text: str, scope: Scope) -> Node:
    while True:
        scope.budget.spend(1 + len(text) // _CHARACTERS_PER_STEP)
        if (node := plain_term(text)) is None:
            break
        if node.kind != "text":
            return node
        text = str(node.value)
    # The first operand is always needed, so `var.x ? a : b` is not worth loading the parser for.
    first = _FIRST_OPERAND.match(text)
    if (first and first[1] not in scope.variables) or (tree := expression_tree(text)) is None:
        raise Unresolved
    return tree


def _variable(node: Node, scope: Scope) -> Result:
    if (value := scope.variables.get(str(node.value))) is None:
        raise Unresolved
    return value.get()


def _access(node: Node, scope: Scope) -> Result:
    collection, key = evaluate(node.parts[0], scope), evaluate(node.parts[1], scope)
    if isinstance(collection, dict) and (name := as_visible(key)) in collection:
        return collection[name].get()
    if isinstance(collection, list) and 0 <= (index := as_integer(key)) < len(collection):
        return collection[index].get()
    raise Invalid


def _template(node: Node, scope: Scope) -> Result:
    if len(node.parts) == 1:
        return evaluate(node.parts[0], scope)
    return joined("", [as_string(evaluate(part, scope)) for part in node.parts])


def _item(node: Node, scope: Scope) -> Lazy:
    return known(evaluate(node, scope)) if scope.is_eager else Lazy(partial(evaluate, node, scope))


def _object(node: Node, scope: Scope) -> Result:
    pairs = zip(node.parts[::2], node.parts[1::2], strict=True)
    return {as_visible(evaluate(key, scope)): _item(value, scope) for key, value in pairs}


def _conditional(node: Node, scope: Scope) -> Result:
    condition, if_true, if_false = node.parts
    return evaluate(if_true if as_bool(evaluate(condition, scope)) else if_false, scope)


def _operation(node: Node, scope: Scope) -> Result:
    if (operate := OPERATORS.get((str(node.value), len(node.parts)))) is None:
        raise Unresolved
    return operate(*[evaluate(part, scope) for part in node.parts])


def _call(node: Node, scope: Scope) -> Result:
    if node.value == "try":
        return _try(node, scope._replace(is_eager=True))
    if (function := scope.functions.get(str(node.value))) is None:
        raise Unresolved
    arguments: list[Result] = []
    for part in node.parts:
        if part.kind == "expansion":
            arguments += [item.get() for item in as_list(evaluate(part.parts[0], scope))]
        else:
            arguments.append(evaluate(part, scope))
    if not function.least <= len(arguments) <= function.most:
        raise Unresolved
    scope.budget.spend(sum(map(_cost, arguments)))
    result = function.run(*arguments)
    scope.budget.spend(_cost(result))
    return result


def _cost(value: Result) -> int:
    if isinstance(value, str):
        return 1 + len(value) // _CHARACTERS_PER_STEP
    return 1 + len(value) // 4 if isinstance(value, list | dict) else 1


def _try(node: Node, scope: Scope) -> Result:
    """An attempt that is merely unknown may well succeed, so the next one is not the answer."""
    for attempt in node.parts:
        try:
            return evaluate(attempt, scope)
        except Invalid:
            continue
    raise Invalid


_BY_KIND: dict[str, Callable[[Node, Scope], Result]] = {
    "literal": lambda node, scope: node.value,
    "variable": _variable,
    "access": _access,
    "template": _template,
    "call": _call,
    "tuple": lambda node, scope: [_item(part, scope) for part in node.parts],
    "object": _object,
    "operation": _operation,
    "conditional": _conditional,
}
