"""Word a destroy: why it happens, how bad it is, and what would prevent it."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from scanner.analysis.changes.addresses.plan import Fate, ObjectOutcome, key_fits_block
from scanner.analysis.changes.addresses.statements import Moved
from scanner.analysis.changes.addresses.tree import BlockTree, DeclaredBlock
from scanner.analysis.changes.fixes.block_fixes import BLANK_KEY, Remedies
from scanner.analysis.repo.places import Place
from scanner.terraform.addresses import Names, Step, names_of, repetition_of, spell_in_hcl

_MOST_CANDIDATES = 4
_KEEP = "To keep it but stop managing it, add a `removed` block with `destroy = false`."
_FOR_EACH_KEY = f"# The code doesn't show the keys. Write one block for each {BLANK_KEY}.\n"
_FOR_ONE = "# This keeps one instance. The others are destroyed unless they are moved too.\n"
_SWITCHED_OFF = {
    "count": "count = 0",
    "for_each": "an empty for_each",
    "enabled": "enabled = false",
}


class Loss(NamedTuple):
    """The wording of one destroy. `is_accident` is true if it looks like a rename or a new key."""

    message: str
    fix: str
    place: Place = Place()
    to: Names = ()
    is_accident: bool = False
    moves: Sequence[Moved] = ()
    is_template: bool = False


def describe_loss(
    outcome: ObjectOutcome, remedies: Remedies, tree: BlockTree, sources: Container[Names]
) -> Loss:
    """`sources` are the blocks that `moved` blocks start from."""
    found, fate, removal = outcome
    if removal:
        return Loss("A removed block destroys it.", _KEEP.replace("add a", "use a"), removal.place)
    path = tree.path_to(names_of(found.address)) or []
    if fate is Fate.DISABLED:
        block = next(block for block in path if not block.is_live)
        setting = block.repetition or "enabled"
        fix = f"If it should stay, restore the {setting}."
        return Loss(f"{block.names[-1]} has {_SWITCHED_OFF[setting]}.", fix, block.place)
    if fate is Fate.DROPPED:
        return _dropped(outcome, tree, path)
    if found.was_blocked:
        message = "If the address that it moves to is already in the state, it is not moved."
        fix = "Move it to an unused address, or forget one of the two with a `removed` block."
        return Loss(message, fix, is_accident=True)
    cause = (
        _why_rekeyed(outcome, tree) if fate is Fate.REKEYED else _why_undeclared(outcome, sources)
    )
    if remedy := remedies.likely.get(found.block):
        moves, target, is_for_one = remedy
        if fate is Fate.UNDECLARED:
            cause += f" It was probably renamed to {relative_address(target, found.block)}."
        place = there[-1].place if (there := tree.path_to(target)) else Place()
        if not moves:
            fix = "Correct the moved blocks that name it. Adding another would not keep it."
            return Loss(cause, fix, place, target, is_accident=True)
        is_template = is_for_one or _has_blank_key(moves)
        return Loss(
            cause, moved_blocks_text(moves, is_for_one), place, target, True, moves, is_template
        )
    if found.block in remedies.unsure:
        return _unsure(cause, found.block, *remedies.unsure[found.block])
    if fate is Fate.REKEYED:
        fix = "Add a `moved` block for each instance."
        if not any(block.repetition for block in path):
            fix = "The block now has only one instance. To keep the others, undo the change."
        return Loss(cause, fix, path[-1].place, (), True)
    if found.has_moved:
        return Loss(cause, "Correct `to` in the moved block.", is_accident=True)
    return Loss(cause, _KEEP)


def _dropped(outcome: ObjectOutcome, tree: BlockTree, path: Sequence[DeclaredBlock]) -> Loss:
    """Blame the outermost block that no longer gives the instance's key."""
    address = outcome.object.address
    gone = (block for at, block in enumerate(path) if tree.lacks(address[: at + 1]))
    block = next((block for block in gone if block.repetition), path[-1])
    name, setting = block.names[-1], block.repetition or "enabled"
    change = "is lower now" if setting == "count" else "no longer has this key"
    cause = f"The {setting} of {name} {change}."
    return Loss(cause, f"If it should stay, restore the {setting}.", block.place)


def _why_undeclared(outcome: ObjectOutcome, sources: Container[Names]) -> str:
    found = outcome.object
    if found.has_moved:
        target = relative_address(names_of(found.address), found.block)
        return f"It is moved to {target}, which is not declared."
    if found.block in sources:
        return "It is no longer declared, and the keys in its moved block don't match it."
    return "It is no longer declared."


def _why_rekeyed(outcome: ObjectOutcome, tree: BlockTree) -> str:
    address = outcome.object.address
    pairs = zip(address, tree.path_to(names_of(address)) or [], strict=False)
    step, block = next(pair for pair in pairs if not key_fits_block(*pair))
    before, after = repetition_of(step.key), block.repetition
    if before and after:
        change = f"goes from {before} to {after}"
    else:
        change = f"gains {after}" if after else f"loses {before}"
    return f"{step.name} {change}, which changes its address."


def relative_address(names: Names, beside: Names) -> str:
    """Leave out the calls that both lie in, so that it reads the same in every root."""
    shared = 0
    while shared < min(len(names), len(beside)) - 1 and names[shared] == beside[shared]:
        shared += 1
    return ".".join(names[shared:])


def _has_blank_key(moves: Sequence[Moved]) -> bool:
    return any(step.key == BLANK_KEY for move in moves for step in (*move.old, *move.new))


def moved_blocks_text(moves: Sequence[Moved], is_for_one: bool = False) -> str:
    in_several = len({move.place.file for move in moves}) > 1
    blocks = [(f"# In {m.place.file}\n" if in_several else "") + _moved_block(m) for m in moves]
    note = _FOR_EACH_KEY if _has_blank_key(moves) else _FOR_ONE if is_for_one else ""
    return note + "\n\n".join(blocks)


def _unsure(
    cause: str, block: Names, move: Moved, candidates: Sequence[Names], rivals: int
) -> Loss:
    shown = ", ".join(relative_address(names, block) for names in candidates[:_MOST_CANDIDATES])
    more = ", ..." if len(candidates) > _MOST_CANDIDATES else ""
    message = f"{cause} It may have become {'one of ' * (len(candidates) > 1)}{shown}{more}."
    advice = "use this"
    if len(candidates) > 1:
        last = move.new[-1]
        blank = Step(f"{last.name.partition('.')[0]}.NEW_NAME", last.key)
        move, advice = move._replace(new=(*move.new[:-1], blank)), "fill in NEW_NAME"
    doubt = f"# The code doesn't show whether it was renamed. If so, {advice}."
    return Loss(
        message,
        f"{doubt}\n{moved_blocks_text([move])}",
        is_accident=rivals == len(candidates) > 1,
        moves=[move],
        is_template=True,
    )


def _moved_block(move: Moved) -> str:
    old, new = spell_in_hcl(move.old), spell_in_hcl(move.new)
    return f"moved {{\n  from = {old}\n  to   = {new}\n}}"
