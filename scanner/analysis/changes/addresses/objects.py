"""The objects in a state: real ones, or those that applying the old code must have left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scanner.analysis.changes.addresses.index import AddressIndex
from scanner.analysis.changes.addresses.tree import BlockTree
from scanner.facts.evaluated import Evaluated
from scanner.terraform.addresses import Address, Key, Keys, Names, Step


@dataclass(eq=False, slots=True)
class ManagedObject:
    """One instance in a state, or a stand-in for several.

    If a key in its address is `Keys`, it stands for every instance of that block. If its address
    ends at a module call, it stands for everything inside a module that was not read.
    """

    block: Names
    """Where it was before any move."""
    address: Address
    has_moved: bool = False
    was_blocked: bool = False
    """A move was skipped, because its target was taken."""
    may_be_emptied: bool = False
    """A `moved` or `removed` block took something out of this call, whose module was not read.

    The rest of the module may be empty, so losing it is not surely a destroy.
    """
    source: Evaluated | None = None
    """The old code's instance, if that was evaluated."""
    origin: Address = ()
    """Its address before any move."""

    def __post_init__(self) -> None:
        self.origin = self.origin or self.address

    @property
    def is_certain(self) -> bool:
        """Whether it must exist, given that every block has an instance."""
        return not self.may_be_emptied and all(_is_certain(step.key) for step in self.address)


def _is_certain(key: Key) -> bool:
    if not isinstance(key, Keys):
        return True
    return 0 not in key.taken if key.repetition == "count" else not key.taken


def objects_of(tree: BlockTree) -> list[ManagedObject]:
    """Give one stand-in object for each block, as applying this code would leave in a state."""
    return [
        ManagedObject(
            holder.names,
            tuple(Step(b.names[-1], b.repetition and Keys(b.repetition)) for b in path),
        )
        for holder in tree.blocks_with_objects()
        if (path := tree.path_to(holder.names))
    ]


def must_share_instance(ours: Sequence[Step], theirs: Sequence[Step]) -> bool:
    """Whether two addresses with the same names must share an instance."""
    return all(_same_key(a.key, b.key) for a, b in zip(ours, theirs, strict=False))


def _same_key(a: Key, b: Key) -> bool:
    if isinstance(a, Keys) and isinstance(b, Keys):
        return a.repetition == b.repetition
    if isinstance(b, Keys):
        a, b = b, a
    if isinstance(a, Keys):  # Of all the keys that a block may have, only `[0]` is sure.
        return b == 0 and a.repetition == "count" and 0 not in a.taken
    return a == b


def index_of(objects: Iterable[ManagedObject]) -> AddressIndex[ManagedObject]:
    return AddressIndex((each.address, each) for each in objects)
