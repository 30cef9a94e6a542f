"""The instances that `count`, `for_each` or `enabled` give a block."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanner.expansion.module_scope import NO_BLOCK_NAMES, BlockNames, ModuleScope
from scanner.expansion.results import FAILED, UNLISTED, Key
from scanner.facts.evaluated import KEYS
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.marks import unmarked
from scanner.lang.numbers import Count, whole
from scanner.lang.scope import NEEDS_SCHEMA
from scanner.lang.types import ANY, BOOL, NUMBER, described
from scanner.lang.unknowns import causes_of, has_unsure_type, unknown_from
from scanner.lang.values import (
    EPHEMERAL,
    NULL,
    Cause,
    Items,
    Members,
    Null,
    Object,
    Set,
    Tuple,
    Unknown,
    Value,
    is_number,
    is_wholly_known,
    type_of,
)
from scanner.loader.module import Repeated, Repetition

_ONLY_OPENTOFU = Cause("engine", "lifecycle.enabled", "which only OpenTofu has")


class Repeat(NamedTuple):
    """One instance that `count` or `for_each` asks for, before its body is evaluated."""

    key: Key
    bound: BlockNames


def stand_in(block: Repeated, keys: Unknown) -> Repeat:
    """Give one instance that stands for all those of a block whose keys are unknown."""
    kind = block.repetition.kind if block.repetition else None
    key = next((key for key, unlisted in UNLISTED.items() if unlisted == kind), None)
    each = Object({name: unknown_from(name, keys) for name in ("index", "key", "value")})
    return Repeat(key, BlockNames({"count": each, "each": each}))


def keys_argument(unlisted: tuple[Value, ...]) -> Object:
    """For a comparison, what the keys of a stand-in depend on is one more of its arguments."""
    return Object({KEYS: unknown_from("keys", *unlisted)} if unlisted else {})


def repeats_of(block: Repeated, module: ModuleScope) -> Sequence[Repeat] | Unknown:
    """Give a block's instances. If they can't be listed, say why, and give the block's value."""
    module.wait_for(block.dependencies)
    repetition = block.repetition
    if repetition is None:
        return [Repeat(None, NO_BLOCK_NAMES)]
    scope = module.scope(NO_BLOCK_NAMES)
    value = (
        module.evaluate_in(scope, repetition.expression) if len(block.repetitions) == 1 else FAILED
    )
    try:
        repeats = _turns(repetition, value, module, scope.is_guessing)
        if repeats is not None:
            return list(repeats)
    except Invalid as error:
        if scope.is_guessing:
            value = Unknown(ANY, NEEDS_SCHEMA)
        else:
            value = module.fail(repetition.expression.place(), error.message)
    if repetition.kind == "enabled" and not module.run.options.opentofu:
        value = Unknown(ANY, _ONLY_OPENTOFU)
    address = module.prefix + block.address
    module.leave_open(address, block.place, f"{repetition.kind} needs", main_cause(value))
    return unknown_from(repetition.kind, value)


def main_cause(value: Value) -> Cause:
    """Of several causes, prefer one that the user can settle."""
    causes = list(causes_of(value)) or [NEEDS_SCHEMA]
    return next((each for each in causes if each.kind in ("variable", "workspace")), causes[0])


def gathered(block: Repeated, values: dict[Key, Value]) -> Value:
    """Give what a reference to the whole block is, from the value of each instance."""
    kind = block.repetition.kind if block.repetition else None
    if kind == "count":
        return Tuple(values.values())
    if kind == "for_each":
        return Object({str(key): value for key, value in values.items()})
    return values.get(None, NULL)


def _turns(
    repetition: Repetition, given: Value, module: ModuleScope, is_guess: bool
) -> Iterator[Repeat] | None:
    value, marks = unmarked(given)
    if marks & EPHEMERAL:
        raise Invalid(f"{repetition.kind} must not be ephemeral")
    if repetition.kind == "count":
        return _counted(value, module)
    if repetition.kind == "enabled":
        return _enabled(value) if module.run.options.opentofu else None
    if marks and not isinstance(value, Unknown):
        raise Invalid("for_each must not be sensitive, since its keys would show in addresses")
    return _keyed(value, module, is_guess)


def _counted(value: Value, module: ModuleScope) -> Iterator[Repeat] | None:
    try:
        value = convert(value, NUMBER)
    except Invalid as error:
        raise Invalid(f"in count, {error.message}") from None
    if isinstance(value, Unknown):
        return None
    count = whole(value) if is_number(value) else None
    if count is None or count < 0:
        raise Invalid("count must be a whole number, 0 or more")
    module.run.check_room(count)
    module.budget.spend(count)
    return (
        Repeat(index, BlockNames({"count": Object(index=Count(index))})) for index in range(count)
    )


def _enabled(value: Value) -> Iterator[Repeat] | None:
    value = convert(value, BOOL)
    if isinstance(value, Unknown):
        return None
    if not isinstance(value, bool):
        raise Invalid("enabled must not be null")
    return iter([Repeat(None, NO_BLOCK_NAMES)] if value else [])


def _keyed(value: Value, module: ModuleScope, is_guess: bool) -> Iterator[Repeat] | None:
    type = type_of(value)
    if isinstance(value, Unknown):
        if type.kind in ("any", "map", "object", "set") or has_unsure_type(value):
            return None
    elif isinstance(value, Set) or (is_guess and isinstance(value, Items)):
        # A provider turns the list that the code gave it into a set, or this would not plan.
        if not is_wholly_known(value):
            return None
        if not all(isinstance(item, str) for item in value):
            raise Invalid("a set in for_each must hold only strings, and no null")
        value = Object({str(item): item for item in value})
    if not isinstance(value, Members):
        found = "null" if isinstance(value, Null) else described(type)
        raise Invalid(f"for_each must be a map or a set of strings, not {found}")
    module.run.check_room(len(value))
    module.budget.spend(len(value))
    return (
        Repeat(key, BlockNames({"each": Object(key=key, value=value[key])}, is_guess))
        for key in sorted(value)
    )
