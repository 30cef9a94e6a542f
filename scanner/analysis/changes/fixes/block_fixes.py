"""Write the `moved` blocks that would keep lost objects, and prove each by planning with it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from scanner.analysis.changes.addresses.index import AddressIndex, every_instance
from scanner.analysis.changes.addresses.objects import ManagedObject
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate, key_fits_block
from scanner.analysis.changes.addresses.statements import Moved
from scanner.analysis.changes.addresses.tree import BlockTree, DeclaredBlock
from scanner.analysis.changes.fixes.block_matching import Pairing, pair
from scanner.terraform.addresses import (
    ANY_KEY,
    Address,
    Key,
    Keys,
    Names,
    Step,
    names_of,
    repetition_of,
)

BLANK_KEY = "KEY"

# A call may be renamed, then re-keyed, with a resource inside that is renamed and re-keyed too.
_MOST_ROUNDS = 4

Replan = Callable[[Sequence[ManagedObject], Sequence[Moved]], AddressPlan | None]
"""Plans for these objects with these moves added, or gives None if Terraform would reject them."""
_WithMoves = Callable[[Sequence[Moved]], AddressPlan | None]


class Remedy(NamedTuple):
    """`moves` is empty if there is a likely `target` but no `moved` block can reach it."""

    moves: list[Moved]
    target: Names
    is_for_one: bool = False
    """The moves keep one of several instances, and the rest need more like them."""


class Remedies(NamedTuple):
    """The fixes for lost blocks, by each block's old address."""

    likely: dict[Names, Remedy]
    unsure: dict[Names, tuple[Moved, list[Names], int]]
    """A move to the first candidate, all the candidates, and how many compete for them."""


def find_remedies(
    objects: Sequence[ManagedObject],
    first: AddressPlan,
    tree: BlockTree,
    old: BlockTree | None,
    written: Sequence[Moved],
    replan: Replan,
) -> Remedies:
    """Suggest a fix for each lost block.

    One `moved` block can't give new keys to several instances. Such a block gets the move for one
    instance, as a template to repeat.
    """
    remedies = _proved(first, tree, old, written, partial(replan, objects))
    losing = {each.block for each in _lost(first)}
    fixed = {block for block, remedy in remedies.likely.items() if remedy.moves}
    instances = Counter(each.block for each in objects if each.block in losing)
    if unfixed := [block for block, count in instances.items() if count > 1 and block not in fixed]:
        again = partial(replan, _with_any_keys(objects, losing))
        for_any = _proved(again([]) or first, tree, old, written, again).likely
        for block in unfixed:
            moves, target, _ = for_any.get(block, Remedy([], ()))
            # Several instances are unlikely to have become a new block that holds only one.
            is_likely = block in remedies.likely or any(_has_key(move.new) for move in moves)
            if is_likely and any(_has_key(move.old) for move in moves):
                remedies.likely[block] = Remedy(moves, target, is_for_one=True)
    return remedies


def _with_any_keys(objects: Sequence[ManagedObject], blocks: set[Names]) -> list[ManagedObject]:
    """Let one object stand for the instances of each of these blocks, as in `diff`."""
    stand_ins = dict.fromkeys(
        (each.block, tuple(map(_any_key, each.address))) for each in objects if each.block in blocks
    )
    others = [each for each in objects if each.block not in blocks]
    return others + [ManagedObject(block, address) for block, address in stand_ins]


def _any_key(step: Step) -> Step:
    return step if step.key is None else Step(step.name, Keys(repetition_of(step.key)))


def _has_key(address: Address) -> bool:
    return any(step.key is not None for step in address)


def _proved(
    first: AddressPlan,
    tree: BlockTree,
    old: BlockTree | None,
    written: Sequence[Moved],
    replan: _WithMoves,
) -> Remedies:
    """Moving a whole call is the shorter fix. Where that fails, move each resource by itself."""
    remedies = Remedies({}, {})
    if not _lost(first):
        return remedies
    used = set(first.used_moves)
    arriving = AddressIndex((move.target, move) for move in written if move not in used)
    for is_direct in (False, True):
        attempt = _Attempt(tree, old, arriving, is_direct)
        last = attempt.run(first, replan)
        still_lost = {each.block for each in _lost(last or first)}
        for block, remedy in attempt.proposed.items():
            if last and block not in still_lost:
                remedies.likely[block] = remedies.likely.get(block) or remedy
        remedies.unsure.update(attempt.unsure)
        if last and still_lost.isdisjoint(attempt.proposed):
            remedies.likely.update(attempt.proposed)
            break
    for block, remedy in attempt.proposed.items():
        remedies.likely.setdefault(block, Remedy([], remedy.target))
    return remedies


def _lost(planned: AddressPlan) -> list[ManagedObject]:
    """Give one object for each block and place."""
    lost: dict[tuple[Names, Names], ManagedObject] = {}
    for found, fate, _ in planned.outcomes:
        if fate in (Fate.UNDECLARED, Fate.REKEYED) and found.is_certain:
            lost.setdefault((found.block, names_of(found.address)), found)
    return list(lost.values())


class _Attempt:
    """Proposes moves and plans with them, round after round, until no new one is proposed.

    If `is_direct`, it moves each resource by itself, and otherwise whole module calls.
    """

    def __init__(
        self, tree: BlockTree, old: BlockTree | None, arriving: AddressIndex[Moved], is_direct: bool
    ) -> None:
        self._tree, self._old, self._is_direct = tree, old, is_direct
        self._arriving = arriving
        self._added: dict[Moved, None] = {}
        self.proposed: dict[Names, Remedy] = {}
        self.unsure: dict[Names, tuple[Moved, list[Names], int]] = {}

    def run(self, planned: AddressPlan, replan: _WithMoves) -> AddressPlan | None:
        for _ in range(_MOST_ROUNDS):
            before = len(self._added)
            self._propose(planned)
            if len(self._added) == before:
                break
            if (again := replan(list(self._added))) is None:
                return None
            planned = again
        for found, fate, _ in planned.outcomes:
            if fate is Fate.UNDECLARED and found.is_certain:  # Its call moved, but it was deleted.
                self.proposed.pop(found.block, None)
        return planned

    def _propose(self, planned: AddressPlan) -> None:
        lost = [each for each in _lost(planned) if not each.was_blocked]
        undeclared = [each for each in lost if self._tree.path_to(names_of(each.address)) is None]
        pairing = pair(undeclared, planned, self._tree, self._old)
        for found in lost:
            names = names_of(found.address)
            if path := self._tree.path_to(names):
                if not any(planned.kept.at(every_instance(names))):  # Else one has been saved.
                    self._add(found, self._rekey(found.address, path), names)
            else:
                self._follow(found, pairing)

    def _follow(self, found: ManagedObject, pairing: Pairing) -> None:
        names = names_of(found.address)
        for length in range(1, len(names) + 1):
            if successor := pairing.likely.get(names[:length]):
                target = successor + names[length:]
                if self._is_direct and self._tree.path_to(target):
                    self._add(found, self._move(found.address, target), target)
                else:
                    self._add(found, self._move(found.address[:length], successor), target)
                return
        for length in range(1, len(names) + 1):
            if names[:length] in pairing.unsure:
                candidates, rivals = pairing.unsure[names[:length]]
                move = self._move(found.address[:length], candidates[0])
                self.unsure.setdefault(found.block, (move, candidates, rivals))
                return

    def _add(self, found: ManagedObject, move: Moved, target: Names) -> None:
        earlier = self.proposed[found.block].moves if found.block in self.proposed else []
        self.proposed[found.block] = Remedy(list(dict.fromkeys([*earlier, move])), target)
        self._added[move] = None

    def _rekey(self, address: Address, path: Sequence[DeclaredBlock]) -> Moved:
        wrong = next(
            n
            for n, pair in enumerate(zip(address, path, strict=False))
            if not key_fits_block(*pair)
        )
        moving = address if self._is_direct else address[: wrong + 1]
        return self._move(moving, names_of(moving))

    def _move(self, address: Address, target: Names) -> Moved:
        """Write the move in the innermost module that holds both ends."""
        path = self._tree.path_to(target) or []
        shared = 0
        for step, block in zip(address[:-1], path[:-1], strict=False):
            if step.name != block.names[-1] or not key_fits_block(step, block):
                break
            shared += 1
        old = [Step(step.name, _one_key(step.key)) for step in address[shared:]]
        new = [Step(block.names[-1], _first_key(block)) for block in path[shared:]]
        # Inside a remote call nothing is known, so the steps are presumed to stay as they were.
        new += old[len(old) - len(target) + len(path) :] if len(target) > len(path) else []
        if len(target) == len(path) and key_fits_block(address[-1], path[-1]):
            old[-1], new[-1] = Step(old[-1].name), Step(new[-1].name)
        prefix = target[:shared]
        directory = self._tree.modules[prefix].path
        return self._joined(Moved(prefix, tuple(old), tuple(new), directory, path[shared].place))

    def _joined(self, move: Moved) -> Moved:
        """Terraform allows one move to an address. If there is one, move to its `from` instead."""
        followed = set()
        while (earlier := self._ending_with(move)) and earlier not in followed:
            followed.add(earlier)
            calls = move.new[: len(earlier.prefix) - len(move.prefix)]
            move = move._replace(new=(*calls, *earlier.old))
        return move

    def _ending_with(self, move: Moved) -> Moved | None:
        """Find the unused `moved` block that has the same target, if there is exactly one."""
        target = [Step(name, ANY_KEY if key == BLANK_KEY else key) for name, key in move.target]
        alike = (
            each
            for each in self._arriving.at(target)
            if each.is_of_instances == move.is_of_instances and len(each.prefix) >= len(move.prefix)
        )
        found = list(islice(alike, 2))
        return found[0] if len(found) == 1 else None


def _one_key(key: Key) -> Key:
    if not isinstance(key, Keys):
        return key
    return {"count": 0, "for_each": BLANK_KEY, None: None}[key.repetition]


def _first_key(block: DeclaredBlock) -> Key:
    return _one_key(Keys(block.repetition))
