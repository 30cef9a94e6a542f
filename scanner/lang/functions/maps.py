"""Functions that read and build maps and objects."""

from scanner.lang.calling import Parameter, function
from scanner.lang.collections import list_of, map_of
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.functions.parameters import ANYTHING, CONTAINER, LISTS, checked_type, wrong_kind
from scanner.lang.marks import marked, unmarked, unmarked_deep
from scanner.lang.scope import Scope
from scanner.lang.types import (
    ANY,
    MAPPINGS,
    STRING,
    Type,
    list_type,
    map_type,
    object_type,
    tuple_type,
)
from scanner.lang.unknowns import member_of, unknown_from
from scanner.lang.values import (
    Items,
    List,
    Map,
    Members,
    Null,
    Object,
    Partial,
    Tuple,
    Unknown,
    Value,
    is_wholly_known,
    summary_of,
    type_of,
)

_STRINGS = list_type(STRING)
_OPEN_CONTAINER = ANYTHING._replace(shallow=True)


@function("keys", CONTAINER._replace(unknown=True))
def keys(given: Value) -> Value:
    mapping, marks = unmarked(given)
    if isinstance(mapping, Members):
        names = sorted(mapping)
        return marked(list_of(names, STRING) if isinstance(mapping, Map) else Tuple(names), marks)
    type = checked_type(mapping, MAPPINGS)
    return marked(Tuple(type.names) if type.kind == "object" else Unknown(_STRINGS), marks)


def _values_type(mapping: Value) -> Type:
    type = checked_type(mapping, MAPPINGS)
    return list_type(type.element) if type.kind == "map" else tuple_type(type.parts)


@function("values", CONTAINER, returns=_values_type)
def values(given: Value) -> Value:
    mapping, marks = unmarked(given)
    if not isinstance(mapping, Members):
        raise wrong_kind(mapping, "a map or an object")
    items = Tuple([mapping[key] for key in sorted(mapping)])
    return marked(list_of(items, mapping.type.element) if type(mapping) is Map else items, marks)


@function(
    "lookup",
    _OPEN_CONTAINER._replace(null=False),
    Parameter(STRING, null=True, unknown=True, marked=True),
    rest=_OPEN_CONTAINER,
    never_null=False,
    takes_scope=True,
)
def lookup(scope: Scope, given: Value, given_key: Value, *defaults: Value) -> Value:
    (mapping, marks), (key, key_marks) = unmarked(given), unmarked(given_key)
    if len(defaults) > 1:
        raise Invalid(f"it takes 2 or 3 arguments, not {2 + len(defaults)}")
    default = defaults[0] if defaults else None
    if default is not None and not isinstance(mapping, Object):
        default = _as_element(scope, default, type_of(mapping))
    if isinstance(mapping, Unknown) and mapping.type == ANY and not isinstance(mapping, Partial):
        return unknown_from("lookup", mapping, key, *defaults)
    if isinstance(key, Null):
        raise Invalid("the key must not be null")
    found: Value | None
    if isinstance(mapping, Members) and isinstance(key, str):
        found = mapping.get(key, default)
    elif isinstance(mapping, Partial) and isinstance(key, str):
        found = member_of(mapping, key)
        scope.is_guessing |= isinstance(unmarked(found)[0], (Items, Members))
    else:
        type = _type_at(mapping, key, default)
        found = None if type is None else unknown_from("lookup", mapping, key, *defaults, type=type)
    if found is None:
        raise Invalid("there is no such key, and no default")
    return marked(found, marks | key_marks)


def _as_element(scope: Scope, default: Value, mapping: Type) -> Value:
    """A map's default must suit its elements, even if the key is there."""
    if mapping.kind != "map":
        return default
    scope.budget.spend(summary_of(default).size)
    try:
        return convert(default, mapping.element)
    except Invalid as error:
        raise Invalid(f"as the default for this map, {error.message}") from None


def _type_at(mapping: Value, key: Value, default: "Value | None") -> Type | None:
    if isinstance(mapping, Partial):
        return ANY
    type = checked_type(mapping, MAPPINGS)
    if type.kind == "map":
        return type.element
    if not isinstance(key, str):
        return ANY
    return type.attributes.get(key, None if default is None else type_of(default))


def _zipped_type(names: Value, items: Value) -> Type:
    type = checked_type(items, LISTS)
    if type.kind == "list":
        return map_type(type.element)
    if not is_wholly_known(names):
        return ANY
    return object_type(dict(zip(_keys_for(names, len(type.parts)), type.parts, strict=True)))


@function(
    "zipmap", Parameter(_STRINGS, partly_unknown=True, marked=True), CONTAINER, returns=_zipped_type
)
def zipmap(names: Value, given: Value) -> Value:
    items, marks = unmarked(given)
    if not is_wholly_known(names):
        return marked(Unknown(_zipped_type(names, items)), marks | unmarked(names)[1])
    if not isinstance(items, (List, Tuple)):
        raise wrong_kind(items, "a list or a tuple")
    zipped = Object(zip(_keys_for(names, len(items)), items, strict=True))
    result = map_of(zipped, items.type.element) if isinstance(items, List) else zipped
    return marked(result, marks | summary_of(names).marks)


def _keys_for(given: Value, count: int) -> list[str]:
    names, _ = unmarked_deep(given)
    assert isinstance(names, List)
    if len(names) != count:
        raise Invalid("there must be as many keys as values")
    texts = [name for name in names if isinstance(name, str)]
    if len(texts) < count:
        raise Invalid("a key must not be null")
    return texts


@function("transpose", map_type(_STRINGS), returns=map_type(_STRINGS))
def transpose(lists: Map) -> Map:
    keys_of: dict[str, list[str]] = {}
    for key in sorted(lists):
        if not isinstance(items := lists[key], List):
            raise Invalid("a list in the map must not be null")
        for item in items:
            if not isinstance(item, str):
                raise Invalid("a string in a list must not be null")
            keys_of.setdefault(item, []).append(key)
    return map_of({item: list_of(found, STRING) for item, found in keys_of.items()}, _STRINGS)
