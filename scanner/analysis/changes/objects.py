"""The objects in a state: real ones, or those that applying the old code must have left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scanner.analysis.changes.tree import Tree
from scanner.terraform.addresses import Address, Key, Keys, Names, Step


@dataclass(eq=False, slots=True)
class Object:
    """One instance, or through `Keys` several. At a module call it is all that the call holds."""

    block: Names
    """Where it was before any move."""
    address: Address
    has_moved: bool = False
    was_blocked: bool = False
    """A move was skipped, because its target was taken."""
    is_picked_over: bool = False
    """Some of a call's unknown inside was moved out, so there may be nothing left."""

    @property
    def is_certain(self) -> bool:
        """Whether it must exist, given that every block has an instance."""
        return not self.is_picked_over and all(_is_certain(step.key) for step in self.address)


def _is_certain(key: Key) -> bool:
    if not isinstance(key, Keys):
        return True
    return 0 not in key.taken if key.repetition == "count" else not key.taken


def objects_of(tree: Tree) -> list[Object]:
    return [
        Object(
            holder.names,
            tuple(Step(b.names[-1], b.repetition and Keys(b.repetition)) for b in path),
        )
        for holder in tree.holders()
        if (path := tree.path_to(holder.names))
    ]


def coincide(ours: Sequence[Step], theirs: Sequence[Step]) -> bool:
    """Whether two addresses with the same names must share an instance."""
    return all(_same_key(a.key, b.key) for a, b in zip(ours, theirs, strict=False))


def _same_key(a: Key, b: Key) -> bool:
    if isinstance(a, Keys) and isinstance(b, Keys):
        return a.repetition == b.repetition
    if isinstance(b, Keys):
        a, b = b, a
    return (
        (b == 0 and a.repetition == "count" and 0 not in a.taken) if isinstance(a, Keys) else a == b
    )


@dataclass(slots=True)
class Index:
    """Objects by the names in their addresses, one level for each step."""

    here: dict[Object, None] = field(default_factory=dict)
    below: dict[str, "Index"] = field(default_factory=dict)

    def add(self, found: Object) -> None:
        node = self
        for step in found.address:
            node = node.below.get(step.name) or node.below.setdefault(step.name, Index())
        node.here[found] = None

    def remove(self, found: Object) -> None:
        del self.at([step.name for step in found.address]).here[found]

    def at(self, names: Sequence[str]) -> "Index":
        node = self
        for name in names:
            node = node.below.get(name, _EMPTY)
        return node

    def above(self, names: Names) -> Iterator[Object]:
        """Give the objects at the calls that lead to `names`."""
        node = self
        for name in names[:-1]:
            node = node.below.get(name, _EMPTY)
            yield from node.here

    def everything(self) -> Iterator[Object]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield from node.here
            pending += node.below.values()


_EMPTY = Index()
