"""Write the `moved` blocks that keep lost instances, and prove them by comparing again."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from scanner.analysis.changes.evaluated_tree import EvaluatedTree, is_listed
from scanner.analysis.changes.lots import Judged, Lots, Replaces
from scanner.analysis.changes.plan import Fate, Plan
from scanner.analysis.changes.remedies import Remedies
from scanner.analysis.changes.sameness import Lot
from scanner.analysis.changes.statements import Moved
from scanner.analysis.changes.twins import Lost, find_twins
from scanner.facts.evaluated import Evaluated
from scanner.terraform.addresses import Address, Names

_MOVABLE = (Fate.UNDECLARED, Fate.REKEYED, Fate.DROPPED, Fate.DISABLED)

Moves = dict[Names, list[Moved]]
"""By the block whose instances they keep."""


class Fix(NamedTuple):
    moves: list[Moved]
    kept: list[Judged]
    """What would become of each instance that the moves keep."""


class Prover(NamedTuple):
    tree: EvaluatedTree
    replan: Callable[[Sequence[Moved]], Plan | None]
    """Gives None if Terraform would reject the added moves."""
    judge: Callable[[Plan], Lots]
    replaces: Replaces


def exact_fixes(plan: Plan, remedies: Remedies, prover: Prover) -> dict[Names, Fix]:
    """Take what keeps most of each block: one move for it, for each call, or each instance."""
    lost = _lost(plan)
    if not lost:
        return {}
    twins = _twins(lost, prover.judge(plan), prover.replaces)
    whole = {
        block: remedy.moves
        for block, remedy in remedies.likely.items()
        if not any(move.prefix in prover.tree.root.sites for move in remedy.moves)
    }
    proposals = [whole]
    for is_by_call in (True, False):
        for starts in ({old: old.address for old in twins}, {old: lost[old][0] for old in twins}):
            proposals.append(_moves(twins, starts, is_by_call, prover.tree))
    proved = [
        _proved(each, lost, prover)
        for at, each in enumerate(proposals)
        if each not in proposals[:at]
    ]
    best: dict[Names, Fix] = {}
    for fixes in proved:
        for block, fix in fixes.items():
            if block not in best or _merit(fix) > _merit(best[block]):
                best[block] = fix
    mixed = _proved({block: fix.moves for block, fix in best.items()}, lost, prover)
    return max([*proved, mixed], key=_total_merit)


def _lost(plan: Plan) -> dict[Evaluated, tuple[Address, Fate]]:
    """Give each lost instance whose keys are known, with where the code's own moves leave it."""
    return {
        found.source: (found.address, fate)
        for found, fate, _ in plan.outcomes
        if fate in _MOVABLE and found.source and is_listed(found.source.address)
    }


def _total_merit(fixes: dict[Names, Fix]) -> tuple[int, int, int]:
    return *_merit(Fix([], [each for fix in fixes.values() for each in fix.kept])), len(fixes)


def _merit(fix: Fix) -> tuple[int, int]:
    """First the instances that are saved, then those that don't even change."""
    lots = [each.lot for each in fix.kept]
    return len(lots) - lots.count(Lot.REPLACED), lots.count(Lot.UNCHANGED)


def _twins(
    lost: Mapping[Evaluated, tuple[Address, Fate]], lots: Lots, replaces: Replaces
) -> dict[Evaluated, Evaluated]:
    judged = [each for each in lots.judged.values() if is_listed(each.new.address)]
    created = [each.new for each in judged if each.lot is Lot.CREATED and not each.is_imported]
    kept = [old for each in judged for old in each.olds]
    gone = [Lost(old, fate is Fate.DROPPED) for old, (_, fate) in lost.items()]
    return find_twins(gone, created, kept, lots.sameness, replaces)


def _moves(
    twins: Mapping[Evaluated, Evaluated],
    starts: Mapping[Evaluated, Address],
    is_by_call: bool,
    tree: EvaluatedTree,
) -> Moves:
    """They go in the root, since the keys are those that this root gives."""
    moves: Moves = defaultdict(list)
    if () in tree.root.sites:
        return moves
    for old, new in twins.items():
        start, end = starts[old], new.address
        while is_by_call and min(len(start), len(end)) > 1 and start[-1] == end[-1]:
            start, end = start[:-1], end[:-1]
        place = tree.blocks[end[0].name,].place
        moves[_block(old)].append(Moved((), start, end, tree.modules[()].path, place))
    return {block: list(dict.fromkeys(each)) for block, each in moves.items()}


def _block(instance: Evaluated) -> Names:
    return tuple(step.name for step in instance.address)


def _proved(moves: Moves, lost: Iterable[Evaluated], prover: Prover) -> dict[Names, Fix]:
    added = list(dict.fromkeys(move for each in moves.values() for move in each))
    plan = prover.replan(added) if added else None
    if plan is None:
        return {}
    wanted = set(lost)
    if not _lost(plan).keys() <= wanted:
        return {}  # They would take away an instance that is safe now.
    kept: defaultdict[Names, list[Judged]] = defaultdict(list)
    for judged in prover.judge(plan).judged.values():
        for old in judged.olds:
            if old in wanted:
                kept[_block(old)].append(judged)
    return {block: Fix(moves[block], each) for block, each in kept.items() if moves.get(block)}
