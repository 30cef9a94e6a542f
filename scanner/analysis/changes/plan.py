"""What Terraform would plan for some objects, from their addresses alone."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from scanner.analysis.changes.implied import imply_moves
from scanner.analysis.changes.index import Index, every_instance
from scanner.analysis.changes.model import Engine
from scanner.analysis.changes.moving import Mover
from scanner.analysis.changes.objects import Object, index_of
from scanner.analysis.changes.statements import Mention, Moved, Statements
from scanner.analysis.changes.tree import Block, Tree
from scanner.terraform.addresses import ANY_KEY, Names, Step, names_of, repetition_of


class Fate(Enum):
    KEPT = auto()
    FORGOTTEN = auto()
    REMOVED = auto()
    """Destroyed, as a `removed` block asks."""
    UNDECLARED = auto()
    DISABLED = auto()
    """Destroyed by `count = 0`."""
    DROPPED = auto()
    """Destroyed because its block no longer gives its key."""
    REKEYED = auto()
    """Destroyed because its key is of the wrong kind for its block."""


class Outcome(NamedTuple):
    object: Object
    fate: Fate
    removal: Mention | None = None


class Plan(NamedTuple):
    outcomes: list[Outcome]
    created: list[Block]
    kept: Index[Object]
    used_moves: list[Moved]


def plan(
    objects: Sequence[Object],
    tree: Tree,
    statements: Statements,
    engine: Engine,
    applied: Collection[Moved] = (),
) -> Plan:
    """The statements must be valid. `objects` are left as they are."""
    copies = [replace(each) for each in objects]
    mover = Mover(imply_moves(copies, tree, statements.moves, engine), applied)
    mover.apply(statements.moves)
    removals: dict[Names, list[Mention]] = {}
    for removal in statements.removals:
        removals.setdefault(removal.names, []).append(removal)
        for call in mover.index.above(every_instance(removal.names)):
            call.is_picked_over = True
    outcomes = [_outcome(each, tree, removals, engine) for each in mover.index.within()]
    outcomes.sort(key=lambda outcome: outcome.object.block)
    kept = index_of(outcome.object for outcome in outcomes if outcome.fate is Fate.KEPT)
    created = [block for block in tree.holders() if not is_occupied(kept, block.names)]
    return Plan(outcomes, created, kept, mover.used)


def is_occupied(index: Index[Object], names: Names) -> bool:
    """Whether an object is at a block or inside it, or an unknown one may be."""
    pattern = every_instance(names)
    return any(index.within(pattern)) or any(index.above(pattern))


def fits(step: Step, block: Block) -> bool:
    """Whether a key is of the kind that the block gives. Which keys it gives is not known."""
    return step.key == ANY_KEY or repetition_of(step.key) == block.repetition


def forgets(removal: Mention, engine: Engine) -> bool:
    return engine == "opentofu" if removal.destroy is None else not removal.destroy


def _outcome(
    found: Object, tree: Tree, removals: dict[Names, list[Mention]], engine: Engine
) -> Outcome:
    names = names_of(found.address)
    path = tree.path_to(names)
    if path is None:
        covering = [each for n in range(len(names), 0, -1) for each in removals.get(names[:n], ())]
        if keeping := next((each for each in covering if forgets(each, engine)), None):
            return Outcome(found, Fate.FORGOTTEN, keeping)
        return (
            Outcome(found, Fate.REMOVED, covering[0])
            if covering
            else Outcome(found, Fate.UNDECLARED)
        )
    if not path[-1].is_live:
        return Outcome(found, Fate.DISABLED)
    if not all(map(fits, found.address, path)):
        return Outcome(found, Fate.REKEYED)
    return Outcome(found, Fate.DROPPED if tree.lacks(found.address) else Fate.KEPT)
