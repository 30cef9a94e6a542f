"""Find things by address, without visiting those whose keys rule them out."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from scanner.terraform.addresses import ANY_KEY, Address, Key, Keys, Step

T = TypeVar("T")


def every_instance(names: Iterable[str]) -> Address:
    return tuple(map(_with_any_key, names))


@functools.lru_cache(maxsize=4096)
def _with_any_key(name: str) -> Step:
    return Step(name, ANY_KEY)


class AddressIndex(Generic[T]):
    """A tree with a level for each step of an address. An unknown key matches every key."""

    __slots__ = ("_below", "_here")

    def __init__(self, entries: Iterable[tuple[Address, T]] = ()) -> None:
        self._here: dict[T, None] = {}
        self._below: dict[str, dict[Key, AddressIndex[T]]] = {}
        for address, item in entries:
            self.add(address, item)

    def add(self, address: Address, item: T) -> None:
        self._node(address)._here[item] = None

    def remove(self, address: Address, item: T) -> None:
        del self._node(address)._here[item]

    def at(self, pattern: Sequence[Step]) -> Iterator[T]:
        for node in self._matching(pattern):
            yield from node._here

    def above(self, pattern: Sequence[Step]) -> Iterator[T]:
        """Give what is at the calls that lead to `pattern`."""
        nodes = [self]
        for step in pattern[:-1]:
            if not (nodes := _below(nodes, step)):
                break
            for node in nodes:
                yield from node._here

    def within(self, pattern: Sequence[Step] = ()) -> Iterator[T]:
        """Give what is at `pattern` or anywhere under it."""
        pending = self._matching(pattern)[::-1]
        while pending:
            node = pending.pop()
            yield from node._here
            for by_key in reversed(node._below.values()):
                pending += reversed(by_key.values())

    def owned_by(self, call: Sequence[Step]) -> Iterator[T]:
        """Give what is at a call or at its own resources, and not in the calls that it makes."""
        for node in self._matching(call):
            yield from node._here
            for name, by_key in node._below.items():
                if not Step(name).is_call:
                    yield from (item for child in by_key.values() for item in child._here)

    def _node(self, address: Address) -> "AddressIndex[T]":
        node = self
        for name, key in address:
            by_key = node._below.setdefault(name, {})
            slot = ANY_KEY if isinstance(key, Keys) else key
            node = by_key.get(slot) or by_key.setdefault(slot, AddressIndex())
        return node

    def _matching(self, pattern: Sequence[Step]) -> list["AddressIndex[T]"]:
        nodes = [self]
        for step in pattern:
            if not (nodes := _below(nodes, step)):
                break
        return nodes


def _below(nodes: list[AddressIndex[T]], step: Step) -> list[AddressIndex[T]]:
    name, key = step
    found: list[AddressIndex[T]] = []
    for node in nodes:
        if (by_key := node._below.get(name)) is None:
            continue
        if type(key) is Keys:
            found += by_key.values()
        else:
            found += filter(None, (by_key.get(key), by_key.get(ANY_KEY)))
    return found
