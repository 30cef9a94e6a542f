"""`merge`, whose result is a map, an object or a resource, according to its arguments."""

from scanner.lang.budget import Budget
from scanner.lang.calling import function
from scanner.lang.collections import map_of
from scanner.lang.errors import Invalid
from scanner.lang.functions.parameters import ANYTHING, checked_type, wrong_kind
from scanner.lang.marks import marked, unmarked
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, MAPPINGS, Type, object_type
from scanner.lang.unknowns import member_of
from scanner.lang.values import (
    Items,
    Map,
    Members,
    Null,
    Object,
    Partial,
    Set,
    Unknown,
    Value,
    type_of,
)

_MEMBERS_PER_STEP = 4
_STEPS_PER_UNKNOWN = 4


@function("merge", rest=ANYTHING._replace(shallow=True), takes_scope=True)
def merge(scope: Scope, *given: Value) -> Value:
    mappings = [unmarked(argument)[0] for argument in given]
    if any(type(mapping) is Unknown for mapping in mappings):
        return Unknown(_unknown_type(mappings, scope.budget))
    _check_kinds(mappings)
    merged, marks = Object(), 0
    resource: Partial | None = None
    for mapping, own_marks in map(unmarked, given):
        if isinstance(mapping, Members):
            scope.budget.spend(len(mapping) // _MEMBERS_PER_STEP)
            merged.update(mapping)
        elif isinstance(mapping, Partial):
            # It may have any attribute, which would then hide an earlier one.
            scope.budget.spend(_STEPS_PER_UNKNOWN * len(merged) + len(mapping.members))
            merged = Object({name: member_of(mapping, name) for name in merged} | mapping.members)
            resource = mapping
        elif isinstance(mapping, Null):
            continue
        else:
            merged.update(_keyed_by_themselves(mapping, scope.budget))
        marks |= own_marks
    if resource is not None:
        return marked(Partial(ANY, resource.origin, True, members=merged), marks)
    shared = _shared_map_type(mappings)
    return marked(map_of(merged, shared.element) if shared else merged, marks)


def _check_kinds(mappings: list[Value]) -> None:
    """Terraform checks no further than the first argument of no type, such as a bare null."""
    for mapping in mappings:
        if not isinstance(mapping, (Members, Partial)):
            if type_of(mapping) == ANY:
                return
            checked_type(mapping, MAPPINGS)
    is_null_object = bool(mappings) and isinstance(mappings[0], Null) and mappings[0].type.names
    if is_null_object and all(mapping == mappings[0] for mapping in mappings):
        raise Invalid("every argument is a null object of one type, which Terraform can't merge")


def _keyed_by_themselves(unchecked: Value, budget: Budget) -> dict[str, Value]:
    """Past its check, Terraform takes an empty list or a set of strings too."""
    if isinstance(unchecked, Items) and (not unchecked or isinstance(unchecked, Set)):
        budget.spend(len(unchecked))
        if all(isinstance(item, str) for item in unchecked):
            return {str(item): item for item in unchecked}
    raise wrong_kind(unchecked, "a map or an object")


def _shared_map_type(mappings: list[Value]) -> Type | None:
    if not mappings or any(isinstance(mapping, Object) for mapping in mappings):
        return None
    first, *others = set(map(type_of, mappings))
    return first if first.kind == "map" and not others else None


def _unknown_type(mappings: list[Value], budget: Budget) -> Type:
    attributes: dict[str, Type] = {}
    has_unknown_keys = False
    for mapping in mappings:
        if type_of(mapping) == ANY:
            return ANY
        type = checked_type(mapping, MAPPINGS)
        budget.spend(len(mapping if isinstance(mapping, Map) else type.parts))
        if isinstance(mapping, Map):
            attributes |= dict.fromkeys(mapping, type.element)
        elif type.kind == "map":
            has_unknown_keys |= isinstance(mapping, Unknown)
        elif not isinstance(mapping, Null):
            attributes |= type.attributes
    return _shared_map_type(mappings) or (ANY if has_unknown_keys else object_type(attributes))
