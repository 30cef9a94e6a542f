"""Read from a block's source what a plan leaves out, `dynamic` blocks above all.

Each part is read once and kept, since every call of a module asks for it again.
"""

from collections.abc import Iterator
from functools import cached_property

from scanner.bundle.wiring.traversals import Traversal, traversals
from scanner.bundle.wiring.uses import TOP_LEVEL, ArgumentUse, EnclosingBlock, Iterators, through
from scanner.hcl.blocks import Block
from scanner.hcl.problems import BadSyntax, SyntaxProblem
from scanner.lang.budget import Budget
from scanner.loader import bodies
from scanner.loader.bodies import Body, Expression, arguments_of, body_of


class SourceArgument:
    def __init__(self, expression: Expression) -> None:
        self._expression = expression

    @cached_property
    def reads(self) -> list[Traversal]:
        try:
            return traversals(self._expression.node())
        except (BadSyntax, RecursionError):
            problem = SyntaxProblem("Unreadable expression", "", self._expression.place().line)
            self._expression.block.source.problems.append(problem)
            return []


class SourceNestedBlock:
    """A block inside a resource. Only a dynamic one has `for_each`."""

    def __init__(self, block: bodies.Nested) -> None:
        self._body = block.body
        self.iterator = block.iterator
        self.for_each = SourceArgument(block.for_each) if block.for_each else None

    @cached_property
    def members(self) -> dict[str, "Member"]:
        return _members(self._body)


Member = SourceArgument | list[SourceNestedBlock]
"""An argument, or the nested blocks of one type, static and dynamic, in the order written."""


def arguments(block: Block) -> dict[str, Member]:
    return _members(Body(arguments_of(block), {}))


def members(block: Block) -> dict[str, Member]:
    """Give the arguments and nested blocks of a resource."""
    return _members(body_of(block))


def _members(body: Body) -> dict[str, Member]:
    nested = {type: list(map(SourceNestedBlock, blocks)) for type, blocks in body.blocks.items()}
    return {**{name: SourceArgument(each) for name, each in body.arguments.items()}, **nested}


def has_dynamic(blocks: list[SourceNestedBlock], budget: Budget) -> bool:
    pending: list[Member] = [blocks]
    while pending:
        member = pending.pop()
        for block in member if isinstance(member, list) else ():
            if block.for_each:
                return True
            budget.spend(1 + len(block.members))
            pending += block.members.values()
    return False


def uses(name: str, member: Member, budget: Budget) -> Iterator[ArgumentUse]:
    """Give an argument, or every argument at any depth in the nested blocks of one type."""
    pending: list[tuple[str, Member, EnclosingBlock, Iterators]] = [(name, member, TOP_LEVEL, {})]
    while pending:
        name, member, place, iterators = pending.pop()
        if isinstance(member, SourceArgument):
            yield ArgumentUse(name, place, _reads(member.reads, iterators, budget))
            continue
        for index, block in enumerate(member):
            inside = iterators
            if block.for_each:
                collection = _reads(block.for_each.reads, iterators, budget)
                inside = {**iterators, block.iterator: collection}
            budget.spend(2)
            place = EnclosingBlock(name, index)
            pending += ((key, each, place, inside) for key, each in block.members.items())


def _reads(written: list[Traversal], iterators: Iterators, budget: Budget) -> list[Traversal]:
    budget.spend(1 + len(written))
    return through(iterators, written, budget)
