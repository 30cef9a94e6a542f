"""The `moved` blocks that one state would plan the same without."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from scanner.analysis.changes.addresses.implied_moves import imply_moves
from scanner.analysis.changes.addresses.objects import ManagedObject
from scanner.analysis.changes.addresses.plan import AddressPlan, is_occupied
from scanner.analysis.changes.addresses.statements import Moved
from scanner.analysis.changes.addresses.tree import BlockTree
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.terraform.addresses import Address, Names, Step, names_of, spell


def unneeded_moves(
    root: RootReporter,
    tree: BlockTree,
    objects: Sequence[ManagedObject],
    moves: Sequence[Moved],
    plan: AddressPlan,
) -> Iterator[Change]:
    """A block in a child applies once for each call, and is needed if any call needs it."""
    used = set(plan.used_moves)
    held_back = (
        _blocks_with_implied_move_off(root, tree, objects, moves, plan)
        if len(used) < len(moves)
        else set()
    )
    blocks: defaultdict[tuple[str, Address, Address], list[Moved]] = defaultdict(list)
    for move in moves:
        blocks[move.directory, move.old, move.new].append(move)
    targets = {names_of(move.target) for move in moves if _renames(move)}
    for uses in blocks.values():
        if not any(
            move in used
            or _names_any(move, held_back)
            or _starts_in_remote_module(move, tree, plan)
            for move in uses
        ):
            is_link = any(names_of(move.source) in targets for move in uses)
            yield _unneeded(root, uses[0], is_link)


def _renames(move: Moved) -> bool:
    return names_of(move.old) != names_of(move.new)


def _blocks_with_implied_move_off(
    root: RootReporter,
    tree: BlockTree,
    objects: Sequence[ManagedObject],
    moves: Sequence[Moved],
    plan: AddressPlan,
) -> set[Names]:
    """Give the blocks whose implied move is turned off only by moves that matched nothing."""
    with_all = imply_moves(objects, tree, moves, root.engine)
    with_used = imply_moves(objects, tree, plan.used_moves, root.engine)
    return {
        ours.block[: index + 1]
        for ours, theirs in zip(with_all, with_used, strict=True)
        for index, step in enumerate(ours.address)
        if step != theirs.address[index]
    }


def _names_any(move: Moved, blocks: set[Names]) -> bool:
    ends = (names_of(move.source), names_of(move.target))
    return any(end in blocks or end[:-1] in blocks for end in ends)


def _starts_in_remote_module(move: Moved, tree: BlockTree, plan: AddressPlan) -> bool:
    """A remote module's own moves may deliver an object to this move's source."""
    source = names_of(move.source)
    path = tree.path_to(source)
    return bool(path and len(path) < len(source) and is_occupied(plan.kept, path[-1].names))


def _unneeded(root: RootReporter, move: Moved, is_link: bool) -> Change:
    others = "workspaces and callers of its module" if move.prefix else "workspaces"
    fix = f"Other {others} may still need it. Delete it once they all have applied it."
    if is_link:
        fix += " It continues a chain, so delete the earlier moved blocks with it or before it."
    old, new = (spell((*map(Step, move.prefix), *end)) for end in (move.old, move.new))
    message = "This state no longer needs the moved block."
    return root.change("unneeded", "note", old, move.place, message, fix, new)
