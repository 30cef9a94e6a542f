"""Merge objects as an include does, and pass values through JSON as Terragrunt does.

An object with members that can't be listed is a `Partial`.
"""

from collections.abc import Mapping

from scanner.lang.types import ANY, PRIMITIVES
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    NULL,
    Cause,
    Derivation,
    Items,
    Marked,
    Members,
    Null,
    Object,
    Partial,
    Tuple,
    Unknown,
    Value,
)

_SECRET = Unknown(ANY, Cause("secret", "a sensitive value", "which Terragrunt passes on"))
_MISMATCH = Unknown(ANY, Cause("limit", "a deep merge", "whose two sides have different types"))


def known_members(value: Value) -> Mapping[str, Value]:
    if isinstance(value, Partial):
        return value.members
    return value if isinstance(value, Members) else {}


def member(value: Value, name: str) -> Value:
    """Give null for one that is known to be absent."""
    members = known_members(value)
    if name in members or not isinstance(value, Unknown):
        return members.get(name, NULL)
    return unknown_from("index", _rest(value), name)


def _rest(value: Unknown) -> Unknown:
    """Stand for the members that can't be listed, which a change to the others leaves alone."""
    return Unknown(ANY, value.origin)


def shallow_merge(under: Value, over: Value) -> Value:
    members = dict(known_members(under))
    if isinstance(over, Unknown):
        members = {
            name: unknown_from("merge", member(over, name), v) for name, v in members.items()
        }
    return _merged(members | dict(known_members(over)), under, over)


def deep_merge(under: Value, over: Value) -> Value:
    """Objects are merged, lists are joined, and anything else is replaced."""
    members = {}
    for name in {**known_members(under), **known_members(over)}:
        is_set = name in known_members(over) or isinstance(over, Unknown)
        below = member(under, name)
        members[name] = _combined(below, member(over, name)) if is_set else below
    return _merged(members, under, over)


def _combined(under: Value, over: Value) -> Value:
    if not isinstance(under, Items | Members | Unknown) or isinstance(over, Null):
        return over
    if isinstance(under, Members | Partial) and isinstance(over, Members | Partial):
        return deep_merge(under, over)
    if isinstance(under, Items) and isinstance(over, Items):
        return Tuple([*under, *over])
    if not isinstance(over, Items | Members | Unknown | Marked):
        return over
    causes = () if isinstance(under, Unknown) or isinstance(over, Unknown) else (_MISMATCH,)
    return unknown_from("merge", *causes, over, under)


def _merged(members: dict[str, Value], under: Value, over: Value) -> Value:
    rests = tuple(_rest(each) for each in (over, under) if isinstance(each, Unknown))
    return (
        Partial(ANY, Derivation("merge", rests), True, members=members)
        if rests
        else Object(members)
    )


def through_json(value: Value) -> Value:
    """Types are lost. So are marks, so a sensitive value is made unknown, to keep it hidden."""
    if isinstance(value, Members):
        return Object({name: through_json(each) for name, each in value.items()})
    if isinstance(value, Items):
        return Tuple(map(through_json, value))
    if isinstance(value, Marked):
        return unknown_from("sensitive", _SECRET, value.value)
    if isinstance(value, Partial):
        members = {name: through_json(each) for name, each in value.members.items()}
        return Partial(ANY, value.origin, True, members=members)
    if isinstance(value, Unknown) and value.type != ANY and value.type.kind not in PRIMITIVES:
        return Unknown(ANY, value.origin, value.not_null)
    return NULL if isinstance(value, Null) else value
