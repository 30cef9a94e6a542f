"""Build a module's instances from a call, and read their outputs."""

from collections import deque
from collections.abc import Mapping, Sequence, Sized
from functools import partial

from scanner.configuration.bodies import Expression
from scanner.configuration.calls import Request
from scanner.configuration.module import Call, Output
from scanner.configuration.packages import Missing
from scanner.expansion.conditions import check_conditions
from scanner.expansion.lazy import Lazy
from scanner.expansion.module_scope import Bound, ModuleScope
from scanner.expansion.repetition import Turn, gathered, main_cause, turns_of
from scanner.expansion.resources import expand_resource
from scanner.expansion.results import FAILED, Key, Path, RemoteCall, with_key
from scanner.expansion.run import Run
from scanner.expansion.tree import Branch, CallTree, literal_request
from scanner.expansion.variables import Given, validate, variable_value
from scanner.hcl.parser import nodes
from scanner.lang.errors import Exhausted
from scanner.lang.marks import marked
from scanner.lang.numbers import number_text
from scanner.lang.scope import Scope
from scanner.lang.types import ANY
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    EPHEMERAL,
    SENSITIVE,
    Cause,
    Null,
    Object,
    Partial,
    Unknown,
    Value,
    is_number,
    summary_of,
)
from scanner.secrets.urls import mask_secrets
from scanner.terraform.sources import LOCAL_PREFIXES

_STEPS_PER_DECLARATION = 12


class Builder:
    """Makes module instances, and keeps those that have not been gone through yet."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.tree = CallTree(run)
        self.waiting: deque[ModuleScope] = deque()

    def new_scope(self, branch: Branch, path: Path, prefix: str) -> ModuleScope:
        return ModuleScope(self.run, branch.located, path, prefix, branch.site)

    def fill(self, scope: ModuleScope, branch: Branch, given: Mapping[str, Given]) -> None:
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
            scope.declare("output", name, output.place, partial(_output_value, output, scope))
        for name, call in module.calls.items():
            scope.calls[name] = _Called(call, scope, branch, self).read
        self.waiting.append(scope)


def _local_value(local: Expression, scope: ModuleScope) -> Value:
    value = scope.evaluate(local)
    scope.run.results.named.append((local.name, value))
    return value


def _output_value(output: Output, scope: ModuleScope) -> Value:
    if not (check_conditions(output.preconditions, scope) and output.value):
        return FAILED
    value = scope.evaluate(output.value)
    if not scope.path and summary_of(value).marks & SENSITIVE and not output.is_sensitive:
        scope.fail(output.place, "the value is sensitive, so the output needs sensitive = true")
    return marked(value, SENSITIVE * output.is_sensitive | EPHEMERAL * output.is_ephemeral)


class _Called:
    """One call in one instance of the calling module."""

    def __init__(self, call: Call, caller: ModuleScope, branch: Branch, builder: Builder) -> None:
        self._call, self._caller, self._branch, self._builder = call, caller, branch, builder
        self._address = caller.prefix + call.address
        self._expansion = caller.declare("module", call.name, call.place, self._expand)
        self._instances: dict[Key, ModuleScope] = {}
        self._whole: Lazy | None = None
        self._without_scope: Sequence[Turn] = ()
        """The instances of a call whose module is not at hand."""
        caller.declare("arguments", call.name, call.place, self._unused_arguments)

    def read(self, reference: nodes.Reference, reader: Scope) -> tuple[Value, int]:
        """Work out only the output that is named, so that two modules can feed each other."""
        stand_in = self._caller.value(self._expansion, reader)
        if not self._instances:
            return stand_in, 1
        steps = reference.steps[1:3]
        key = steps[0].value if steps and isinstance(steps[0], nodes.Key) else None
        names = steps if key is None else steps[1:]
        instance = self._instances.get(key)
        if instance and names and (output := instance.declared.get(("output", str(names[0])))):
            return self._caller.value(output, reader), 2 if key is None else 3
        self._whole = self._whole or Lazy(self._address, self._expansion.place, self._all_outputs)
        return self._caller.value(self._whole, reader), 1

    def _all_outputs(self) -> Value:
        reader = Scope(self._caller)
        values = {key: self._outputs(each, reader) for key, each in self._instances.items()}
        self._caller.run.scheduler.current.is_guess = reader.is_guessing
        return gathered(self._call, values)

    def _outputs(self, instance: ModuleScope, reader: Scope) -> Value:
        outputs = Object()
        for name in instance.module.outputs:
            outputs[name] = instance.value(instance.declared["output", name], reader)
        if instance.module.is_whole:
            return outputs
        cause = Cause("outside", instance.prefix[:-1], "which may be in a file that was not read")
        return Partial(ANY, cause, True, members=outputs)

    def _expand(self) -> Value:
        """Make the instances. Where there are none, give what a reference to the call is."""
        turns = turns_of(self._call, self._caller)
        if isinstance(turns, Unknown):
            return turns
        if not turns:
            return gathered(self._call, {})
        request = literal_request(self._call, self._branch) or self._computed_request()
        if isinstance(request, Unknown):
            self._caller.leave_open(
                self._address, self._call.place, "source needs", main_cause(request)
            )
            return request
        found = self._builder.tree.follow(self._call, self._branch, request)
        if isinstance(found, Missing):
            return self._without_module(turns, request, found)
        self._builder.tree.check(found)
        self._charge(found, len(turns))
        if not request.source.startswith(LOCAL_PREFIXES):
            address, place = found.prefix[:-1], self._expansion.place
            call = RemoteCall(address, place, self._shown_source(request), found.located.version)
            self._caller.run.results.calls[address] = call
        for turn in turns:
            self._instances[turn.key] = self._instance(found, turn)
        return True

    def _computed_request(self) -> Request | Unknown:
        if "source" not in self._call.meta:
            return FAILED  # Loading the module reports it.
        texts = []
        for name in ("source", "version"):
            value = self._caller.evaluate(self._call.meta[name]) if name in self._call.meta else ""
            if is_number(value):
                value = number_text(value)
            if not isinstance(value, str | Null):
                return unknown_from(name, value, FAILED)
            texts.append(value if isinstance(value, str) else "")
        return Request((*self._branch.located.key, self._call.name), *texts)

    def _charge(self, found: Branch, instances: int) -> None:
        module, run = found.located.module, self._caller.run
        kinds: list[Sized] = [
            module.variables,
            module.locals,
            module.resources,
            module.outputs,
            module.calls,
        ]
        if run.budget.is_spent:
            raise Exhausted("the limit on work and on the size of values")
        run.budget.spend(instances * _STEPS_PER_DECLARATION * (1 + sum(map(len, kinds))))
        run.count(instances)

    def _instance(self, found: Branch, turn: Turn) -> ModuleScope:
        path = (*self._caller.path, (self._call.name, turn.key))
        scope = self._builder.new_scope(found, path, f"{with_key(self._address, turn.key)}.")
        given = {
            name: Given(partial(self._argument, each, turn.bound), each.place, self._caller)
            for name, each in self._call.arguments.items()
        }
        self._builder.fill(scope, found, given)
        return scope

    def _argument(self, argument: Expression, bound: Bound, constraint: object) -> Value:
        return self._caller.evaluate(argument, bound)

    def _without_module(self, turns: Sequence[Turn], request: Request, missing: Missing) -> Value:
        """The keys are known all the same."""
        cause = Cause("module", self._shown_source(request), f"which {missing.why}")
        self._caller.leave_open(self._address, self._call.place, "it calls", cause, missing.fix)
        self._without_scope = turns
        why = f"whose module {missing.why}"
        outputs: dict[Key, Value] = {
            key: Partial(ANY, Cause("module", with_key(self._address, key), why), True, members={})
            for key, _ in turns
        }
        return gathered(self._call, outputs)

    def _shown_source(self, request: Request) -> str:
        """Nothing says which part of a computed source is a secret."""
        is_literal = literal_request(self._call, self._branch)
        return mask_secrets(request.source) if is_literal else "a computed source"

    def _unused_arguments(self) -> Value:
        """No variable asks for them, but they may have errors, and hold secrets."""
        self._caller.run.scheduler.value(self._expansion)
        named = self._caller.run.results.named
        for turn in self._without_scope:
            for name, argument in self._call.arguments.items():
                named.append((name, self._caller.evaluate(argument, turn.bound)))
        return True
