"""Take an attribute or an element from a value."""

from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.marks import marked, unmarked
from scanner.lang.numbers import whole
from scanner.lang.types import ANY, MAPPINGS, NUMBER, STRING, Type, described
from scanner.lang.unknowns import member_of, unknown_from
from scanner.lang.values import (
    Items,
    Marked,
    Members,
    Null,
    Partial,
    Unknown,
    Value,
    is_number,
    type_of,
)


def attribute(value: Value, name: str) -> Value:
    """`name` is written in the code, so a message may quote it."""
    if isinstance(value, Members):
        if name not in value:
            raise Invalid(f'this object has no attribute "{name}"')
        return value[name]
    if isinstance(value, Marked):
        return marked(attribute(value.value, name), value.marks)
    if isinstance(value, Partial):
        return member_of(value, name)
    if isinstance(value, Null):
        raise Invalid(f'this value is null, so it has no attribute "{name}"')
    type = type_of(value)
    if type.kind == "object" and name not in type.names:
        raise Invalid(f'this object has no attribute "{name}"')
    if type != ANY and type.kind not in MAPPINGS:
        raise Invalid(f'this value is {described(type)}, so it has no attribute "{name}"')
    return unknown_from("index", value, name, type=_type_at(type, name))


def index(value: Value, key: Value) -> Value:
    if isinstance(value, Members) and isinstance(key, str) and key in value:
        return value[key]
    (collection, marks), (key, key_marks) = unmarked(value), unmarked(key)
    if isinstance(collection, Null):
        raise Invalid("this value is null, so it has no elements")
    if isinstance(key, Null):
        raise Invalid("an index must not be null")
    if isinstance(collection, Partial) and isinstance(key, str):
        return marked(member_of(collection, key), marks)
    type = type_of(collection)
    if ANY in (type, type_of(key)):
        return marked(unknown_from("index", collection, key), marks)
    if type.kind not in ("list", "tuple", *MAPPINGS):
        raise Invalid(f"this value is {described(type)}, which has no indexes or keys")
    try:
        key = convert(key, STRING if type.kind in MAPPINGS else NUMBER)
    except Invalid as error:
        raise Invalid(f"as an index of {described(type)}, {error.message}") from None
    # Terraform drops the marks of an object's key, and of any key when the result is unknown.
    if isinstance(key, Unknown):
        element = type.element if type.kind in ("list", "map") else ANY
        return marked(unknown_from("index", collection, key, type=element), marks)
    is_dropped = type.kind == "object" or (isinstance(collection, Unknown) and type.kind != "tuple")
    return marked(_element(collection, type, key), marks if is_dropped else marks | key_marks)


def _element(collection: Value, type: Type, key: Value) -> Value:
    if isinstance(key, str):
        if isinstance(collection, Members) and key in collection:
            return collection[key]
        if isinstance(collection, Members) or (type.kind == "object" and key not in type.names):
            raise Invalid(f"this {type.kind} has no such key")
        return unknown_from("index", collection, key, type=_type_at(type, key))
    if not isinstance(collection, Items) and type.kind == "list":
        return unknown_from("index", collection, key, type=type.element)
    position = whole(key) if is_number(key) else None
    length = len(collection if isinstance(collection, Items) else type.parts)
    if position is None or not 0 <= position < length:
        raise Invalid(f"this {type.kind} has no such index" + ("" if length else ": it is empty"))
    if isinstance(collection, Items):
        return collection[position]
    return unknown_from("index", collection, key, type=type.parts[position])


def _type_at(type: Type, name: str) -> Type:
    if type.kind == "object":
        return type.parts[type.names.index(name)]
    return type.element if type.kind == "map" else ANY
