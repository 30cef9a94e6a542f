"""A block's arguments as expressions, and its nested blocks, with overrides applied.

Nothing is parsed until it is asked for, and then only once.
"""

import functools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from scanner.hcl.blocks import Block, Value
from scanner.hcl.parser import Node, parse_expression, parse_json
from scanner.hcl.parser.nodes import Literal, Reference
from scanner.hcl.problems import BadSyntax, too_deep
from scanner.hcl.reader.json_syntax import JsonBlock
from scanner.hcl.reader.native import NativeBlock
from scanner.lang.references import references
from scanner.loader.overrides import Overridden

_DYNAMIC = "dynamic"
_LONGEST_REMEMBERED = 2000


class SourcePlace(NamedTuple):
    file: str
    line: int


def place_of(block: Block) -> SourcePlace:
    return SourcePlace(block.source.name, block.line)


class _Parsed(Struct, frozen=True, gc=False):
    node: Node
    references: Sequence[Reference]


class Expression:
    """One argument. Parsing it may raise `BadSyntax`: no reader checks the templates in JSON."""

    __slots__ = ("_parsed", "block", "name")

    def __init__(self, block: Block, name: str) -> None:
        self.block, self.name = block, name
        self._parsed: _Parsed | None = None

    @property
    def is_json(self) -> bool:
        return isinstance(self.block, JsonBlock)

    def node(self) -> Node:
        return (self._parsed or self._parse()).node

    def references(self) -> Sequence[Reference]:
        return (self._parsed or self._parse()).references

    def constant_node(self) -> Node:
        """Parse it where nothing can be referred to, so that a string in JSON is only a string."""
        if isinstance(self.block, JsonBlock):
            return _tree_of(self.block, self.name, has_templates=False)
        return (self._parsed or self._parse()).node

    def _parse(self) -> _Parsed:
        block = self.block
        if (
            isinstance(block, JsonBlock)
            or len(text := block.text_of(self.name)) > _LONGEST_REMEMBERED
        ):
            self._parsed = _with_references(_tree_of(block, self.name, has_templates=True))
        else:
            self._parsed = _parse_short(text)
        return self._parsed

    def place(self, offset: int = 0) -> SourcePlace:
        """Give the line of an offset in the expression's text."""
        line = self.block.line_of(self.name)
        if offset and not self.is_json:
            line += self.block.text_of(self.name).count("\n", 0, offset)
        return SourcePlace(self.block.source.name, line)


def _tree_of(block: Block, name: str, *, has_templates: bool) -> Node:
    try:
        if isinstance(block, JsonBlock):
            return parse_json(block.source.text, block.offset_of(name), has_templates=has_templates)
        return parse_expression(block.text_of(name))
    except BadSyntax as error:
        raise _as_limit(error) from None


@functools.lru_cache(maxsize=32_768)
def _parse_short(text: str) -> _Parsed:
    try:
        return _with_references(parse_expression(text))
    except BadSyntax as error:
        raise _as_limit(error) from None


def _with_references(node: Node) -> _Parsed:
    return _Parsed(node, () if isinstance(node, Literal) else tuple(references(node)))


def _as_limit(error: BadSyntax) -> Exception:
    """Deep nesting meets a limit of ours, and is no fault of the code."""
    return RecursionError() if error.summary == too_deep(0).summary else error


class Nested(Struct, frozen=True):
    """A block inside another. A `dynamic` one has `for_each`, and `body` is its `content`."""

    body: "Body"
    for_each: Expression | None = None
    iterator: str = ""


class Body(Struct, frozen=True):
    arguments: dict[str, Expression]
    blocks: dict[str, list[Nested]]
    """By type, static and dynamic ones together, in the order written."""


def arguments_of(block: Block) -> dict[str, Expression]:
    if isinstance(block, Overridden):
        return {name: each for layer in block.layers for name, each in arguments_of(layer).items()}
    return {name: Expression(block, name) for name in block.arguments}


def body_of(block: Block, without: Collection[str] = ()) -> Body:
    """An override replaces arguments one by one, and nested blocks by their type."""
    body = Body({}, {})
    for layer in block.layers if isinstance(block, Overridden) else [block]:
        nested: dict[str, list[Nested]] = {}
        for child in _children(layer):
            if child.type == _DYNAMIC and child.labels:
                nested.setdefault(child.labels[0], []).extend(_dynamic(child))
            elif child.type not in without:
                nested.setdefault(child.type, []).append(Nested(body_of(child)))
        for name in layer.arguments:
            if name not in without and name != _DYNAMIC:
                body.arguments[name] = Expression(layer, name)
                body.blocks.pop(name, None)
        for name, blocks in nested.items():
            body.blocks[name] = blocks
            body.arguments.pop(name, None)
    return body


def _dynamic(block: Block) -> Iterator[Nested]:
    if "for_each" in block.arguments:
        iterator = block.reference("iterator") or block.labels[0]
        for content in block.blocks("content")[:1]:
            yield Nested(body_of(content), Expression(block, "for_each"), iterator)


def _children(block: Block) -> Sequence[Block]:
    """Only a `dynamic` beside or inside it shows that an object in JSON is a block."""
    if isinstance(block, NativeBlock):
        return [child.within(block.source) for child in block.children]
    assert isinstance(block, JsonBlock)
    generated = {child.labels[0] for child in block.blocks(_DYNAMIC, 1)}
    labels = {
        name: int(name == _DYNAMIC)
        for name in block.arguments
        if name == _DYNAMIC or name in generated or _holds_dynamic(block.value(name))
    }
    return [child for child in block.all_blocks(labels) if child.type in labels]


def _holds_dynamic(value: Value) -> bool:
    if isinstance(value, dict):
        bodies = (
            body for each in _objects(value.get(_DYNAMIC)) for body in _objects(*each.values())
        )
        return any("for_each" in body for body in bodies) or _holds_dynamic(list(value.values()))
    return isinstance(value, list) and any(map(_holds_dynamic, value))


def _objects(*values: Value) -> list[dict[str, Value]]:
    """JSON spells blocks as an object, or as a list of objects."""
    listed = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return [each for each in listed if isinstance(each, dict)]


def expressions_in(body: Body) -> Iterator[Expression]:
    """Give the expressions at any depth, but not those in the `content` of a `dynamic` block."""
    yield from body.arguments.values()
    for blocks in body.blocks.values():
        for nested in blocks:
            yield from [nested.for_each] if nested.for_each else expressions_in(nested.body)
