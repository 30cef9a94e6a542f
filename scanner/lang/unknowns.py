"""Make unknown values from others, and trace them back to their causes."""

from collections.abc import Iterator

from msgspec import structs

from scanner.lang.numbers import Number
from scanner.lang.types import ANY, NUMBER, Type
from scanner.lang.values import (
    Cause,
    Derivation,
    Items,
    Marked,
    Members,
    Null,
    Partial,
    Unknown,
    Value,
    summary_of,
)

# A chain of steps can be as long as the budget, and is followed again for each thing that uses it.
_MOST_TRACED = 2000
_UNTRACED = Cause("limit", "a value", "which has too many sources to trace")

INFINITY = Cause("limit", "an infinite number", "which a plan can't show", is_typed=True)
PLUS_INFINITY = Unknown(NUMBER, INFINITY, not_null=True)
MINUS_INFINITY = Unknown(NUMBER, INFINITY, not_null=True)
"""Operators and conversions know these two. To all else they are numbers that are unknown."""


def is_infinite(value: Value) -> bool:
    return value is PLUS_INFINITY or value is MINUS_INFINITY


def unknown_from(step: str, *inputs: Value, type: Type = ANY, not_null: bool = False) -> Unknown:
    """Give the result of a step that can't be taken, because one of its inputs is unknown."""
    return Unknown(type, Derivation(step, inputs), not_null)


def bounded(value: Unknown, low: Number | None, high: Number | None) -> Unknown:
    return structs.replace(value, low=low, high=high)


def is_not_null(value: Value) -> bool:
    return value.not_null if isinstance(value, Unknown) else not isinstance(value, Null)


def member_of(value: Partial, name: str) -> Value:
    """Give an attribute of a resource, or of a block in one."""
    if name in value.members:
        return value.members[name]
    if isinstance(cause := value.origin, Cause):
        return Unknown(ANY, structs.replace(cause, subject=f"{cause.subject}.{name}"))
    return unknown_from("index", value, name)


def causes_of(value: Value) -> Iterator[Cause]:
    """Give what each unknown in a value stems from, first what the code names first."""
    pending, seen = [value], set()
    while pending:
        value = pending.pop()
        if isinstance(value, (str, int)) or id(value) in seen:
            continue
        seen.add(id(value))
        if len(seen) > _MOST_TRACED:
            yield _UNTRACED
            return
        if isinstance(value, Marked):
            pending.append(value.value)
        elif isinstance(value, Unknown):
            if isinstance(value.origin, Cause):
                yield value.origin
            elif value.origin:
                pending += reversed(value.origin.inputs)
        elif isinstance(value, (Items, Members)) and summary_of(value).has_unknown:
            pending += reversed(value.values() if isinstance(value, Members) else value)


def has_unsure_type(*values: Value) -> bool:
    """Whether Terraform may see another type, as it does where it has a provider's schema."""
    return any(not cause.is_typed for value in values for cause in causes_of(value))
