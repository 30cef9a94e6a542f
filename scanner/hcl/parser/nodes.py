"""The nodes of an expression's tree. `start` and `end` are offsets in the text that was parsed."""

from collections.abc import Iterator, Sequence

from msgspec import Struct


class Node(Struct):
    start: int
    end: int

    def children(self) -> Sequence["Node"]:
        return ()


class Literal(Node):
    """A string with nothing to interpolate, a small whole number, `true`, `false` or `null`."""

    value: str | int | bool | None


class Numeral(Node):
    """Any other number, as written."""

    text: str


class Key(Struct, frozen=True):
    """A literal index in a reference: the `[0]` of `a.b[0]`."""

    value: str | int


class Reference(Node):
    """A name, and the attributes and literal indexes that follow it: `module.db["a"].port`."""

    name: str
    steps: tuple[str | Key, ...]


class Attribute(Node):
    source: Node
    name: str

    def children(self) -> Sequence[Node]:
        return (self.source,)


class Index(Node):
    source: Node
    key: Node

    def children(self) -> Sequence[Node]:
        return self.source, self.key


class Splat(Node):
    """`source[*].a.b`, in which `each` is `.a.b` of a `SplatItem`."""

    source: Node
    each: Node

    def children(self) -> Sequence[Node]:
        return self.source, self.each


class SplatItem(Node):
    pass


class Group(Node):
    """`(inner)`, or `"${inner}"`. Both give the value as it is."""

    inner: Node

    def children(self) -> Sequence[Node]:
        return (self.inner,)


class TupleOf(Node):
    items: list[Node]

    def children(self) -> Sequence[Node]:
        return self.items


class ObjectOf(Node):
    """A key that is a bare word has become a `Literal`."""

    pairs: list[tuple[Node, Node]]

    def children(self) -> Sequence[Node]:
        return [node for pair in self.pairs for node in pair]


class Call(Node):
    name: str
    arguments: list[Node]
    expands_last: bool

    def children(self) -> Sequence[Node]:
        return self.arguments


class Unary(Node):
    operator: str
    operand: Node

    def children(self) -> Sequence[Node]:
        return (self.operand,)


class Binary(Node):
    operator: str
    left: Node
    right: Node

    def children(self) -> Sequence[Node]:
        return self.left, self.right


class Conditional(Node):
    condition: Node
    if_true: Node
    if_false: Node

    def children(self) -> Sequence[Node]:
        return self.condition, self.if_true, self.if_false


class For(Node):
    """It builds an object if it has a `key`, and else a tuple. `key_name` may be empty."""

    key_name: str
    value_name: str
    collection: Node
    key: Node | None
    value: Node
    condition: Node | None
    groups: bool

    def children(self) -> Sequence[Node]:
        parts = self.collection, self.key, self.value, self.condition
        return [part for part in parts if part is not None]


class Template(Node):
    """Parts joined into a string. A `%{ if }` among them is a `Conditional`."""

    parts: list[Node]

    def children(self) -> Sequence[Node]:
        return self.parts


class TemplateLoop(Node):
    """A `%{ for }`: the strings that `loop` gives, joined."""

    loop: For

    def children(self) -> Sequence[Node]:
        return (self.loop,)


def walk(top: Node) -> Iterator[Node]:
    """Give every node of a tree, in the order written."""
    pending = [top]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children())
