"""Word what values do to the instances that a change keeps or adds: one row for each block."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.changes.addresses.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.model import Action, Change
from scanner.analysis.changes.reporter import READ_PLAN, RootReporter
from scanner.analysis.changes.rows.shown_values import shown_differences, spell_path
from scanner.analysis.changes.values.arguments import Difference, without_key_changes
from scanner.analysis.changes.values.instance_plan import InstancePlan, PlannedInstance
from scanner.analysis.changes.values.verdicts import PlannedAction, ValueVerdict
from scanner.analysis.findings.model import Severity
from scanner.analysis.repo.places import Place
from scanner.terraform.addresses import Keys, Names, names_of

_ACTIONS: dict[PlannedAction, Action] = {
    PlannedAction.MAY_UPDATE: "update",
    PlannedAction.UPDATED: "update",
    PlannedAction.MAY_REPLACE: "may_replace",
    PlannedAction.REPLACED: "replace",
}
_MOST_NAMED = 3


class _Wording(NamedTuple):
    severity: Severity
    message: str
    fix: str = ""


class ValueRows:
    def __init__(self, root: RootReporter, new: EvaluatedTree) -> None:
        self._root, self._new = root, new

    def of_values(self, instance_plan: InstancePlan) -> Iterator[Change]:
        groups: defaultdict[tuple[Names, Action], list[PlannedInstance]] = defaultdict(list)
        for planned in instance_plan.by_address.values():
            if planned.action in _ACTIONS and planned.why_undecided:
                groups[_undecided_block(planned), "undecided"].append(planned)
            elif planned.action in _ACTIONS:
                groups[names_of(planned.new.address), _ACTIONS[planned.action]].append(planned)
        for (names, action), group in groups.items():
            yield self._row(names, action, group)

    def arrival(self, names: Names, group: Sequence[PlannedInstance], is_imported: bool) -> Change:
        action: Action = "import" if is_imported else "create"
        message = "An existing object is imported." if is_imported else "It is created."
        change = self._root.change(
            action, "note", ".".join(names), Place(*group[0].new.spot), message
        )
        return replace(change, instances=self._root.spell_all(each.new.address for each in group))

    def _row(self, names: Names, action: Action, group: Sequence[PlannedInstance]) -> Change:
        block = self._new.blocks.get(names)
        is_stateful = self._root.is_stateful(group[0].new.type)
        is_protected = bool(block and block.is_protected)
        if action == "replace":
            wording = _replaced(group, is_stateful, is_protected)
        elif action == "may_replace" and is_protected:
            message = f"{_why_unsure(group)} It has prevent_destroy, so the plan may fail."
            wording = _Wording("warning", message, READ_PLAN)
        elif action == "may_replace":
            wording = _Wording("warning" if is_stateful else "note", _why_unsure(group), READ_PLAN)
        elif action == "undecided":
            message = f"Its inputs change, and the effect is unknown: {group[0].why_undecided}"
            wording = _Wording("warning", message, READ_PLAN)
        else:
            is_sure = any(each.action is PlannedAction.UPDATED for each in group)
            wording = _Wording("note", f"It {'is' if is_sure else 'may be'} updated in place.")
        severity, message, fix = wording
        place = block.place if block else Place(*group[0].new.spot)
        change = self._root.change(action, severity, ".".join(names), place, message, fix)
        addresses = [each.new.address[: len(names)] for each in group]
        is_known = action != "undecided" or all(each.new.kind == "call" for each in group)
        return replace(
            change,
            instances=self._root.spell_all(addresses) if is_known else None,
            arguments=shown_differences(found for each in group for found in each.differences),
        )


def _replaced(group: Sequence[PlannedInstance], is_stateful: bool, is_protected: bool) -> _Wording:
    cause, fix = "Something in its replace_triggered_by changes", ""
    if any(found.forces for each in group for found in each.differences):
        cause = f"A change of {forcing_names(group)} forces replacement"
        fix = "If it must stay, undo that change or list the argument in ignore_changes."
    message = f"{cause}, so it is destroyed and created again."
    if is_protected:
        return _Wording("error", f"{message} It has prevent_destroy, so the plan will fail.", fix)
    if is_stateful:
        return _Wording("error", f"{message} Its data would be lost.", fix)
    return _Wording("warning", message, fix)


def _undecided_block(planned: PlannedInstance) -> Names:
    """All that is inside an undecided call is reported once, at the call."""
    addresses = [each.address for each in (planned.new, *planned.olds) if each.why_undecided]
    first = addresses[0]
    length = next(
        (at + 1 for at, step in enumerate(first) if isinstance(step.key, Keys)), len(first)
    )
    return names_of(planned.new.address)[:length]


def forcing_names(group: Sequence[PlannedInstance]) -> str:
    forcing = [found for each in group for found in each.differences if found.forces]
    return _names(forcing) or "what its replace_triggered_by names"


def _names(found: Sequence[Difference]) -> str:
    names = [f"`{path}`" for path in dict.fromkeys(spell_path(each.path) for each in found)]
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _why_unsure(group: Sequence[PlannedInstance]) -> str:
    found = without_key_changes([found for each in group for found in each.differences])
    unsure = [each for each in found if each.forces is None]
    if not unsure:
        return "Something in its replace_triggered_by may change, which would replace it."
    if forcing := [each for each in unsure if each.effect == "replace"]:
        return (
            f"A change of {_names(forcing)} would replace it, and the old or new value is unknown."
        )
    changes = (
        "changes" if any(each.verdict is ValueVerdict.CHANGED for each in unsure) else "may change"
    )
    return f"It {changes} in {_names(unsure)}, and tffacts doesn't know whether that replaces it."
