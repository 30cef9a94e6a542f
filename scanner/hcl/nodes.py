"""An expression as a tree."""

from typing import Literal, NamedTuple

Scalar = str | bool | int | float | None

Kind = Literal[
    "literal",  # `value` is its value.
    "variable",  # `value` is the name that a reference starts with.
    "access",  # The parts are a collection and a key, for `a.b` and `a["b"]` alike.
    "template",  # The parts are joined.
    "call",  # `value` is the function's name, and the parts are its arguments.
    "expansion",  # A last argument that is followed by `...`.
    "tuple",
    "object",  # The parts are keys and values in turn.
    "operation",  # `value` is the operator, over one part or two.
    "conditional",
    "for",  # `value` is the names that it binds, joined by commas. The collection comes first.
    "other",  # A splat or a template directive, with the expressions inside it.
    "text",  # `value` is an expression that has not been taken apart.
]


class Node(NamedTuple):
    kind: Kind
    value: Scalar = None
    parts: tuple["Node", ...] = ()


def literal(value: Scalar) -> Node:
    return Node("literal", value)


def access(collection: Node, key: Node) -> Node:
    return Node("access", None, (collection, key))
