"""Compare two versions of one repo, root by root."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from scanner.analysis.changes.addresses.objects import objects_of
from scanner.analysis.changes.addresses.tree import BlockTree, DeclaredBlock, NotAnalysable
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.changes.root_pairs import RootPair, pair_roots, pair_up
from scanner.analysis.changes.rows.effects import Effects
from scanner.analysis.changes.rows.environments import new_faults, value_changes
from scanner.analysis.changes.rows.interfaces import interface_changes
from scanner.analysis.changes.rows.other_inputs import environments_unpaired, hidden_by_defaults
from scanner.analysis.changes.rows.upgrades import call_upgrade, lock_upgrades, requirement_upgrades
from scanner.analysis.changes.state_changes import state_change, state_changes_by_environment
from scanner.analysis.repo.places import Place, path_and_parents, place_of
from scanner.analysis.repo.unread_files import may_lack_blocks
from scanner.analysis.repo.view import RepoView
from scanner.facts.evaluated import Sides
from scanner.facts.model import Module, ModuleCall
from scanner.terraform.addresses import Names

Evaluate = Callable[[RootPair, bool], Sequence[Sides] | None]
"""Expands a pair of roots in each environment. Its flag is true for Terragrunt units.

The result is empty if no change reaches them, and None if their environments can't be paired.
"""


def compare_repo(
    old: RepoView, new: RepoView, reporter: RootReporter, evaluate: Evaluate | None = None
) -> list[Change]:
    """Compare two versions of a repo, which must have the same name.

    `reporter` is copied for each root. Without `evaluate`, only addresses are compared, and a root
    is skipped if the facts of all its modules are unchanged.
    """
    obstacle = _why_not_comparable(old, new)
    differing = [
        path for path in old.by_path | new.by_path if old.by_path.get(path) != new.by_path.get(path)
    ]
    touched = old.with_callers(differing).keys() | new.with_callers(differing).keys()
    changes: list[Change] = []
    for pair in pair_roots(old, new):
        paths = [module.path for module in pair if module]
        root = replace(reporter, repo=new.facts.repo, path=paths[-1])
        is_run_by_units = paths[-1] in new.run_by_terragrunt
        sides = evaluate(pair, False) if evaluate and not is_run_by_units else ()
        if sides is None:
            changes.append(environments_unpaired(root))
        if sides or _scan_settings_differ(old, new) or not touched.isdisjoint(paths):
            try:
                if obstacle:
                    raise NotAnalysable(obstacle, Place())
                changes += list(_of_root(root, old, new, pair, sides if evaluate else None))
            except NotAnalysable as error:
                changes.append(root.not_analysed(error))
                for each in sides or ():
                    changes += new_faults(replace(root, environment=each.environment), each)
    for pair in pair_up(old, old.units, new, new.units):
        sides = (evaluate(pair, True) if evaluate else None) or ()
        if (sides or pair.old != pair.new) and not obstacle:
            root = replace(reporter, repo=new.facts.repo, path=[m.path for m in pair if m][-1])
            changes += _of_unit(root, old, new, pair, sides)
    return changes


def _scan_settings_differ(old: RepoView, new: RepoView) -> bool:
    details = [repo.facts.details for repo in (old, new)]
    return len({each and each.scanner.settings for each in details}) > 1


def _why_not_comparable(old: RepoView, new: RepoView) -> str:
    if not (old.facts.details and new.facts.details):
        return "facts that tffacts didn't write have no moved blocks, so scan both sides with it"
    return (
        "the two sides were scanned with different settings"
        if _scan_settings_differ(old, new)
        else ""
    )


def _of_root(
    root: RootReporter, old: RepoView, new: RepoView, pair: RootPair, sides: Sequence[Sides] | None
) -> Iterator[Change]:
    """Compare one root: by its values if `sides` is given, and otherwise by addresses alone."""
    before, after = pair
    was = BlockTree(before, old.by_path, root.engine) if before else None
    now = BlockTree(after, new.by_path, root.engine) if after else None
    if before and after and (states := state_change(old, before, new, after)):
        yield _state_changed(root, after, *states)  # What the other state holds is unknown.
    elif now:
        effects = Effects(root, objects_of(was) if was else [], was, now)
        by_values = list(_of_environments(root, old, new, pair, sides or ()))
        yield from by_values
        if sides is None:
            yield from effects.changes()
        elif before and [each.environment for each in sides] == [None]:
            yield from hidden_by_defaults(before, effects.changes(), by_values)
        if was:
            yield from _of_blocks(root, was, now, effects)
            yield from _of_directories(root, was, now)
    elif before:
        skipped = new.facts.details.skipped_dirs if new.facts.details else []
        if not set(path_and_parents(before.path)).isdisjoint(skipped):
            raise NotAnalysable("its directory was skipped", Place())
        yield _root_gone(root, before)


def _of_environments(
    root: RootReporter, old: RepoView, new: RepoView, pair: RootPair, sides: Sequence[Sides]
) -> Iterator[Change]:
    """Compare values in each environment that still has its state."""
    before, after = pair
    states = state_changes_by_environment(old, before, new, after) if before and after else {}
    for name, change in states.items():
        if change and after:
            yield _state_changed(replace(root, environment=name), after, *change)
    yield from value_changes(root, [each for each in sides if not states.get(each.environment)])


def _state_changed(root: RootReporter, after: Module, was: str, now: str) -> Change:
    fix = "If this is meant, run `terraform init -migrate-state` before the next plan."
    message = f"It now points at another state: {now}, not {was}."
    return root.change("state", "error", "backend", place_of(after, "backend"), message, fix, now)


def _root_gone(root: RootReporter, before: Module) -> Change:
    place = place_of(before, "backend", "terraform")
    if before.kind == "child":
        message = "The module is gone, and nothing in the repo called it."
        fix = "Check for callers in other repos with `tffacts who-uses`."
    else:
        message = "The root is gone, so its objects stay and nothing manages them."
        fix = "Destroy them first, or import them elsewhere."
    return root.change("drop_root", "warning", "", place, message, fix)


def _of_blocks(
    root: RootReporter, was: BlockTree, now: BlockTree, effects: Effects
) -> Iterator[Change]:
    in_place = (
        (block, now.blocks[names]) for names, block in was.blocks.items() if names in now.blocks
    )
    pairs: dict[tuple[Names, Names], tuple[DeclaredBlock, DeclaredBlock]] = {
        (old.names, new.names): (old, new) for old, new in (*in_place, *effects.successors())
    }
    for old, new in pairs.values():
        address = ".".join(old.names)
        if isinstance(old.item, ModuleCall) and isinstance(new.item, ModuleCall):
            yield from call_upgrade(root, address, old.item, new.item)
        elif old.is_protected and not (new.is_protected or new.is_opaque):
            fix = "Put it back, unless you mean to destroy the resource."
            yield root.change(
                "unprotect", "warning", address, new.place, "Its prevent_destroy is removed.", fix
            )


def _of_directories(root: RootReporter, was: BlockTree, now: BlockTree) -> Iterator[Change]:
    """A directory that a root calls twice is reported at its first call."""
    yield from lock_upgrades(root, was.modules[()], now.modules[()])
    by_path = {module.path: module for module in was.modules.values()}
    seen = set()
    for at, new in now.modules.items():
        old = by_path.get(new.path) if at else was.modules[()]
        old = old or was.modules.get(at)
        if old and old != new and new.path not in seen:
            seen.add(new.path)
            yield from requirement_upgrades(root, at, old, new)
            if (at or new.kind == "child") and old.path == new.path:
                yield from interface_changes(root, at, old, new)


def _of_unit(
    root: RootReporter, old: RepoView, new: RepoView, pair: RootPair, sides: Sequence[Sides]
) -> Iterator[Change]:
    before, after = pair
    if any(may_lack_blocks(unit) for unit in pair if unit):
        yield root.not_analysed(NotAnalysable("its Terragrunt files could not be read", Place()))
    elif before and after:
        if states := state_change(old, before, new, after):
            yield _state_changed(root, after, *states)
        else:
            yield from _of_environments(root, old, new, pair, sides)
        for calls in zip(before.module_calls, after.module_calls, strict=False):
            yield from call_upgrade(root, "terraform.source", *calls)
    elif before:
        yield _root_gone(root, before)
    else:
        yield from value_changes(root, sides)
