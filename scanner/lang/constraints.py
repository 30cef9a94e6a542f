"""Read a variable's `type`, and fit a value to it: fill in defaults, then convert."""

from typing import NamedTuple

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.evaluation import evaluate
from scanner.lang.marks import marked
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, BOOL, NUMBER, STRING, Kind, Type, object_type, tuple_type
from scanner.lang.unification import can_convert, unify
from scanner.lang.values import (
    Cause,
    Items,
    Marked,
    Members,
    Null,
    Object,
    Tuple,
    Unknown,
    Value,
    type_of,
)

_KEYWORDS = {"string": STRING, "number": NUMBER, "bool": BOOL, "any": ANY}
_COLLECTIONS: dict[str, Kind] = {"list": "list", "set": "set", "map": "map"}
_EVERY_ELEMENT = None
_UNTYPED = Cause("limit", "a collection with defaults", "in which some items have no type")

_Place = str | int | None


class TypeConstraint(NamedTuple):
    type: Type
    defaults: dict[str, Value]
    """Those of an object's optional attributes."""
    inner: dict[_Place, "TypeConstraint"]
    """The parts that have defaults, by attribute name, tuple index or `_EVERY_ELEMENT`."""

    def fit(self, value: Value) -> Value:
        return convert(self.with_defaults(value), self.type)

    def with_defaults(self, value: Value) -> Value:
        if not (self.defaults or self.inner):
            return value
        if isinstance(value, Marked):
            return marked(self.with_defaults(value.value), value.marks)
        if isinstance(value, Items):
            items = Tuple([self._inside(place, item) for place, item in enumerate(value)])
            return items if isinstance(value, Tuple) else _collected(items, value)
        if not isinstance(value, Members):
            return value
        members = dict(value)
        for name, default in self.defaults.items():
            given = members.get(name, default)
            is_null = isinstance(given.value if isinstance(given, Marked) else given, Null)
            members[name] = default if is_null else given
        filled = Object({name: self._inside(name, item) for name, item in members.items()})
        return filled if isinstance(value, Object) else _collected(filled, value)

    def _inside(self, place: _Place, value: Value) -> Value:
        inner = self.inner.get(place) or self.inner.get(_EVERY_ELEMENT)
        return inner.with_defaults(value) if inner else value


def _collected(filled: Tuple | Object, original: Items | Members) -> Value:
    """Make a list, a set or a map again, if the items still have a type in common."""
    if not filled:
        return original
    element = unify(type_of(filled).parts)
    # Terraform makes odd things of items that share a type only by way of `any`.
    if element and not all(_fits(part, element) for part in type_of(filled).parts):
        return Unknown(ANY, _UNTYPED)
    try:
        return convert(filled, Type(type_of(original).kind, (element,))) if element else filled
    except Invalid:
        return filled


def _fits(item: Type, element: Type) -> bool:
    return item == ANY if element == ANY else can_convert(item, element)


UNCONSTRAINED = TypeConstraint(ANY, {}, {})


def read_constraint(node: Node, scope: Scope) -> TypeConstraint:
    """Read a variable's type. `scope` is for the defaults, which can refer to nothing."""
    if isinstance(node, n.Reference) and not node.steps and node.name in ("list", "map"):
        return TypeConstraint(Type(_COLLECTIONS[node.name], (ANY,)), {}, {})
    return read_type(node, scope)


def read_type(node: Node, scope: Scope) -> TypeConstraint:
    """Anywhere but at the top of a variable's type, a collection must name its elements' type."""
    if isinstance(node, n.Reference) and not node.steps and node.name in _KEYWORDS:
        return TypeConstraint(_KEYWORDS[node.name], {}, {})
    if isinstance(node, n.Call) and len(node.arguments) == 1:
        [argument] = node.arguments
        if node.name in _COLLECTIONS:
            element = read_type(argument, scope)
            type = Type(_COLLECTIONS[node.name], (element.type,))
            return _constraint(type, {}, {_EVERY_ELEMENT: element})
        if node.name == "tuple" and isinstance(argument, n.TupleOf):
            items = [read_type(item, scope) for item in argument.items]
            return _constraint(tuple_type(item.type for item in items), {}, dict(enumerate(items)))
        if node.name == "object" and isinstance(argument, n.ObjectOf):
            return _object(argument, scope)
    raise Invalid("this is no type. Write one such as string or list(string)", node.start)


def _object(node: n.ObjectOf, scope: Scope) -> TypeConstraint:
    attributes: dict[str, TypeConstraint] = {}
    optional, defaults = set(), {}
    for key, part in node.pairs:
        name = key.value if isinstance(key, n.Literal) else None
        if not isinstance(name, str) or (name.isascii() and key.end - key.start > len(name)):
            raise Invalid("the attributes of an object type must have unquoted names", key.start)
        if name in attributes:
            raise Invalid(f'this object type has the attribute "{name}" twice', key.start)
        given = [part]
        if isinstance(part, n.Call) and part.name == "optional" and 1 <= len(part.arguments) <= 2:
            given = part.arguments
            optional.add(name)
        attributes[name] = read_type(given[0], scope)
        if len(given) == 2:
            try:
                defaults[name] = convert(evaluate(given[1], scope), attributes[name].type)
            except Invalid as error:
                message = f'in the default of "{name}", {error.message}'
                raise Invalid(message, given[1].start) from None
    type = object_type({name: each.type for name, each in attributes.items()}, optional)
    return _constraint(type, defaults, dict(attributes.items()))


def _constraint(
    type: Type, defaults: dict[str, Value], parts: dict[_Place, TypeConstraint]
) -> TypeConstraint:
    inner = {place: part for place, part in parts.items() if part.defaults or part.inner}
    return TypeConstraint(type, defaults, inner)
