"""What a plan does to each instance of the new code: create, replace, update or nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scanner.analysis.changes.arguments import Difference, differences
from scanner.analysis.changes.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.index import Index
from scanner.analysis.changes.plan import Fate, Plan
from scanner.analysis.changes.sameness import Lot, Sameness, Verdict, plain
from scanner.analysis.changes.statements import Mention
from scanner.facts.evaluated import Attribute, Datum, Evaluated, Trigger

Replaces = Mapping[str, Sequence[str]]

_VERDICTS = {
    Lot.MAY_UPDATE: Verdict.MAYBE,
    Lot.MAY_REPLACE: Verdict.MAYBE,
    Lot.UPDATED: Verdict.CHANGED,
    Lot.REPLACED: Verdict.CHANGED,
}


class Judged(NamedTuple):
    new: Evaluated
    lot: Lot
    olds: Sequence[Evaluated] = ()
    """The old instances that it continues. There are several only where keys are unknown."""
    differences: Sequence[Difference] = ()
    trigger: str = ""
    """The entry of `replace_triggered_by` that fires, or may."""
    is_imported: bool = False

    @property
    def why_undecided(self) -> str:
        return next(filter(None, (each.why_undecided for each in (self.new, *self.olds))), "")


class Lots:
    """With no `old` tree the objects are those of a real state, whose values are not read."""

    def __init__(
        self,
        old: EvaluatedTree | None,
        new: EvaluatedTree,
        plan: Plan,
        imports: Sequence[Mention],
        replaces: Replaces,
    ) -> None:
        self.sameness = Sameness(old.root.instances if old else (), new.root.instances)
        self._replaces = replaces
        self._imports = Index((each.address, each) for each in imports if not each.prefix)
        self._olds: dict[Evaluated, list[Evaluated]] = {}
        for found, fate, _ in plan.outcomes:
            for now in new.matching(found.address) if fate is Fate.KEPT else ():
                olds = self._olds.setdefault(now, [])
                if found.source and found.source not in olds:
                    olds.append(found.source)
                    self.sameness.predecessors[now.text] = found.source.text
        self._blocks: defaultdict[str, list[Judged]] = defaultdict(list)
        self.judged: dict[str, Judged] = {}
        for now in new.instances:  # Each comes after those that it refers to.
            if now not in self._olds:
                self._note(self._arrival(now))
        for now in new.instances:
            if now in self._olds:
                self._note(self._judge(now, self._olds[now]))

    def _note(self, judged: Judged) -> None:
        now = judged.new
        self.judged[now.text] = judged
        if not judged.is_imported:
            self.sameness.lots[now.text] = judged.lot
        if now.address[-1].key is not None:
            self._blocks[
                now.text[: now.text.rindex(f"{now.address[-1].name}[")] + now.address[-1].name
            ].append(judged)

    def _arrival(self, now: Evaluated) -> Judged:
        return Judged(now, Lot.CREATED, is_imported=any(self._imports.at(now.address)))

    def _judge(self, now: Evaluated, olds: list[Evaluated]) -> Judged:
        if not olds:
            return Judged(now, Lot.UNCHANGED)
        was = olds[0]
        is_seen_alike = was.kind == now.kind and bool(was.why_undecided) == bool(now.why_undecided)
        if not is_seen_alike:
            return Judged(now, Lot.MAY_UPDATE, olds)
        found = differences(was, now, self.sameness, self._replaces)
        fired = ((self._fires(each), each.owner) for each in now.triggers)
        verdict, trigger = max(fired, default=(Verdict.SAME, ""))
        forces = {each.forces for each in found} if now.kind == "managed" else set()
        if True in forces or verdict is Verdict.CHANGED:
            lot = Lot.REPLACED
        elif verdict or any(each.forces is None for each in _of_values(found) if forces):
            lot = Lot.MAY_REPLACE
        elif any(each.verdict is Verdict.CHANGED for each in found):
            lot = Lot.UPDATED
        else:
            lot = Lot.MAY_UPDATE if found else Lot.UNCHANGED
        return Judged(now, lot, olds, found, trigger if verdict else "")

    def _fires(self, trigger: Trigger) -> Verdict:
        one = self.judged.get(trigger.owner)
        targets = [one] if one else self._blocks.get(trigger.owner, [])
        return max((self._has_changed(each, trigger) for each in targets), default=Verdict.SAME)

    def _has_changed(self, target: Judged, trigger: Trigger) -> Verdict:
        """Only an update or a replacement fires a trigger. A creation does not."""
        verdict = _VERDICTS.get(target.lot, Verdict.SAME)
        if not (verdict and trigger.path and target.olds):
            return verdict
        before, after = (_at(each, trigger) for each in (target.olds[0], target.new))
        return self.sameness.of(before, after)


def _of_values(found: Sequence[Difference]) -> Iterator[Difference]:
    """Other keys mean other instances, and say nothing of those that stay."""
    return (each for each in found if each.path[0] != "(keys)")


def _at(instance: Evaluated, trigger: Trigger) -> Datum:
    name, *rest = trigger.path
    if name not in instance.arguments:
        return (
            None if name in ("input", "triggers_replace") else Attribute(instance.text, f".{name}")
        )
    value = plain(instance.arguments[str(name)])
    for step in rest:
        if isinstance(value, dict):
            value = plain(value.get(str(step)))
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = plain(value[step])
    return value
