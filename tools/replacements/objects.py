"""The values that Terraform hands a provider: a configuration, a state and a proposed state."""

from collections.abc import Callable
from typing import Any

from msgspec.msgpack import Ext

from tools.replacements.schema import Field, Names, Object

ZEROS = {"string": "", "number": 0, "bool": False}


def is_unknown(value: object) -> bool:
    return isinstance(value, Ext)


def completed(block: Field, given: Object) -> Object:
    """The protocol wants every name, set or not."""
    whole: Object = {}
    for name, part in block.parts.items():
        value = given.get(name)
        if value is None:
            whole[name] = None if part.is_attribute or part.nesting == "single" else []
        else:
            whole[name] = _each(part, value, completed) if part.is_block else value
    return whole


def as_applied(block: Field, planned: Object, is_legacy: bool) -> Object:
    """Settle what a plan left unknown. The older SDK stores zeros where the newer has nulls."""
    state = dict(planned)
    for name, part in block.parts.items():
        value = planned[name]
        if is_unknown(value):
            state[name] = _zero(part) if is_legacy else None
            if part.path == ("id",) and part.element == "string":
                state[name] = "made-up"
        elif value and part.is_block:
            state[name] = _each(part, value, lambda p, each: as_applied(p, each, is_legacy))
    return state


def proposed(block: Field, prior: Object, config: Object) -> Object:
    """As in Terraform, a computed attribute that the code leaves out keeps its value."""
    merged = dict(config)
    for name, part in block.parts.items():
        old, new = prior.get(name), config[name]
        if new is None and part.is_computed:
            merged[name] = old
        elif old and new and not part.is_attribute:
            merged[name] = _proposed_blocks(part, old, new)
    return merged


def values_at(value: Any, path: Names) -> list[Any]:
    """One for each instance of the blocks on the way."""
    if not path or is_unknown(value):
        return [value]
    if isinstance(value, list):
        return [found for each in value for found in values_at(each, path)]
    return values_at(value.get(path[0]), path[1:]) if value else []


def _proposed_blocks(part: Field, old: Any, new: Any) -> Any:
    if part.nesting == "single":
        return proposed(part, old, new)
    if part.nesting == "set":
        return [next((o for o in old if proposed(part, o, n) == o), n) for n in new]
    return [proposed(part, o, n) for o, n in zip(old, new, strict=False)] + new[len(old) :]


def _each(part: Field, value: Any, change: Callable[[Field, Object], Object]) -> Any:
    if part.nesting == "single":
        return change(part, value)
    return [change(part, each) for each in value if isinstance(each, dict)]


def _zero(part: Field) -> Any:
    if part.nesting == "single":
        return ZEROS.get(str(part.element))
    return {} if part.nesting == "map" else []
