"""Expand a module call into its instances, or into placeholders if its module can't be read."""

from collections.abc import Mapping, Sequence, Sized
from functools import partial
from typing import Literal, Protocol

from scanner.expansion.call_outputs import CallOutputs
from scanner.expansion.call_sources import request_of, shown_source
from scanner.expansion.lifecycle import addresses_of
from scanner.expansion.module_scope import NO_BLOCK_NAMES, BlockNames, ModuleScope
from scanner.expansion.providers import providers_passed
from scanner.expansion.repetition import (
    Repeat,
    gathered,
    keys_argument,
    main_cause,
    repeats_of,
    stand_in,
)
from scanner.expansion.results import (
    Key,
    Path,
    RemoteCall,
    Unseen,
    with_key,
)
from scanner.expansion.tree import CallTree, ModuleInTree, literal_request
from scanner.expansion.variables import GivenValue
from scanner.lang.errors import Exhausted
from scanner.lang.types import ANY
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    Cause,
    Object,
    Partial,
    Unknown,
    Value,
)
from scanner.loader.bodies import Expression
from scanner.loader.module import CallBlock
from scanner.loader.packages import Missing
from scanner.terraform.sources import LOCAL_PREFIXES

_STEPS_PER_DECLARATION = 12
_STEPS_PER_CALL = 100
_REPLACED = (
    "--replace or modules.replace gives the same directory for the old and the new version of "
    "its module. Run without that replacement."
)


class BuildsModules(Protocol):
    """Modules hold calls and calls make modules, so the `ModuleBuilder` is passed in."""

    tree: CallTree

    def new_scope(self, branch: ModuleInTree, path: Path, prefix: str) -> ModuleScope: ...

    def fill(
        self, scope: ModuleScope, branch: ModuleInTree, given: Mapping[str, GivenValue]
    ) -> None: ...


class CallExpansion:
    """One call in one instance of the calling module."""

    def __init__(
        self, call: CallBlock, caller: ModuleScope, branch: ModuleInTree, builder: BuildsModules
    ) -> None:
        self._call, self._caller, self._branch, self._builder = call, caller, branch, builder
        self._address = caller.prefix + call.address
        self._expansion = caller.declare("module", call.name, call.place, self._expand)
        self.outputs = CallOutputs(call, caller, self._expansion)
        self._without_scope: Sequence[Repeat] = ()
        """The instances of a call whose module is not at hand."""
        self._unlisted = caller.unlisted
        self._source = Object()
        caller.declare("arguments", call.name, call.place, self._unused_arguments)

    def _expand(self) -> Value:
        """Make the instances. Where there are none, give what a reference to the call is."""
        repeats = repeats_of(self._call, self._caller)
        path = (*self._caller.path, (self._call.name, None))
        self._caller.run.results.copies[path] = (
            None if isinstance(repeats, Unknown) else len(repeats)
        )
        if isinstance(repeats, Unknown):
            if not self._caller.run.options.comparing:
                return repeats
            self.outputs.unknown_keys, self._unlisted = repeats, (*self._caller.unlisted, repeats)
            repeats = [stand_in(self._call, repeats)]
        if not repeats:
            if self._caller.run.options.comparing:
                self._note_idle(self._call, self._branch)
            return gathered(self._call, {})
        request = request_of(self._call, self._caller, self._branch)
        if isinstance(request, Unknown):
            self._caller.leave_open(
                self._address, self._call.place, "source needs", main_cause(request)
            )
            self._source = Object({"(source)": request})
            return self._unseen_outputs(repeats, "whose source is unknown")
        source = shown_source(self._call, request)
        self._source = Object({"(source)": source, "(version)": request.version})
        found = self._builder.tree.follow(self._call, self._branch, request)
        if isinstance(found, Missing):
            return self._without_module(repeats, source, found)
        self._builder.tree.check(found)
        self._charge(found, repeats)
        if not request.source.startswith(LOCAL_PREFIXES):
            address, place = found.prefix[:-1], self._expansion.place
            call = RemoteCall(address, place, source, found.located.version)
            self._caller.run.results.calls[address] = call
            if found.located.is_replaced:
                self._watch("setting", Repeat(None, NO_BLOCK_NAMES), self._source, _REPLACED)
        for repeat in repeats:
            self.outputs.instances[repeat.key] = self._instance(found, repeat)
        return True

    def _note_idle(self, call: CallBlock, caller: ModuleInTree) -> None:
        """A module's `prevent_destroy` and `removed` blocks hold though it has no instances."""
        request, run = literal_request(call, caller), self._caller.run
        if request is None or request.key in run.results.idle_modules:
            return
        run.budget.spend(_STEPS_PER_CALL)
        if isinstance(found := self._builder.tree.follow(call, caller, request), ModuleInTree):
            for inner in found.located.module.calls.values():
                self._note_idle(inner, found)
            run.results.idle_modules[request.key] = found.located.module, found.site

    def _charge(self, found: ModuleInTree, repeats: Sequence[Repeat]) -> None:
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
        characters = sum(len(self._address) + len(str(repeat.key)) for repeat in repeats)
        declarations = 1 + sum(map(len, kinds))
        steps = declarations * _STEPS_PER_DECLARATION + len(module.calls) * _STEPS_PER_CALL
        run.budget.spend(len(repeats) * steps)
        run.budget.spend_on_text(characters * declarations)
        run.count(len(repeats))

    def _instance(self, found: ModuleInTree, repeat: Repeat) -> ModuleScope:
        path = (*self._caller.path, (self._call.name, repeat.key))
        scope = self._builder.new_scope(found, path, f"{with_key(self._address, repeat.key)}.")
        scope.unlisted = self._unlisted
        scope.providers = providers_passed(self._call, self._caller)
        awaited = addresses_of(self._call.dependencies, self._caller)
        scope.waits_for = (*self._caller.waits_for, *awaited)
        given = {
            name: GivenValue(partial(self._argument, each, repeat.bound), each.place, self._caller)
            for name, each in self._call.arguments.items()
        }
        self._builder.fill(scope, found, given)
        return scope

    def _argument(self, argument: Expression, bound: BlockNames, constraint: object) -> Value:
        return self._caller.evaluate(argument, bound)

    def _without_module(self, repeats: Sequence[Repeat], source: str, missing: Missing) -> Value:
        """The keys are known all the same."""
        cause = Cause("module", source, f"which {missing.why}")
        self._caller.leave_open(self._address, self._call.place, "it calls", cause, missing.fix)
        return self._unseen_outputs(repeats, f"whose module {missing.why}")

    def _unseen_outputs(self, repeats: Sequence[Repeat], why: str) -> Value:
        self._without_scope = repeats
        causes = {
            key: self._caller.cause("module", with_key(self._address, key), why)
            for key, _ in repeats
        }
        outputs: dict[Key, Value] = {
            key: Partial(ANY, cause, True, members={}) for key, cause in causes.items()
        }
        if self.outputs.unknown_keys:
            return unknown_from("instances", self.outputs.unknown_keys, *outputs.values())
        return gathered(self._call, outputs)

    def _unused_arguments(self) -> Value:
        """No variable asks for them, but they may have errors, and hold secrets."""
        self._caller.run.scheduler.value(self._expansion)
        self._caller.run.scheduler.current.is_muted = bool(self._unlisted)
        given = self._call.arguments.items()
        evaluated = [
            Object({name: self._caller.evaluate(each, repeat.bound) for name, each in given})
            for repeat in self._without_scope
        ]
        for repeat, arguments in zip(self._without_scope, evaluated, strict=True):
            self._caller.run.results.note("", arguments)
            meta = Object(self._source | keys_argument(self._unlisted))
            if providers := providers_passed(self._call, self._caller):
                meta["(providers)"] = Object(providers)
            self._watch("call", repeat, Object(arguments | meta))
        return True

    def _watch(
        self, kind: Literal["call", "setting"], repeat: Repeat, arguments: Object, why: str = ""
    ) -> None:
        caller, place = self._caller, self._expansion.place
        if caller.run.options.comparing:
            address, name = with_key(self._address, repeat.key), self._call.address
            unseen = Unseen(kind, address, caller.path, name, repeat.key, place, arguments, why)
            caller.run.results.unseen.append(unseen)
