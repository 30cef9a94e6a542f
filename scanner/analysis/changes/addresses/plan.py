"""What Terraform would keep, destroy and create, judged by addresses alone and not by values."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from scanner.analysis.changes.addresses.implied_moves import imply_moves
from scanner.analysis.changes.addresses.index import AddressIndex, every_instance
from scanner.analysis.changes.addresses.moves import Mover
from scanner.analysis.changes.addresses.objects import ManagedObject, index_of
from scanner.analysis.changes.addresses.statements import Moved, RemovedOrImport, Statements
from scanner.analysis.changes.addresses.tree import BlockTree, DeclaredBlock
from scanner.analysis.changes.model import Engine
from scanner.terraform.addresses import ANY_KEY, Names, Step, names_of, repetition_of


class Fate(Enum):
    """What happens to an object that is already in the state."""

    KEPT = auto()
    FORGOTTEN = auto()
    """Dropped from the state by a `removed` block, and not destroyed."""
    REMOVED = auto()
    """Destroyed, as a `removed` block asks."""
    UNDECLARED = auto()
    """Destroyed because the code has no block for it."""
    DISABLED = auto()
    """Destroyed by `count = 0`."""
    DROPPED = auto()
    """Destroyed because its block no longer gives its key."""
    REKEYED = auto()
    """Destroyed because its key is of the wrong kind for its block."""


class ObjectOutcome(NamedTuple):
    object: ManagedObject
    fate: Fate
    removal: RemovedOrImport | None = None


class AddressPlan(NamedTuple):
    outcomes: list[ObjectOutcome]
    created: list[DeclaredBlock]
    kept: AddressIndex[ManagedObject]
    used_moves: list[Moved]


def plan(
    objects: Sequence[ManagedObject],
    tree: BlockTree,
    statements: Statements,
    engine: Engine,
    applied: Collection[Moved] = (),
) -> AddressPlan:
    """The statements must be valid. `objects` are left as they are."""
    copies = [replace(each) for each in objects]
    mover = Mover(imply_moves(copies, tree, statements.moves, engine), applied)
    mover.apply(statements.moves)
    removals: dict[Names, list[RemovedOrImport]] = {}
    for removal in statements.removals:
        removals.setdefault(removal.names, []).append(removal)
        for call in mover.index.above(every_instance(removal.names)):
            call.may_be_emptied = True
    outcomes = [_outcome(each, tree, removals, engine) for each in mover.index.within()]
    outcomes.sort(key=lambda outcome: outcome.object.block)
    kept = index_of(outcome.object for outcome in outcomes if outcome.fate is Fate.KEPT)
    created = [block for block in tree.blocks_with_objects() if not is_occupied(kept, block.names)]
    return AddressPlan(outcomes, created, kept, mover.used)


def is_occupied(index: AddressIndex[ManagedObject], names: Names) -> bool:
    """Whether an object is at a block or inside it, or an unknown one may be."""
    pattern = every_instance(names)
    return any(index.within(pattern)) or any(index.above(pattern))


def key_fits_block(step: Step, block: DeclaredBlock) -> bool:
    """Whether a key has the type that the block gives, such as a number for `count`."""
    return step.key == ANY_KEY or repetition_of(step.key) == block.repetition


def forgets(removal: RemovedOrImport, engine: Engine) -> bool:
    """Whether a `removed` block keeps the object. By default, OpenTofu does and Terraform not."""
    return engine == "opentofu" if removal.destroy is None else not removal.destroy


def _outcome(
    found: ManagedObject,
    tree: BlockTree,
    removals: dict[Names, list[RemovedOrImport]],
    engine: Engine,
) -> ObjectOutcome:
    names = names_of(found.address)
    path = tree.path_to(names)
    if path is None:
        covering = [each for n in range(len(names), 0, -1) for each in removals.get(names[:n], ())]
        if keeping := next((each for each in covering if forgets(each, engine)), None):
            return ObjectOutcome(found, Fate.FORGOTTEN, keeping)
        if covering:
            return ObjectOutcome(found, Fate.REMOVED, covering[0])
        return ObjectOutcome(found, Fate.UNDECLARED)
    if not path[-1].is_live:
        return ObjectOutcome(found, Fate.DISABLED)
    if not all(map(key_fits_block, found.address, path)):
        return ObjectOutcome(found, Fate.REKEYED)
    return ObjectOutcome(found, Fate.DROPPED if tree.lacks(found.address) else Fate.KEPT)
