"""Read from a block's source what a plan leaves out, `dynamic` blocks above all.

Each part is read once and kept, since every call of a module asks for it again.
"""

from collections.abc import Iterator
from functools import cached_property

from scanner.bundle.wiring.budget import Budget
from scanner.bundle.wiring.traversals import Traversal, traversals
from scanner.bundle.wiring.uses import TOP_LEVEL, Iterators, Place, Use, through
from scanner.configuration.arguments import argument_tree
from scanner.hcl.blocks import Block, Value
from scanner.hcl.problems import BadSyntax, Problem
from scanner.hcl.reader.json_syntax import JsonBlock
from scanner.hcl.reader.native import NativeBlock

_DYNAMIC = "dynamic"


class Argument:
    def __init__(self, block: Block, name: str) -> None:
        self.block, self.name = block, name

    @cached_property
    def reads(self) -> list[Traversal]:
        try:
            return traversals(argument_tree(self.block, self.name))
        except (BadSyntax, RecursionError):
            problem = Problem("Unreadable expression", "", self.block.line_of(self.name))
            self.block.source.problems.append(problem)
            return []


class Nested:
    """A block inside a resource, static or dynamic."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self.is_dynamic = block.type == _DYNAMIC

    @cached_property
    def bodies(self) -> list[dict[str, "Member"]]:
        bodies = self._block.blocks("content") if self.is_dynamic else [self._block]
        return [members(body) for body in bodies]

    @cached_property
    def iterator(self) -> str | None:
        return self._block.reference("iterator")

    @cached_property
    def for_each(self) -> list[Traversal]:
        is_set = "for_each" in self._block.arguments
        return Argument(self._block, "for_each").reads if is_set else []


Member = Argument | list[Nested]
"""An argument, or the nested blocks of one type, static and dynamic, in the order written."""


def arguments(block: Block) -> dict[str, Member]:
    return {name: Argument(block, name) for name in block.arguments}


def members(block: Block) -> dict[str, Member]:
    """Give the arguments and nested blocks of a resource, or of a block inside one."""
    nested: dict[str, list[Nested]] = {}
    for child in _children(block):
        is_dynamic = child.type == _DYNAMIC and child.labels
        nested.setdefault(child.labels[0] if is_dynamic else child.type, []).append(Nested(child))
    found = {**arguments(block), **nested}
    found.pop(_DYNAMIC, None)
    return found


def _children(block: Block) -> list[NativeBlock] | list[JsonBlock]:
    """Only a `dynamic` beside or inside it shows that an object in JSON is a block."""
    if isinstance(block, NativeBlock):
        return block.children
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
        return isinstance(value.get(_DYNAMIC), dict | list) or _holds_dynamic(list(value.values()))
    return isinstance(value, list) and any(map(_holds_dynamic, value))


def has_dynamic(blocks: list[Nested], budget: Budget) -> bool:
    pending: list[Member] = [blocks]
    while pending:
        member = pending.pop()
        for block in member if isinstance(member, list) else ():
            if block.is_dynamic:
                return True
            [body] = block.bodies
            budget.spend(1 + len(body))
            pending += body.values()
    return False


def uses(name: str, member: Member, budget: Budget) -> Iterator[Use]:
    """Give an argument, or every argument at any depth in the nested blocks of one type."""
    pending: list[tuple[str, Member, Place, Iterators]] = [(name, member, TOP_LEVEL, {})]
    while pending:
        name, member, place, iterators = pending.pop()
        if isinstance(member, Argument):
            yield Use(name, place, _reads(member.reads, iterators, budget))
            continue
        for index, block in enumerate(member):
            inside = iterators
            if block.is_dynamic:
                collection = _reads(block.for_each, iterators, budget)
                inside = {**iterators, block.iterator or name: collection}
            budget.spend(1 + len(block.bodies))
            for body in block.bodies:
                pending += ((key, body[key], Place(name, index), inside) for key in body)


def _reads(written: list[Traversal], iterators: Iterators, budget: Budget) -> list[Traversal]:
    budget.spend(1 + len(written))
    return through(iterators, written, budget)
