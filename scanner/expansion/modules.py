"""Build a module's instances from a call, and read their outputs."""

from collections import deque
from collections.abc import Mapping, Sequence, Sized
from functools import partial
from typing import Literal

from scanner.configuration.bodies import Expression
from scanner.configuration.calls import Request
from scanner.configuration.module import Call, Output
from scanner.configuration.packages import Missing
from scanner.expansion.conditions import check_conditions
from scanner.expansion.lazy import Lazy
from scanner.expansion.lifecycle import addresses_of
from scanner.expansion.module_scope import UNBOUND, Bound, ModuleScope
from scanner.expansion.providers import declare_providers, providers_passed
from scanner.expansion.repetition import (
    Turn,
    gathered,
    keys_argument,
    main_cause,
    stand_in,
    turns_of,
)
from scanner.expansion.resources import expand_resource
from scanner.expansion.results import (
    FAILED,
    Key,
    Path,
    RemoteCall,
    Unseen,
    steps_to_write,
    with_key,
)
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
_STEPS_PER_CALL = 100
_REPLACED = "one directory replaces both versions of its module. Run without that replacement."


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
            scope.declare("output", name, output.place, partial(_output_value, name, output, scope))
        for name, call in module.calls.items():
            scope.calls[name] = _Called(call, scope, branch, self).read
        if self.run.options.comparing:
            declare_providers(scope)
        self.run.results.modules[branch.located.key] = module, branch.site
        self.waiting.append(scope)


def _local_value(local: Expression, scope: ModuleScope) -> Value:
    value = scope.evaluate(local)
    scope.run.results.note(local.name, value)
    return value


def _output_value(name: str, output: Output, scope: ModuleScope) -> Value:
    if not (check_conditions(output.preconditions, scope) and output.value):
        return FAILED
    value = scope.evaluate(output.value)
    if isinstance(value, str):  # An output such as `secrets` mostly holds their names and ids.
        scope.run.results.note(name, value)
    if not scope.path:
        scope.budget.spend(steps_to_write(value))  # A plan shows it.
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
        self._unlisted = caller.unlisted
        self._unknown_keys: Unknown | None = None
        self._source = Object()
        caller.declare("arguments", call.name, call.place, self._unused_arguments)

    def read(self, reference: nodes.Reference, reader: Scope) -> tuple[Value, int]:
        """Work out only the output that is named, so that two modules can feed each other."""
        stand_in = self._caller.value(self._expansion, reader)
        if not self._instances:
            return stand_in, 1
        if self._unknown_keys:
            return self._read_stand_in(reference, reader, self._unknown_keys)
        steps = reference.steps[1:3]
        key = steps[0].value if steps and isinstance(steps[0], nodes.Key) else None
        names = steps if key is None else steps[1:]
        instance = self._instances.get(key)
        if instance and names and (output := instance.declared.get(("output", str(names[0])))):
            return self._caller.value(output, reader), 2 if key is None else 3
        self._whole = self._whole or Lazy(self._address, self._expansion.place, self._all_outputs)
        return self._caller.value(self._whole, reader), 1

    def _read_stand_in(
        self, reference: nodes.Reference, reader: Scope, keys: Unknown
    ) -> tuple[Value, int]:
        [instance] = self._instances.values()
        names = [step for step in reference.steps[1:3] if ("output", step) in instance.declared]
        outputs = [
            instance.declared["output", str(name)] for name in names or instance.module.outputs
        ]
        return unknown_from(
            "instances", keys, *(instance.value(each, reader) for each in outputs)
        ), 1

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
            if not self._caller.run.options.comparing:
                return turns
            self._unknown_keys, self._unlisted = turns, (*self._caller.unlisted, turns)
            turns = [stand_in(self._call, turns)]
        if not turns:
            return gathered(self._call, {})
        request = literal_request(self._call, self._branch) or self._computed_request()
        if isinstance(request, Unknown):
            self._caller.leave_open(
                self._address, self._call.place, "source needs", main_cause(request)
            )
            self._source = Object({"(source)": request})
            return self._unseen_outputs(turns, "whose source is unknown")
        self._source = Object(
            {"(source)": self._shown_source(request), "(version)": request.version}
        )
        found = self._builder.tree.follow(self._call, self._branch, request)
        if isinstance(found, Missing):
            return self._without_module(turns, request, found)
        self._builder.tree.check(found)
        self._charge(found, turns)
        if not request.source.startswith(LOCAL_PREFIXES):
            address, place = found.prefix[:-1], self._expansion.place
            call = RemoteCall(address, place, self._shown_source(request), found.located.version)
            self._caller.run.results.calls[address] = call
            if found.located.is_replaced:
                self._watch("setting", Turn(None, UNBOUND), self._source, _REPLACED)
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

    def _charge(self, found: Branch, turns: Sequence[Turn]) -> None:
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
        # Each declaration has an address, which holds the keys of all the calls above it.
        characters = sum(len(self._address) + len(str(turn.key)) for turn in turns)
        declarations = 1 + sum(map(len, kinds))
        steps = declarations * _STEPS_PER_DECLARATION + len(module.calls) * _STEPS_PER_CALL
        run.budget.spend(len(turns) * steps)
        run.budget.spend_on_text(characters * declarations)
        run.count(len(turns))

    def _instance(self, found: Branch, turn: Turn) -> ModuleScope:
        path = (*self._caller.path, (self._call.name, turn.key))
        scope = self._builder.new_scope(found, path, f"{with_key(self._address, turn.key)}.")
        scope.unlisted = self._unlisted
        scope.providers = providers_passed(self._call, self._caller)
        awaited = addresses_of(self._call.dependencies, self._caller)
        scope.waits_for = (*self._caller.waits_for, *awaited)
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
        return self._unseen_outputs(turns, f"whose module {missing.why}")

    def _unseen_outputs(self, turns: Sequence[Turn], why: str) -> Value:
        self._without_scope = turns
        causes = {
            key: self._caller.cause("module", with_key(self._address, key), why) for key, _ in turns
        }
        outputs: dict[Key, Value] = {
            key: Partial(ANY, cause, True, members={}) for key, cause in causes.items()
        }
        if self._unknown_keys:
            return unknown_from("instances", self._unknown_keys, *outputs.values())
        return gathered(self._call, outputs)

    def _shown_source(self, request: Request) -> str:
        """Nothing says which part of a computed source is a secret."""
        is_literal = literal_request(self._call, self._branch)
        return mask_secrets(request.source) if is_literal else "a computed source"

    def _unused_arguments(self) -> Value:
        """No variable asks for them, but they may have errors, and hold secrets."""
        self._caller.run.scheduler.value(self._expansion)
        self._caller.run.scheduler.current.is_muted = bool(self._unlisted)
        given = self._call.arguments.items()
        evaluated = [
            Object({name: self._caller.evaluate(each, turn.bound) for name, each in given})
            for turn in self._without_scope
        ]
        for turn, arguments in zip(self._without_scope, evaluated, strict=True):
            self._caller.run.results.note("", arguments)
            meta = Object(self._source | keys_argument(self._unlisted))
            if providers := providers_passed(self._call, self._caller):
                meta["(providers)"] = Object(providers)
            self._watch("call", turn, Object(arguments | meta))
        return True

    def _watch(
        self, kind: Literal["call", "setting"], turn: Turn, arguments: Object, why: str = ""
    ) -> None:
        caller, place = self._caller, self._expansion.place
        if caller.run.options.comparing:
            address, name = with_key(self._address, turn.key), self._call.address
            unseen = Unseen(kind, address, caller.path, name, turn.key, place, arguments, why)
            caller.run.results.unseen.append(unseen)
