"""Compare a real state with the instances that its root gives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from scanner.analysis.changes.addresses.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.addresses.index import every_instance
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate
from scanner.analysis.changes.addresses.tree import NotAnalysable
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.changes.rows.environments import new_faults
from scanner.analysis.changes.rows.instance_effects import InstanceEffects
from scanner.analysis.changes.rows.secret_keys import SecretKeys
from scanner.analysis.changes.state.by_blocks import (
    ObjectInState,
    StateComparison,
    compare,
    instances_of,
)
from scanner.analysis.repo.places import Place
from scanner.facts.evaluated import Evaluated, EvaluatedRoot, Sides
from scanner.terraform.addresses import Keys, Names, names_of, parse_address

_REMOTE_FIX = (
    "The remote module lacks a `moved` block for it. Add one there, or move it in the state."
)


def compare_instances(
    root: RootReporter, code: EvaluatedRoot, objects: Sequence[ObjectInState]
) -> StateComparison:
    """`root.is_secret` must know the secrets of the code."""
    faults = list(new_faults(root, Sides(root.environment, None, code, [], root.is_secret)))
    try:
        tree = _tree_of(code)
    except NotAnalysable as error:
        return StateComparison([*faults, root.not_analysed(error)])
    addresses = [each.address for each in objects] + [each.address for each in tree.instances]
    secret_keys = SecretKeys(addresses, root.is_secret)
    root = with_fields(root, is_secret=secret_keys.holds)
    instances = instances_of(objects)
    effects = InstanceEffects(root, instances, None, tree)
    changes, shares_nothing = compare(root, tree, instances, effects)
    changes = [_reworded(each, tree) for each in changes if not _is_remote_move(each, tree)]
    if effects.plan:
        changes += _undecided(root, tree, effects.plan)
    return StateComparison(
        [secret_keys.hidden_in(each) for each in (*faults, *changes)], shares_nothing
    )


def _tree_of(code: EvaluatedRoot) -> EvaluatedTree:
    if not (code.modules or code.gap):  # All that is known of such a unit is its source.
        [source] = code.instances
        raise NotAnalysable(source.why_undecided, Place(*source.spot))
    return EvaluatedTree(code)


def _undecided(root: RootReporter, tree: EvaluatedTree, plan: AddressPlan) -> Iterator[Change]:
    """Warn of each block whose objects count as kept only because its keys are unknown."""
    blocks: dict[Names, Evaluated] = {}
    for found, fate, _ in plan.outcomes:
        for each in tree.matching(found.address) if fate is Fate.KEPT else ():
            if each.why_undecided:
                blocks.setdefault(_outermost_undecided(each), each)
    for names, each in blocks.items():
        message = f"It is unknown which of its objects stay: {each.why_undecided}"
        yield root.change(
            "undecided", "warning", ".".join(names), tree.blocks[names].place, message
        )


def _outermost_undecided(instance: Evaluated) -> Names:
    unlisted = (at + 1 for at, step in enumerate(instance.address) if isinstance(step.key, Keys))
    return names_of(instance.address)[: next(unlisted, None)]


def _reworded(change: Change, tree: EvaluatedTree) -> Change:
    if change.action == "create" and not change.is_of_call and _has_unknown_keys(change, tree):
        message = "It is created, unless its count is 0 or its for_each is empty."
        return replace(change, message=message)
    if change.paste_in and _lies_in_remote_module(change, tree):
        return replace(change, fix=_REMOTE_FIX, paste_in=None, is_template=False)
    return change


def _has_unknown_keys(change: Change, tree: EvaluatedTree) -> bool:
    return tree.surely_has(every_instance(_names(change.address))) is None


def _is_remote_move(change: Change, tree: EvaluatedTree) -> bool:
    """Only a module's owner can delete its `moved` blocks."""
    return change.action == "unneeded" and _lies_in_remote_module(change, tree)


def _lies_in_remote_module(change: Change, tree: EvaluatedTree) -> bool:
    """Whether a module that holds both ends of a row's move is not in the repo."""
    old, new = _names(change.address), _names(change.to or change.address)
    return any(old[:n] == new[:n] and old[:n] in tree.root.sites for n in range(len(old)))


def _names(address: str) -> Names:
    return names_of(parse_address(address) or ())
