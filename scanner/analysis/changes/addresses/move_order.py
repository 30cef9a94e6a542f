"""The order in which Terraform applies `moved` blocks."""

import functools
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter

from scanner.analysis.changes.addresses.index import AddressIndex
from scanner.analysis.changes.addresses.statements import Moved
from scanner.terraform.addresses import ANY_KEY, Address, names_of


def in_apply_order(moves: Sequence[Moved]) -> list[Moved]:
    """Give the order in which Terraform applies them. Raises `CycleError`, listing indexes.

    A move follows one that delivers its source, or delivers what either of its ends lies in. It
    precedes one that takes away what either of its ends lies in.
    """
    return _in_apply_order(tuple(moves))


@functools.lru_cache(maxsize=1)  # Checking moves and applying them ask one after the other.
def _in_apply_order(moves: tuple[Moved, ...]) -> list[Moved]:
    sources, targets = [move.source for move in moves], [move.target for move in moves]
    by_source, by_target = _Ends(sources), _Ends(targets)
    order: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(range(len(moves)), ()))

    def nest(later: int, earlier: int) -> None:
        if later != earlier and not _only_rekeys_around(moves[later], moves[earlier]):
            order.add(later, earlier)

    for index, (source, target) in enumerate(zip(sources, targets, strict=True)):
        order.add(index, *(other for other in by_target.same(source) if other != index))
        for end in (source, target):
            for outer in by_target.around(end):
                nest(index, outer)
            for outer in by_source.around(end):
                nest(outer, index)
    return [moves[index] for index in order.static_order()]


def _only_rekeys_around(outer: Moved, inner: Moved) -> bool:
    """Whether `outer` only changes a call's key. The moves inside that module then run after it."""
    is_rekey = outer.is_of_calls and names_of(outer.old) == names_of(outer.new)
    return is_rekey and len(outer.prefix) < len(inner.prefix)


class _Ends:
    """The `from` or the `to` of every move. Searches give positions in the list of moves."""

    def __init__(self, ends: Sequence[Address]) -> None:
        self._ends = ends
        self._index = AddressIndex((end, n) for n, end in enumerate(ends))

    def same(self, end: Address) -> Iterator[int]:
        """Find the equal ends. A call also equals its own instances, but a resource does not."""
        if end[-1].is_call:
            return self._index.at(end)
        return (n for n in self._index.at(end) if self._ends[n][-1].key == end[-1].key)

    def around(self, end: Address) -> Iterator[int]:
        yield from self._index.above(end)
        if not end[-1].is_call and end[-1].key != ANY_KEY:
            yield from (n for n in self._index.at(end) if self._ends[n][-1].key == ANY_KEY)
