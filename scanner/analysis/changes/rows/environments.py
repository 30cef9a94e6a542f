"""Compare one root by its values, in each of its environments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from scanner.analysis.changes.addresses.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.addresses.tree import NotAnalysable
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import GIVE_VALUES, RootReporter
from scanner.analysis.changes.rows.instance_effects import InstanceEffects
from scanner.analysis.changes.rows.secret_keys import SecretKeys
from scanner.analysis.repo.places import Place
from scanner.facts.evaluated import EvaluatedRoot, Fault, Sides

_MOST_EVALUATIONS = 4
_CLASH = "# These blocks fit this environment, but not another one of the same root.\n"


def value_changes(root: RootReporter, all_sides: Sequence[Sides]) -> list[Change]:
    changes: list[Change] = []
    compared: list[InstanceEffects] = []
    for sides in all_sides:
        instances = (each for side in (sides.old, sides.new) if side for each in side.instances)
        secret_keys = SecretKeys((each.address for each in instances), sides.is_secret)
        here = with_fields(root, environment=sides.environment, is_secret=secret_keys.holds)
        found, effects = _of_environment(here, sides)
        changes += map(secret_keys.hidden_in, found)
        if effects:
            compared.append(effects)
    moves = list(dict.fromkeys(move for each in compared for move in each.suggested))
    if moves and len(compared) > 1 and not all(each.keeps_all_with(moves) for each in compared):
        return [_as_template(each) if each.paste_in else each for each in changes]
    return changes


def _of_environment(
    root: RootReporter, sides: Sides
) -> tuple[list[Change], InstanceEffects | None]:
    if sides.new is None:
        message = "The environment is gone, so its objects stay and nothing manages them."
        fix = "Destroy them first, or import them elsewhere."
        return [root.change("drop_root", "warning", "", Place(), message, fix)], None
    effects = None
    try:
        effects, new = _evaluate_until_stable(root, sides.old, sides.new)
        sides, changes = sides._replace(new=new), effects.changes()
    except NotAnalysable as error:
        changes = [root.not_analysed(error)]
    except RecursionError:
        reason = "its values refer to each other in a chain that is too long to follow"
        changes = [root.not_analysed(NotAnalysable(reason, Place()))]
    faults = list(new_faults(root, sides))
    if any(each.action == "invalid" for each in faults):
        return faults, None  # There will be no plan.
    return faults + changes, effects


def _evaluate_until_stable(
    root: RootReporter, old: EvaluatedRoot | None, new: EvaluatedRoot
) -> tuple[InstanceEffects, EvaluatedRoot]:
    """Evaluate the new code again until `ignore_changes` keeps the right values.

    Which old values it keeps depends on which objects are moved or replaced, and that depends on
    the values in turn.
    """
    if old and bool(old.modules) != bool(new.modules):
        raise NotAnalysable("its module's code is available for only one of the two sides", Place())
    was = EvaluatedTree(old) if old else None
    objects = was.objects() if was else []
    effects = InstanceEffects(root, objects, was, EvaluatedTree(new))
    for _ in range(_MOST_EVALUATIONS):
        if new.again is None or (kept_from := effects.kept_from()) in (None, new.kept_from):
            break
        new = new.again(kept_from or {})
        effects = InstanceEffects(root, objects, was, EvaluatedTree(new))
    return effects, new


def _as_template(change: Change) -> Change:
    return replace(change, fix=_CLASH + change.fix, is_template=True)


def new_faults(root: RootReporter, sides: Sides) -> Iterator[Change]:
    """Give the problems that the old code did not have, even under another address."""
    before, after = (side.faults if side else [] for side in (sides.old, sides.new))
    known, unmoved = Counter(map(_wording, before)), {fault.message for fault in before}
    for fault in sorted(after, key=lambda each: each.message not in unmoved):
        known[_wording(fault)] -= 1
        if known[_wording(fault)] < 0:
            yield _rejection(root, fault)


def _rejection(root: RootReporter, fault: Fault) -> Change:
    message, place = f"Terraform rejects this: {_wording(fault)}", Place(*fault.spot)
    if fault.is_sure:
        return root.change("invalid", "error", fault.address, place, message)
    message = f"With the defaults of the root's variables, {message}"
    return root.change("not_analysed", "warning", fault.address, place, message, GIVE_VALUES)


def _wording(fault: Fault) -> str:
    return fault.message.removeprefix(f"{fault.address}: ")
