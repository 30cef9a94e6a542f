"""Resolve a module's arguments that are built from literals and its locals."""

from collections.abc import Mapping

from scanner.hcl.blocks import Block
from scanner.hcl.evaluator import Budget, Scope, evaluate_argument, lazy_arguments
from scanner.hcl.values import Lazy, as_visible


class Locals:
    def __init__(self, setters: Mapping[str, Block]) -> None:
        variables = {"local": Lazy(lambda: lazy_arguments(setters, self._scope))}
        self._scope: Scope = Scope(variables, Budget())

    def resolve(self, block: Block, name: str) -> str | None:
        """Give an argument's text, empty if it is null, or None if it is unresolved."""

        def text() -> str:
            value = evaluate_argument(block, name, self._scope)
            return "" if value is None else as_visible(value)

        return self._scope.budget.resolve(text)
