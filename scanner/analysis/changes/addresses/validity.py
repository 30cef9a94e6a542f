"""The `moved`, `removed` and `import` blocks that Terraform rejects."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError
from typing import NamedTuple

from scanner.analysis.changes.addresses.move_order import in_apply_order
from scanner.analysis.changes.addresses.statements import Moved, RemovedOrImport, Statements
from scanner.analysis.changes.addresses.tree import BlockTree, DeclaredBlock
from scanner.analysis.changes.model import Engine
from scanner.terraform.addresses import (
    ANY_KEY,
    Address,
    Names,
    Step,
    names_of,
    repetition_of,
    spell,
)


class Rejection(NamedTuple):
    statement: Moved | RemovedOrImport
    message: str
    fix: str
    is_sure: bool = True
    """False if it presumes that a count is not 0."""

    @property
    def address(self) -> Address:
        each = self.statement
        return (*map(Step, each.prefix), *(each.old if isinstance(each, Moved) else each.address))


def rejections(tree: BlockTree, statements: Statements, engine: Engine) -> list[Rejection]:
    found = [each for move in statements.moves for each in _bad_move(tree, move)]
    found += _ambiguities([move for move in statements.moves if _is_live(tree, move.prefix)])
    if not found:
        found += _cycle(statements.moves)
    found += (each for removal in statements.removals for each in _bad_removal(tree, removal))
    found += (each for one in statements.imports for each in _bad_import(tree, one, engine))
    return found


def _is_live(tree: BlockTree, prefix: Names) -> bool:
    return not prefix or tree.blocks[prefix].is_live


def _bad_move(tree: BlockTree, move: Moved) -> Iterator[Rejection]:
    old = spell(move.old)
    if not move.is_well_formed:
        fix = "Name a resource on both sides or a module call on both, with literal keys."
        yield Rejection(move, f"{old} can't be moved to {spell(move.new)}.", fix)
    elif not _is_live(tree, move.prefix):
        return
    elif move.old == move.new:
        yield Rejection(move, f"{old} is moved to itself.", "Remove the moved block.")
    elif _must_exist(tree, move):
        fix = f"Rename the block to {spell(move.new)}, or remove the moved block."
        is_sure = all(step.key is None for step in move.old) or bool(tree.surely_has(move.source))
        yield Rejection(move, f"{old} is moved, but is still declared.", fix, is_sure)


def _must_exist(tree: BlockTree, move: Moved) -> bool:
    """Whether a move's `from` surely still exists. Without known keys, only `[0]` is sure."""
    names = move.prefix + names_of(move.old)
    path = tree.path_to(names)
    if path is None or len(path) < len(names):
        return False
    if move.is_of_instances and (is_there := tree.surely_has(move.source)) is not None:
        return is_there
    pairs = list(zip(path[len(move.prefix) :], move.old, strict=True))
    return all(_has_instance(*pair) for pair in (pairs if move.is_of_instances else pairs[:-1]))


def _has_instance(block: DeclaredBlock, step: Step) -> bool:
    return block.is_live and step.key in (None, 0) and repetition_of(step.key) == block.repetition


def _ambiguities(moves: Sequence[Moved]) -> Iterator[Rejection]:
    fix = "Keep one of the two moved blocks, or chain them."
    for move in _with_shared_start(moves):
        yield Rejection(move, f"{spell(move.old)} is moved to two addresses.", fix)
    for back in _with_shared_start([move._replace(old=move.new, new=move.old) for move in moves]):
        move = back._replace(old=back.new, new=back.old)
        yield Rejection(move, f"Two addresses are moved to {spell(move.new)}.", fix)


def _with_shared_start(moves: Sequence[Moved]) -> Iterator[Moved]:
    """Give each move that starts where another does, its own module's or a child's."""
    first: dict[tuple[Names, Address], Moved] = {}
    for move in moves:
        first.setdefault((move.prefix, move.source[len(move.prefix) :]), move)
    for move in moves:
        source, target = move.source, move.target
        for depth in range(len(move.prefix), len(source)):
            other = first.get((names_of(source[:depth]), source[depth:]))
            if other and (*source[:depth], *other.target[depth:]) != target:
                yield move
                break


def _cycle(moves: Sequence[Moved]) -> Iterator[Rejection]:
    try:
        in_apply_order(moves)
    except CycleError as error:
        move = moves[min(error.args[1])]
        message = f"The move of {spell(move.old)} is part of a cycle of moved blocks."
        yield Rejection(move, message, "Remove one moved block, or move in two applies.")


def _bad_removal(tree: BlockTree, removal: RemovedOrImport) -> Iterator[Rejection]:
    address = spell(removal.address)
    if any(step.key is not None for step in removal.address):
        fix = f"Write {'.'.join(names_of(removal.address))}: it covers every instance."
        yield Rejection(removal, "A removed block has an instance key.", fix)
    elif removal.names in tree.blocks:
        fix = "Delete the block itself, or the removed block."
        yield Rejection(removal, f"{address} is removed, but is still declared.", fix)


def _bad_import(tree: BlockTree, imported: RemovedOrImport, engine: Engine) -> Iterator[Rejection]:
    address = spell(imported.address)
    if imported.prefix:
        if engine == "opentofu":
            yield Rejection(
                imported, "An import block is in a child module.", "Move it to the root."
            )
        return
    path = tree.path_to(imported.names)
    if path is None:
        fix = "Declare the resource, or remove the import block."
        yield Rejection(imported, f"{address} is imported, but is not declared.", fix)
    elif any(
        step.key != ANY_KEY and repetition_of(step.key) != block.repetition
        for block, step in zip(path, imported.address, strict=False)
    ):
        fix = "Give `to` the keys that count or for_each gives the block."
        yield Rejection(
            imported, f"{address} is imported, but its block has no such instance.", fix
        )
