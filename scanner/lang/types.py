"""Terraform's types."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

Kind = Literal["string", "number", "bool", "any", "list", "set", "map", "tuple", "object"]

PRIMITIVES = ("string", "number", "bool")
COLLECTIONS = ("list", "set", "map")
SEQUENCES = ("list", "set", "tuple")
MAPPINGS = ("map", "object")


class Type(Struct, frozen=True, cache_hash=True):
    kind: Kind
    parts: tuple["Type", ...] = ()
    """A collection's element type, a tuple's item types, or an object's attribute types."""
    names: tuple[str, ...] = ()
    """An object's attribute names, sorted."""
    optional: frozenset[str] = frozenset()
    """Only a variable's type has optional attributes. A value's type never does."""

    @property
    def element(self) -> "Type":
        return self.parts[0]

    @property
    def attributes(self) -> dict[str, "Type"]:
        return dict(zip(self.names, self.parts, strict=True))

    def with_parts(self, parts: Iterable["Type"]) -> "Type":
        return Type(self.kind, tuple(parts), self.names)


STRING = Type("string")
NUMBER = Type("number")
BOOL = Type("bool")
ANY = Type("any")
"""As a constraint it takes every value. As a value's type it says that the type is not known."""


def list_type(element: Type) -> Type:
    return Type("list", (element,))


def set_type(element: Type) -> Type:
    return Type("set", (element,))


def map_type(element: Type) -> Type:
    return Type("map", (element,))


def tuple_type(items: Iterable[Type]) -> Type:
    return Type("tuple", tuple(items))


def object_type(attributes: Mapping[str, Type], optional: Iterable[str] = ()) -> Type:
    names = tuple(sorted(attributes))
    return Type("object", tuple([attributes[name] for name in names]), names, frozenset(optional))


def without_optional(type: Type) -> Type:
    return type.with_parts(map(without_optional, type.parts)) if type.parts else type


def has_any(type: Type) -> bool:
    return type.kind == "any" or any(map(has_any, type.parts))


def described(type: Type) -> str:
    """Give a type for a message, as in `a list of strings` or `an object`."""
    if type.kind == "any":
        return "a value"
    if type.kind in COLLECTIONS and type.element.kind != "any":
        return f"a {type.kind} of {type.element.kind}s"
    return "an object" if type.kind == "object" else f"a {type.kind}"
