"""Make a module's instance, with all that it declares."""

from collections import deque
from collections.abc import Mapping
from functools import partial

from scanner.expansion.calls import CallExpansion
from scanner.expansion.conditions import check_conditions
from scanner.expansion.module_scope import ModuleScope
from scanner.expansion.providers import declare_providers
from scanner.expansion.resources import expand_resource
from scanner.expansion.results import (
    FAILED,
    Path,
    steps_to_write,
)
from scanner.expansion.run import RootRun
from scanner.expansion.tree import CallTree, ModuleInTree
from scanner.expansion.variables import GivenValue, validate, variable_value
from scanner.lang.marks import marked
from scanner.lang.values import (
    EPHEMERAL,
    SENSITIVE,
    Items,
    Members,
    Object,
    Tuple,
    Value,
    summary_of,
)
from scanner.loader.bodies import Expression
from scanner.loader.module import OutputBlock


class ModuleBuilder:
    """Makes module instances, and keeps those that have not been gone through yet."""

    def __init__(self, run: RootRun) -> None:
        self.run = run
        self.tree = CallTree(run)
        self.waiting: deque[ModuleScope] = deque()
        self._scopes: list[ModuleScope] = []

    def new_scope(self, branch: ModuleInTree, path: Path, prefix: str) -> ModuleScope:
        scope = ModuleScope(self.run, branch.located, path, prefix, branch.site)
        self._scopes.append(scope)
        return scope

    def release(self) -> None:
        """Free the instances now. They are cycles, which the garbage collector is slow to find."""
        for scope in self._scopes:
            for lazy in scope.declared.values():
                del lazy.work
            scope.declared.clear()
            scope.calls.clear()
        self._scopes.clear()

    def fill(
        self, scope: ModuleScope, branch: ModuleInTree, given: Mapping[str, GivenValue]
    ) -> None:
        """Declare all that the module has. Nothing is evaluated yet."""
        module = scope.module
        for name, variable in module.variables.items():
            arguments = variable, given.get(name), scope
            scope.declare("var", name, variable.place, partial(variable_value, *arguments))
            if variable.validations:
                scope.declare("validation", name, variable.place, partial(validate, *arguments))
        for name, local in module.locals.items():
            scope.declare("local", name, local.place(), partial(_local_value, local, scope))
        for address, resource in module.resources.items():
            work = partial(expand_resource, resource, scope)
            scope.declare("resource", address, resource.place, work)
        for name, output in module.outputs.items():
            scope.declare("output", name, output.place, partial(_output_value, name, output, scope))
        for name, call in module.calls.items():
            scope.calls[name] = CallExpansion(call, scope, branch, self).outputs.read
        declare_providers(scope)
        self.run.results.modules[branch.located.key] = module, branch.site
        self.waiting.append(scope)


def _local_value(local: Expression, scope: ModuleScope) -> Value:
    value = scope.evaluate(local)
    scope.run.results.note(local.name, value)
    return value


def _own_texts(value: Items | Members) -> Value:
    """A sensitive output often holds whole resources, for the sake of one of their attributes."""
    if isinstance(value, Members):
        return Object({key: each for key, each in value.items() if isinstance(each, str)})
    return Tuple([each for each in value if isinstance(each, str)])


def _output_value(name: str, output: OutputBlock, scope: ModuleScope) -> Value:
    if not (check_conditions(output.preconditions, scope) and output.value):
        return FAILED
    value = scope.evaluate(output.value)
    if isinstance(value, str):  # An output such as `secrets` mostly holds their names and ids.
        scope.run.results.note(name, marked(value, SENSITIVE * output.is_sensitive))
    elif output.is_sensitive and isinstance(value, (Items, Members)):
        scope.run.results.note("secret", _own_texts(value))
    if not scope.path:
        scope.budget.spend(steps_to_write(value))  # A plan shows it.
    if not scope.path and summary_of(value).marks & SENSITIVE and not output.is_sensitive:
        scope.fail(output.place, "the value is sensitive, so the output needs sensitive = true")
    return marked(value, SENSITIVE * output.is_sensitive | EPHEMERAL * output.is_ephemeral)
