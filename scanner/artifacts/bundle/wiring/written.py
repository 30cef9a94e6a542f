"""Read from a block's source what a plan leaves out, `dynamic` blocks above all."""

from collections.abc import Iterator
from typing import NamedTuple

from scanner.artifacts.bundle.wiring.uses import TOP_LEVEL, Place, Use, through
from scanner.hcl import references
from scanner.hcl.blocks import Block, Value
from scanner.hcl.json_syntax import JsonBlock
from scanner.hcl.native import NativeBlock
from scanner.hcl.problems import BadSyntax
from scanner.hcl.references import Traversal

_DYNAMIC = "dynamic"
_Iterators = dict[str, list[Traversal]]


class Argument(NamedTuple):
    block: Block
    name: str

    def reads(self) -> list[Traversal]:
        try:
            if isinstance(self.block, JsonBlock):
                return references.in_json(self.block.value(self.name))
            return references.in_expression(self.block.text_of(self.name))
        except BadSyntax as error:
            self.block.source.report(error)
            return []


Member = Argument | list[Block]
"""An argument, or the nested blocks of one type, static and dynamic, in the order written."""


def members(block: Block) -> dict[str, Member]:
    nested: dict[str, list[Block]] = {}
    for child in _children(block):
        is_dynamic = child.type == _DYNAMIC and child.labels
        nested.setdefault(child.labels[0] if is_dynamic else child.type, []).append(child)
    arguments = {name: Argument(block, name) for name in block.arguments if name != _DYNAMIC}
    return {**arguments, **nested}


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


def _uses(name: str, member: Member, place: Place, iterators: _Iterators) -> Iterator[Use]:
    if isinstance(member, Argument):
        yield Use(name, place, _reads(member, iterators))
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


def _collection(dynamic: Block, iterators: _Iterators) -> list[Traversal]:
    if "for_each" not in dynamic.arguments:
        return []
    return _reads(Argument(dynamic, "for_each"), iterators)


def _reads(argument: Argument, iterators: _Iterators) -> list[Traversal]:
    reads = argument.reads()
    for name in iterators.keys() & {read[0] for read in reads}:
        reads = through(name, iterators[name], reads)
    return reads
