"""Compare a real state with the code of its root, and add what only a real state tells."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from scanner.analysis.changes.addresses.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.addresses.objects import ManagedObject
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate
from scanner.analysis.changes.addresses.tree import BlockTree, NotAnalysable, child_of
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.changes.rows.effects import Effects
from scanner.analysis.changes.state.unneeded_moves import unneeded_moves
from scanner.analysis.repo.places import Place
from scanner.analysis.repo.unread_files import may_lack_blocks
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module, ModuleCall
from scanner.terraform.addresses import (
    Address,
    Names,
    Step,
    names_of,
    resource_type,
    spell,
)

_MOST_KEYS = 5


class ObjectInState(Protocol):
    @property
    def address(self) -> Address: ...
    @property
    def is_deposed(self) -> bool: ...
    @property
    def is_tainted(self) -> bool: ...


class StateComparison(NamedTuple):
    changes: list[Change]
    shares_nothing: bool = False


@dataclass(eq=False, slots=True)
class _StateInstance(ManagedObject):
    """An object of a real state, which remembers through moves if it is tainted or deposed."""

    is_tainted: bool = False
    deposed: int = 0


def compare_state(
    root: RootReporter, repo: RepoView, objects: Iterable[ObjectInState]
) -> StateComparison:
    try:
        tree = BlockTree(_code_of(repo, root.path), repo.by_path, root.engine)
    except NotAnalysable as error:
        return StateComparison([root.not_analysed(error)])
    instances = instances_of(objects)
    changes, shares_nothing = compare(root, tree, instances, Effects(root, instances, None, tree))
    return StateComparison([*changes, *_unscanned_calls(root, tree)], shares_nothing)


def compare(
    root: RootReporter, tree: BlockTree, instances: Sequence[ManagedObject], effects: Effects
) -> StateComparison:
    changes, plan = effects.changes(), effects.plan
    if plan is None:
        return StateComparison(changes)
    lists_instances = isinstance(tree, EvaluatedTree)
    lost = {} if lists_instances else _by_block(plan, set(Fate) - {Fate.KEPT, Fate.FORGOTTEN})
    changes = [_with_state_details(change, lost) for change in changes]
    if _shares_nothing(plan, changes):
        return StateComparison(changes, shares_nothing=True)
    for kept in _by_block(plan, {Fate.KEPT}).values():
        for change, marked in _tainted_and_deposed(root, tree, kept):
            if lists_instances:
                change = replace(change, instances=root.spell_all(each.origin for each in marked))
            else:
                change = replace(change, message=f"{change.message}{_keys_sentence(marked)}")
            changes.append(change)
    changes += unneeded_moves(root, tree, instances, effects.statements.moves, plan)
    return StateComparison(changes)


def _unscanned_calls(root: RootReporter, tree: BlockTree) -> Iterator[Change]:
    """A scan enters no directory that is hidden, ignored or behind a symlink."""
    for block in tree.blocks_with_objects():
        if isinstance(call := block.item, ModuleCall) and call.source_kind == "local":
            yield root.change(
                "not_analysed",
                "warning",
                ".".join(block.names),
                block.place,
                f"`{call.address}` was not scanned, so its resources were not compared.",
                "Name the checkout with --path, which follows every call.",
            )


def _code_of(repo: RepoView, path: str) -> Module:
    """A Terragrunt unit runs its source, with its own directory copied over it."""
    if repo.facts.details is None:
        reason = "facts that tffacts didn't write have no moved blocks, so scan the repo with it"
        raise NotAnalysable(reason, Place())
    own = repo.by_path.get(path)
    unit = next((each for each in repo.units if each.path == path), None)
    if unit and may_lack_blocks(unit):
        raise NotAnalysable("its Terragrunt files could not be read", Place())
    source = child_of(unit.module_calls[0], repo.by_path) if unit and unit.module_calls else own
    if source is None:
        raise NotAnalysable("the code that this Terragrunt unit runs is not in the repo", Place())
    if own and own.path != source.path:
        raise NotAnalysable("this Terragrunt unit adds files to its source", Place())
    return source


def instances_of(objects: Iterable[ObjectInState]) -> list[_StateInstance]:
    found: dict[Address, _StateInstance] = {}
    for each in objects:
        address = each.address
        instance = found.setdefault(address, _StateInstance(names_of(address), address))
        instance.deposed += each.is_deposed
        instance.is_tainted |= each.is_tainted and not each.is_deposed
    return list(found.values())


def _by_block(plan: AddressPlan, fates: set[Fate]) -> dict[str, list[_StateInstance]]:
    blocks: defaultdict[Names, list[_StateInstance]] = defaultdict(list)
    for found, fate, _ in plan.outcomes:
        if fate in fates and isinstance(found, _StateInstance):
            blocks[found.block].append(found)
    return {".".join(names): instances for names, instances in blocks.items()}


def _with_state_details(change: Change, lost: dict[str, list[_StateInstance]]) -> Change:
    """Add what only a real state tells."""
    if change.action == "destroy" and (keys := _keys_sentence(lost.get(change.address, []))):
        return replace(change, message=f"{change.message}{keys}")
    if change.action == "create" and change.is_of_call:
        message = "The state has nothing under this call, so all its resources are created."
        return replace(change, message=message)
    return change


def _keys_sentence(instances: Sequence[_StateInstance]) -> str:
    """Name instances by their keys, if they have any."""
    if not any(step.key is not None for each in instances for step in each.origin):
        return ""
    shown = [
        "".join(spell([Step("", step.key)]) for step in each.origin) or "no key"
        for each in nsmallest(_MOST_KEYS, instances, key=_by_key)
    ]
    more = f" and {len(instances) - len(shown):,} more" if len(instances) > len(shown) else ""
    return f" {'Instances' if len(instances) > 1 else 'Instance'}: {', '.join(shown)}{more}."


def _by_key(instance: _StateInstance) -> list[tuple[int, str]]:
    return [(key, "") if isinstance(key, int) else (-1, str(key)) for _, key in instance.origin]


def _shares_nothing(plan: AddressPlan, changes: Iterable[Change]) -> bool:
    """Whether the state is probably another root's: nothing matches, nor looks like a rename."""
    matches_nothing = all(
        o.fate is Fate.UNDECLARED and not o.object.has_moved for o in plan.outcomes
    )
    return matches_nothing and any(each.action == "destroy" and not each.to for each in changes)


def _tainted_and_deposed(
    root: RootReporter, tree: BlockTree, kept: Sequence[_StateInstance]
) -> Iterator[tuple[Change, list[_StateInstance]]]:
    """Give the tainted and deposed objects of a block, which go although the block stays."""
    names = kept[0].block
    block = (tree.path_to(names_of(kept[0].address)) or [])[-1]
    is_stateful = root.is_stateful(resource_type(names[-1]))

    def destroy(message: str, fix: str, is_blocked: bool = False) -> Change:
        if is_blocked:
            message += " It has prevent_destroy, so the plan will fail."
        elif is_stateful:
            message += " Its data would be lost."
        is_grave = is_blocked or is_stateful
        return root.change(
            "destroy",
            "error" if is_grave else "warning",
            ".".join(names),
            block.place,
            message,
            fix,
        )

    if tainted := [each for each in kept if each.is_tainted]:
        message = "It is tainted, so it is destroyed and created again."
        fix = "If it is healthy, run `terraform untaint`."
        yield destroy(message, fix, block.is_protected), tainted
    if deposed := [each for each in kept if each.deposed]:
        count = sum(each.deposed for each in deposed)
        subject = "A deposed object is" if count == 1 else f"{count:,} deposed objects are"
        message = f"{subject} left from an unfinished replacement, and will be destroyed."
        yield destroy(message, "Check that nothing still uses what was replaced."), deposed
