"""Write the `moved` blocks that keep lost instances, and prove them by comparing again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from scanner.analysis.changes.addresses.evaluated_tree import EvaluatedTree, has_known_keys
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate
from scanner.analysis.changes.addresses.statements import Moved
from scanner.analysis.changes.fixes.block_fixes import Remedies
from scanner.analysis.changes.fixes.identity import IdentityCheck
from scanner.analysis.changes.fixes.instance_matching import match_instances
from scanner.analysis.changes.values.instance_plan import InstancePlan, PlannedInstance
from scanner.analysis.changes.values.resource_schema import Replaces
from scanner.analysis.changes.values.verdicts import PlannedAction
from scanner.facts.evaluated import Evaluated
from scanner.terraform.addresses import Address, Names, names_of

_MOVABLE = (Fate.UNDECLARED, Fate.REKEYED, Fate.DROPPED, Fate.DISABLED)

Moves = dict[Names, list[Moved]]
"""By the block whose instances they keep."""
_Lost = dict[Evaluated, Address]
"""Each lost instance whose keys are known, with where the code's own moves leave it."""


class Fix(NamedTuple):
    moves: list[Moved]
    kept: list[PlannedInstance]
    """What would become of each instance that the moves keep."""


class Prover(NamedTuple):
    """What is needed to try a proposed fix: plan again with it, and see what it keeps."""

    tree: EvaluatedTree
    replan: Callable[[Sequence[Moved]], AddressPlan | None]
    """Gives None if Terraform would reject the added moves."""
    plan_instances: Callable[[AddressPlan], InstancePlan]
    identity: IdentityCheck
    replaces: Replaces


def exact_fixes(plan: AddressPlan, remedies: Remedies, prover: Prover) -> dict[Names, Fix]:
    """Choose, for each block, the shortest of the fixes that save the most instances."""
    lost = _lost(plan)
    tried: list[Moves] = []
    proved: list[dict[Names, Fix]] = []
    best: dict[Names, Fix] = {}
    for moves in _proposals(plan, lost, remedies, prover) if lost else ():
        if moves in tried:
            continue
        fixes = _proved(moves, lost, prover)
        saved, unchanged, _ = _total_score(fixes)
        if saved == unchanged == len(lost) and not best:
            return fixes
        tried.append(moves)
        proved.append(fixes)
        for block, fix in fixes.items():
            if block not in best or _score(fix) > _score(best[block]):
                best[block] = fix
    if (mixed := {block: fix.moves for block, fix in best.items()}) not in tried:
        proved.insert(0, _proved(mixed, lost, prover))
    return max(proved, key=_total_score, default={})


def _proposals(
    plan: AddressPlan, lost: _Lost, remedies: Remedies, prover: Prover
) -> Iterator[Moves]:
    """Propose fixes, the shortest first: a move per block, per module instance, per instance."""
    yield {
        block: remedy.moves
        for block, remedy in remedies.likely.items()
        if not any(move.prefix in prover.tree.root.sites for move in remedy.moves)
    }
    instance_plan = prover.plan_instances(plan)
    arrivals = (
        each for each in instance_plan.by_address.values() if each.action is PlannedAction.CREATED
    )
    created = [
        each.new for each in arrivals if has_known_keys(each.new.address) and not each.is_imported
    ]
    matches = match_instances(list(lost), created, instance_plan, prover.identity, prover.replaces)
    for is_by_call in (True, False):
        yield _moves(matches, {old: old.address for old in matches}, is_by_call, prover.tree)
        yield _moves(matches, lost, is_by_call, prover.tree)


def _lost(plan: AddressPlan) -> _Lost:
    return {
        found.source: found.address
        for found, fate, _ in plan.outcomes
        if fate in _MOVABLE and found.source and has_known_keys(found.source.address)
    }


def _total_score(fixes: dict[Names, Fix]) -> tuple[int, int, int]:
    return *_score(Fix([], [each for fix in fixes.values() for each in fix.kept])), len(fixes)


def _score(fix: Fix) -> tuple[int, int]:
    """Count the instances that a fix saves, then those that it leaves wholly unchanged."""
    actions = [each.action for each in fix.kept]
    return len(actions) - actions.count(PlannedAction.REPLACED), actions.count(
        PlannedAction.UNCHANGED
    )


def _moves(
    matches: Mapping[Evaluated, Evaluated],
    starts: Mapping[Evaluated, Address],
    is_by_call: bool,
    tree: EvaluatedTree,
) -> Moves:
    """Write the moves in the root module, since another root may give a child other keys."""
    moves: Moves = defaultdict(list)
    if () in tree.root.sites:
        return moves
    for old, new in matches.items():
        start, end = starts[old], new.address
        while is_by_call and min(len(start), len(end)) > 1 and start[-1] == end[-1]:
            start, end = start[:-1], end[:-1]
        place = tree.blocks[end[0].name,].place
        moves[names_of(old.address)].append(Moved((), start, end, tree.modules[()].path, place))
    return {block: list(dict.fromkeys(each)) for block, each in moves.items()}


def _proved(moves: Moves, lost: _Lost, prover: Prover) -> dict[Names, Fix]:
    added = list(dict.fromkeys(move for each in moves.values() for move in each))
    plan = prover.replan(added) if added else None
    if plan is None or not _lost(plan).keys() <= lost.keys():
        return {}  # They are rejected, or would take away an instance that is safe now.
    kept: defaultdict[Names, list[PlannedInstance]] = defaultdict(list)
    misplaced = set()
    for planned in prover.plan_instances(plan).by_address.values():
        for old in filter(lost.__contains__, planned.olds):
            kept[names_of(old.address)].append(planned)
            if (
                planned.action is not PlannedAction.REPLACED
                and prover.identity.are_different_things(old, planned.new)
            ):
                misplaced.add(names_of(old.address))
    sound = (block for block in kept if moves.get(block) and block not in misplaced)
    return {block: Fix(moves[block], kept[block]) for block in sound}
