"""Compare one root by its values, in each of its environments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from scanner.analysis.changes.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.instance_effects import InstanceEffects
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.root import Root
from scanner.analysis.changes.tree import NotAnalysable
from scanner.analysis.places import Place
from scanner.facts.evaluated import Fault, Sides

_CLASH = "# These blocks fit this environment, but not another one of the same root.\n"


def value_changes(root: Root, all_sides: Sequence[Sides]) -> list[Change]:
    changes: list[Change] = []
    compared: list[InstanceEffects] = []
    for sides in all_sides:
        here = with_fields(root, environment=sides.environment, is_secret=sides.is_secret)
        faults = list(new_faults(here, sides))
        changes += faults
        if sides.new is None:
            message = "The environment is gone, so its objects stay and nothing manages them."
            fix = "Destroy them first, or import them elsewhere."
            changes.append(here.change("drop_root", "warning", "", Place(), message, fix))
        elif not any(each.action == "invalid" for each in faults):  # Else there will be no plan.
            try:
                if sides.old and bool(sides.old.modules) != bool(sides.new.modules):
                    raise NotAnalysable("its module is at hand on only one side", Place())
                old = EvaluatedTree(sides.old) if sides.old else None
                effects = InstanceEffects(
                    here, old.objects() if old else [], old, EvaluatedTree(sides.new)
                )
                changes += effects.changes()
                compared.append(effects)
            except NotAnalysable as error:
                changes.append(here.not_analysed(error))
            except RecursionError:
                reason = "its values depend on too long a chain of others"
                changes.append(here.not_analysed(NotAnalysable(reason, Place())))
    moves = list(dict.fromkeys(move for each in compared for move in each.suggested))
    if moves and len(compared) > 1 and not all(each.keeps_all_with(moves) for each in compared):
        return [_as_template(each) if each.paste_in else each for each in changes]
    return changes


def _as_template(change: Change) -> Change:
    return replace(change, fix=_CLASH + change.fix, is_template=True)


def new_faults(root: Root, sides: Sides) -> Iterator[Change]:
    """Give the problems that the old code did not have, even under another address."""
    known = Counter(map(_wording, sides.old.faults if sides.old else ()))
    exact = {fault.message for fault in sides.old.faults} if sides.old else set()
    for fault in sorted(
        sides.new.faults if sides.new else (), key=lambda each: each.message not in exact
    ):
        known[_wording(fault)] -= 1
        if known[_wording(fault)] >= 0:
            continue
        wording = _wording(fault)
        place = Place(*fault.spot)
        if fault.is_sure:
            yield root.change(
                "invalid", "error", fault.address, place, f"Terraform rejects this: {wording}"
            )
        else:
            message = (
                f"With the defaults of the root's variables, Terraform rejects this: {wording}"
            )
            fix = "Give the root's variables their values, with [[environments]] in the config."
            yield root.change("not_analysed", "warning", fault.address, place, message, fix)


def _wording(fault: Fault) -> str:
    return fault.message.removeprefix(f"{fault.address}: ")
