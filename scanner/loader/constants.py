"""Evaluate what literals and locals alone decide, such as a computed source."""

from collections.abc import Mapping
from typing import Any

from scanner.hcl.blocks import Block
from scanner.hcl.parser import nodes as n
from scanner.hcl.problems import BadSyntax
from scanner.lang.budget import Budget
from scanner.lang.calling import Function, Parameter, call, function
from scanner.lang.conversion import convert
from scanner.lang.errors import Exhausted, Invalid
from scanner.lang.evaluation import evaluate_leniently
from scanner.lang.functions import BUILT_IN
from scanner.lang.scope import Namespace, Scope
from scanner.lang.types import ANY, STRING
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import NULL, Cause, Members, Null, Object, Unknown, Value, is_number
from scanner.loader.bodies import Expression, arguments_of
from scanner.loader.overrides import Overridden

UNKNOWN = Unknown(ANY, Cause("outside", "a value", "which literals and locals don't give"))
_PAST_LIMIT = Unknown(ANY, Cause("limit", "an expression", "which is past a limit of tffacts"))

AS_GIVEN = Parameter(ANY, null=True, unknown=True, untyped=True, marked=True, shallow=True)
"""A parameter of a function that looks at its arguments first, and then calls a built-in one."""

# Every fact that reads a longer value would repeat it.
_LONGEST_TEXT = 16_384
# Python's stack ends at another depth in each process, and the facts must not depend on that.
_MAX_DEPTH = 40

FUNCTIONS = dict(BUILT_IN)


class Constants(Namespace):
    """`setters` has the `locals` block that sets each name. Any other name is unknown."""

    def __init__(
        self,
        setters: Mapping[str, Block],
        budget: Budget | None = None,
        functions: Mapping[str, Function] = FUNCTIONS,
    ) -> None:
        super().__init__(budget or Budget.for_scan(), functions)
        self._setters = setters
        self._values: dict[tuple[Block, str], Value] = {}

    def value(self, block: Block, name: str) -> Value:
        """An absent argument is null. What fails, needs itself or is past a limit is unknown."""
        if name not in block.arguments:
            return NULL
        if (key := (block, name)) not in self._values and self.budget.depth < _MAX_DEPTH:
            self._values[key] = UNKNOWN
            self._values[key] = self._evaluate(block, name)
        return self._values.get(key, UNKNOWN)

    def text(self, block: Block, name: str) -> str | None:
        """Give an argument as text, empty if it is null, or None if it is unknown."""
        value = self.value(block, name)
        return "" if isinstance(value, Null) else known_text(value)

    def _evaluate(self, block: Block, name: str) -> Value:
        interrupted = self.budget.start_one()
        self.budget.depth += 1
        try:
            self.budget.spend_on_text(len(block.text_of(name)))
            is_layered = isinstance(block, Overridden)
            expression = arguments_of(block)[name] if is_layered else Expression(block, name)
            return self.evaluate(expression)
        except (BadSyntax, Exhausted, RecursionError):
            return unknown_from("text", _PAST_LIMIT, block.text_of(name))
        finally:
            self.budget.depth -= 1
            self.budget.finish_one(interrupted)

    def evaluate(self, expression: Expression) -> Value:
        return evaluate_leniently(expression.node(), Scope(self))

    def resolve(self, reference: n.Reference, scope: Scope) -> tuple[Value, int]:
        if reference.name == "local":
            return self.local(reference.steps)
        return UNKNOWN, len(reference.steps)

    def local(self, steps: tuple[str | n.Key, ...]) -> tuple[Value, int]:
        """Give the local that the first step names, or with no step all of them."""
        if not steps:
            self.budget.spend(len(self._setters))
            return Object({name: self.value(by, name) for name, by in self._setters.items()}), 0
        name = step_name(steps[0])
        if name not in self._setters:
            raise Invalid("there is no such local")
        return self.value(self._setters[name], name), 1

    def call_missing(self, name: str, arguments: list[Value]) -> Value:
        return UNKNOWN

    def is_sure(self, attempt: "n.Node | Value", value: Value) -> bool:
        """A reference that gives an object has succeeded, whatever is unknown in the object."""
        is_found = isinstance(attempt, n.Reference) and isinstance(value, Members)
        return is_found or super().is_sure(attempt, value)


def step_name(step: str | n.Key) -> str:
    return step if isinstance(step, str) else str(step.value)


def known_text(value: Value) -> str | None:
    """Give a string, number or bool as text. A sensitive one is as good as unknown."""
    if not isinstance(value, str) and (isinstance(value, bool) or is_number(value)):
        value = convert(value, STRING)
    return value if isinstance(value, str) and len(value) <= _LONGEST_TEXT else None


@function("lookup", rest=AS_GIVEN, takes_scope=True, never_null=False, table=FUNCTIONS)
def _lookup(scope: Scope, *arguments: Any) -> Value:
    """In a plan one unknown member makes every lookup unknown. In a real run none is unknown."""
    match arguments:
        case (Object() as members, str(key), *rest):
            wanted = Object({key: members[key]} if key in members else {})
            arguments = (wanted, key, *rest)
    return call(BUILT_IN["lookup"], arguments, scope.budget, scope)
