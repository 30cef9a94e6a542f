"""The names that each argument reads, in one form for both the plan and the source."""

from typing import NamedTuple

from scanner.bundle.wiring.costs import steps_for_reads
from scanner.bundle.wiring.traversals import Traversal
from scanner.lang.budget import Budget


class EnclosingBlock(NamedTuple):
    """The innermost block around an argument, and its position among those of its type."""

    block_type: str
    block_index: int


TOP_LEVEL = EnclosingBlock("", -1)


class ArgumentUse(NamedTuple):
    via: str
    place: EnclosingBlock
    reads: list[Traversal]


Iterators = dict[str, list[Traversal]]
"""`each` and the iterators of `dynamic` blocks, with what their `for_each` reads."""


def through(iterators: Iterators, reads: list[Traversal], budget: Budget) -> list[Traversal]:
    """Put what a `for_each` reads in place of its iterator."""
    used = iterators.keys() & {read[0] for read in reads}
    if not used:
        return reads
    for each in (reads, *(iterators[name] for name in used)):
        budget.spend(steps_for_reads(each))
    direct = {read for read in reads if read[0] not in used}
    return sorted(direct.union(*(iterators[name] for name in used)))
