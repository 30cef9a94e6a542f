"""What the plan and the source both tell: the names that each argument reads."""

from typing import NamedTuple

from scanner.hcl.references import Traversal


class Place(NamedTuple):
    """The innermost block around an argument, and its position among those of its type."""

    block_type: str
    block_index: int


TOP_LEVEL = Place("", -1)


class Use(NamedTuple):
    via: str
    place: Place
    reads: list[Traversal]


def through(iterator: str, collection: list[Traversal], reads: list[Traversal]) -> list[Traversal]:
    """Put what a `for_each` reads in place of its iterator."""
    others = [read for read in reads if read[0] != iterator]
    return reads if len(others) == len(reads) else list(dict.fromkeys(others + collection))
