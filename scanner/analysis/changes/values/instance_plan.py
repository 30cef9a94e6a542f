"""What a plan does to each instance of the new code: create, replace, update or nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from scanner.analysis.changes.addresses.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.addresses.index import AddressIndex
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate
from scanner.analysis.changes.addresses.statements import RemovedOrImport
from scanner.analysis.changes.values.arguments import Difference, differences, without_key_changes
from scanner.analysis.changes.values.resource_schema import Replaces
from scanner.analysis.changes.values.sameness import Sameness
from scanner.analysis.changes.values.verdicts import PlannedAction, ValueVerdict
from scanner.facts.evaluated import (
    BUILT_IN_TYPE,
    Datum,
    Evaluated,
    ProviderAttribute,
    Trigger,
    plain,
)

# Only an update or a replacement fires a trigger. A creation does not.
_FIRING = {
    PlannedAction.MAY_UPDATE: ValueVerdict.MAYBE,
    PlannedAction.MAY_REPLACE: ValueVerdict.MAYBE,
    PlannedAction.UPDATED: ValueVerdict.CHANGED,
    PlannedAction.REPLACED: ValueVerdict.CHANGED,
}
_END_OF_NAME = re.compile(r"[.\[]|$")


class PlannedInstance(NamedTuple):
    """One instance of the new code, with what a plan does to it."""

    new: Evaluated
    action: PlannedAction
    olds: Sequence[Evaluated] = ()
    """The old instances whose objects it takes over. Only unknown keys can give several."""
    differences: Sequence[Difference] = ()
    is_imported: bool = False

    @property
    def why_undecided(self) -> str:
        return next(filter(None, (each.why_undecided for each in (self.new, *self.olds))), "")

    @property
    def firing(self) -> ValueVerdict:
        """Whether it sets off a `replace_triggered_by` that names it."""
        if self.action is PlannedAction.MAY_REPLACE and any(
            each.verdict is ValueVerdict.CHANGED for each in self.differences
        ):
            return ValueVerdict.CHANGED  # It is updated at least.
        return _FIRING.get(self.action, ValueVerdict.SAME)


class InstancePlan:
    """The action that a plan takes on each instance of the new code.

    With no `old` tree, the objects come from a real state. Its values are not read, so an instance
    is then either created or unchanged.
    """

    def __init__(
        self,
        old: EvaluatedTree | None,
        new: EvaluatedTree,
        plan: AddressPlan,
        imports: Sequence[RemovedOrImport],
        replaces: Replaces,
    ) -> None:
        self.sameness = Sameness(old.root.instances if old else (), new.root.instances)
        self.by_address: dict[str, PlannedInstance] = {}
        self._replaces = replaces
        self._imports = AddressIndex((each.address, each) for each in imports if not each.prefix)
        self._olds = _predecessors(plan, new)
        for now, olds in self._olds.items():
            if olds:
                self.sameness.predecessors[now.text] = olds[0].text
        self._plan_all(new.instances)
        waiting = [each for each in new.root.instances if each.waits_for]
        while waiting and (deferred := self._deferred(waiting)) != self.sameness.deferred:
            self.sameness.deferred |= deferred
            self.sameness.forget()
            self._plan_all(new.instances)

    def _plan_all(self, instances: Sequence[Evaluated]) -> None:
        """Each instance comes after those that it refers to."""
        self._blocks: defaultdict[str, list[PlannedInstance]] = defaultdict(list)
        self._fired: dict[Trigger, ValueVerdict] = {}
        for now in sorted(instances, key=self._olds.__contains__):
            planned = self.by_address[now.text] = self._plan_instance(now)
            if not planned.is_imported:
                self.sameness.actions[now.text] = planned.action
            self._blocks[_without_last_key(now)].append(planned)

    def _deferred(self, waiting: Sequence[Evaluated]) -> set[str]:
        """Terraform puts off reading a data source while anything that it waits for changes."""
        changing = {
            address[: end.start()]
            for address, action in self.sameness.actions.items()
            if action is not PlannedAction.UNCHANGED
            for end in _END_OF_NAME.finditer(address)
        }
        found = {each.text for each in waiting if not changing.isdisjoint(each.waits_for)}
        return found | self.sameness.deferred

    def _plan_instance(self, now: Evaluated) -> PlannedInstance:
        if now not in self._olds:
            return PlannedInstance(
                now, PlannedAction.CREATED, is_imported=any(self._imports.at(now.address))
            )
        if not (olds := self._olds[now]):
            return PlannedInstance(now, PlannedAction.UNCHANGED)
        was = olds[0]
        if (was.kind, bool(was.why_undecided)) != (now.kind, bool(now.why_undecided)):
            return PlannedInstance(now, PlannedAction.MAY_UPDATE, olds)
        found = differences(was, now, self.sameness, self._replaces)
        fires = max(map(self._fires, now.triggers), default=ValueVerdict.SAME)
        return PlannedInstance(now, _action_for(now, found, fires), olds, found)

    def _fires(self, trigger: Trigger) -> ValueVerdict:
        if trigger not in self._fired:
            one = self.by_address.get(trigger.owner)
            targets = [one] if one else self._blocks.get(trigger.owner, [])
            verdicts = (self._has_changed(each, trigger) for each in targets)
            self._fired[trigger] = max(verdicts, default=ValueVerdict.SAME)
        return self._fired[trigger]

    def _has_changed(self, target: PlannedInstance, trigger: Trigger) -> ValueVerdict:
        verdict = target.firing
        if verdict and trigger.path:
            was, now = target.olds[0], target.new
            argument = "input" if trigger.path[0] == "output" else str(trigger.path[0])
            if not (len(trigger.path) == 1 and was.has_other_type(now, argument)):
                verdict = min(
                    verdict,
                    self.sameness.of(_watched_value(was, trigger), _watched_value(now, trigger)),
                )
        return min(verdict, ValueVerdict.MAYBE) if target.why_undecided else verdict


def _predecessors(plan: AddressPlan, new: EvaluatedTree) -> dict[Evaluated, list[Evaluated]]:
    """Map each new instance that already has an object to the old instances that made it."""
    olds: defaultdict[Evaluated, dict[Evaluated | None, None]] = defaultdict(dict)
    for found, fate, _ in plan.outcomes:
        for now in new.matching(found.address) if fate is Fate.KEPT else ():
            olds[now][found.source] = None
    return {now: list(filter(None, each)) for now, each in olds.items()}


def _action_for(now: Evaluated, found: Sequence[Difference], fires: ValueVerdict) -> PlannedAction:
    forces = {each.forces for each in without_key_changes(found) if now.kind == "managed"}
    if True in forces or fires is ValueVerdict.CHANGED:
        return PlannedAction.REPLACED
    if None in forces or fires is ValueVerdict.MAYBE:
        return PlannedAction.MAY_REPLACE
    if any(each.verdict is ValueVerdict.CHANGED for each in found):
        return PlannedAction.UPDATED
    return PlannedAction.MAY_UPDATE if found else PlannedAction.UNCHANGED


def _without_last_key(instance: Evaluated) -> str:
    name, key = instance.address[-1]
    return instance.text if key is None else instance.text.rpartition(f"{name}[")[0] + name


def _watched_value(instance: Evaluated, trigger: Trigger) -> Datum:
    """Give the part of an instance that a `replace_triggered_by` names, such as its `.id`."""
    name, *rest = trigger.path
    value = plain(instance.arguments.get(str(name)))
    if value is None:
        has_input = plain(instance.arguments.get("input")) is not None
        computed = ("id", "output") if has_input else ("id",)
        is_null = instance.type == BUILT_IN_TYPE and name not in computed
        return None if is_null else ProviderAttribute(instance.text, f".{name}")
    for step in rest:
        if isinstance(value, dict):
            value = plain(value.get(str(step)))
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = plain(value[step])
    return value
