"""Read from a block's source what a plan leaves out, `dynamic` blocks above all."""

from collections.abc import Iterator
from typing import NamedTuple

from scanner.artifacts.bundle.wiring.uses import TOP_LEVEL, Iterators, Place, Use, through
from scanner.hcl import references
from scanner.hcl.blocks import Block, Value
from scanner.hcl.json_syntax import JsonBlock
from scanner.hcl.native import NativeBlock
from scanner.hcl.problems import BadSyntax, Problem
from scanner.hcl.references import Traversal

_DYNAMIC = "dynamic"


class Argument(NamedTuple):
    block: Block
    name: str

    def reads(self) -> list[Traversal]:
        try:
            if isinstance(self.block, JsonBlock):
                return references.in_json(self.block.value(self.name))
            return references.in_expression(self.block.text_of(self.name))
        except (BadSyntax, RecursionError):
            problem = Problem("Unreadable expression", "", self.block.line_of(self.name))
            self.block.source.problems.append(problem)
            return []


Member = Argument | list[Block]
"""An argument, or the nested blocks of one type, static and dynamic, in the order written."""


def arguments(block: Block) -> dict[str, Member]:
    return {name: Argument(block, name) for name in block.arguments}


def members(block: Block) -> dict[str, Member]:
    """Give the arguments and nested blocks of a resource, or of a block inside one."""
    nested: dict[str, list[Block]] = {}
    for child in _children(block):
        is_dynamic = child.type == _DYNAMIC and child.labels
        nested.setdefault(child.labels[0] if is_dynamic else child.type, []).append(child)
    found = {**arguments(block), **nested}
    found.pop(_DYNAMIC, None)
    return found


def _children(block: Block) -> list[NativeBlock] | list[JsonBlock]:
    """Only a `dynamic` beside or inside it shows that an object in JSON is a block."""
    if isinstance(block, NativeBlock):
        return block.children
    assert isinstance(block, JsonBlock)
    dynamic = block.blocks(_DYNAMIC, 1)
    generated = {child.labels[0] for child in dynamic}
    static = [
        child
        for name in block.arguments
        if name != _DYNAMIC and (name in generated or _holds_dynamic(block.value(name)))
        for child in block.blocks(name)
    ]
    return sorted([*dynamic, *static], key=lambda child: child.start)


def _holds_dynamic(value: Value) -> bool:
    if isinstance(value, dict):
        return isinstance(value.get(_DYNAMIC), dict | list) or _holds_dynamic(list(value.values()))
    return isinstance(value, list) and any(map(_holds_dynamic, value))


def has_dynamic(blocks: list[Block]) -> bool:
    return any(block.type == _DYNAMIC or has_dynamic([*_children(block)]) for block in blocks)


def uses(name: str, member: Member) -> Iterator[Use]:
    """Give an argument, or every argument at any depth in the nested blocks of one type."""
    return _uses(name, member, TOP_LEVEL, {})


def _uses(name: str, member: Member, place: Place, iterators: Iterators) -> Iterator[Use]:
    if isinstance(member, Argument):
        yield Use(name, place, through(iterators, member.reads()))
        return
    for index, block in enumerate(member):
        bodies, inside = [block], iterators
        if block.type == _DYNAMIC:
            bodies = list(block.blocks("content"))
            iterator = block.reference("iterator") or name
            inside = {**iterators, iterator: _collection(block, iterators)}
        for body in bodies:
            for key, nested in members(body).items():
                yield from _uses(key, nested, Place(name, index), inside)


def _collection(dynamic: Block, iterators: Iterators) -> list[Traversal]:
    if "for_each" not in dynamic.arguments:
        return []
    return through(iterators, Argument(dynamic, "for_each").reads())
