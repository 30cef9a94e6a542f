"""Word what values do to the instances that a change keeps or adds: one row for each block."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from scanner.analysis.changes.arguments import Difference, differences
from scanner.analysis.changes.evaluated_tree import EvaluatedTree
from scanner.analysis.changes.lots import Judged, Lots
from scanner.analysis.changes.model import Action, Change
from scanner.analysis.changes.root import Root
from scanner.analysis.changes.sameness import Lot, Verdict
from scanner.analysis.changes.shown_values import shown_differences, spell_path
from scanner.analysis.findings.model import Severity
from scanner.analysis.places import Place
from scanner.facts.evaluated import Evaluated
from scanner.terraform.addresses import Keys, Names, names_of

_ACTIONS: dict[Lot, Action] = {
    Lot.MAY_UPDATE: "update",
    Lot.UPDATED: "update",
    Lot.MAY_REPLACE: "may_replace",
    Lot.REPLACED: "replace",
}
_MOST_NAMED = 3
_TAGS = ("default_tags", "default_labels")
_READ_PLAN = "Read its plan."


class ValueRows:
    def __init__(self, root: Root, old: EvaluatedTree | None, new: EvaluatedTree) -> None:
        self._root, self._old, self._new = root, old, new

    def of_values(self, lots: Lots) -> Iterator[Change]:
        groups: defaultdict[tuple[Names, Action], list[Judged]] = defaultdict(list)
        for judged in lots.judged.values():
            if judged.lot in _ACTIONS and judged.why_undecided:
                groups[_undecided_block(judged), "undecided"].append(judged)
            elif judged.lot in _ACTIONS:
                groups[names_of(judged.new.address), _ACTIONS[judged.lot]].append(judged)
        for (names, action), group in groups.items():
            yield self._row(names, action, group)
        yield from self._settings(lots)

    def arrival(self, names: Names, group: Sequence[Judged], is_imported: bool) -> Change:
        action: Action = "import" if is_imported else "create"
        message = (
            "An existing object is brought under management." if is_imported else "It is created."
        )
        change = self._root.change(
            action, "note", ".".join(names), Place(*group[0].new.spot), message
        )
        return replace(change, instances=self._root.spell_all(each.new.address for each in group))

    def _row(self, names: Names, action: Action, group: Sequence[Judged]) -> Change:
        block = self._new.blocks.get(names)
        is_stateful = self._root.is_stateful(group[0].new.type)
        severity: Severity = "note"
        if action == "undecided":
            why = group[0].why_undecided
            severity, fix = "warning", _READ_PLAN
            message = f"Its inputs change, and the effect can't be told: {why}"
        elif action == "replace":
            is_protected = bool(block and block.is_protected)
            severity = "error" if is_stateful or is_protected else "warning"
            message = f"{_why_replaced(group)}, so it is destroyed and created again."
            message += " It has prevent_destroy, so the plan will fail." * is_protected
            message += " Its data would be lost." * (is_stateful and not is_protected)
            fix = "If it must stay, undo that change or list the argument in ignore_changes."
            fix = fix if any(found.forces for each in group for found in each.differences) else ""
        elif action == "may_replace":
            severity, fix = "warning" if is_stateful else "note", _READ_PLAN
            message = _why_unsure(group)
        else:
            is_sure = any(each.lot is Lot.UPDATED for each in group)
            message, fix = f"It {'is' if is_sure else 'may be'} updated in place.", ""
        place = block.place if block else Place(*group[0].new.spot)
        change = self._root.change(action, severity, ".".join(names), place, message, fix)
        addresses = [each.new.address[: len(names)] for each in group]
        is_known = action != "undecided" or all(each.new.kind == "call" for each in group)
        return replace(
            change,
            instances=self._root.spell_all(addresses) if is_known else None,
            arguments=shown_differences(found for each in group for found in each.differences),
        )

    def _settings(self, lots: Lots) -> Iterator[Change]:
        """A provider that comes or goes does so with its resources, which have their own rows."""
        before = {each.text: each for each in _settings_of(self._old)}
        for now in _settings_of(self._new):
            if (was := before.get(now.text)) and (
                found := differences(was, now, lots.sameness, {})
            ):
                address, place = ".".join(names_of(now.address)), Place(*now.spot)
                if all(each.path[0] in _TAGS for each in found):
                    message = (
                        "Its default tags change, which updates every resource that takes them."
                    )
                    change = self._root.change("update", "note", address, place, message)
                    found = [each._replace(effect="update") for each in found]
                else:
                    message = f"It changes, and the effect can't be told: {now.why_undecided}"
                    change = self._root.change(
                        "undecided", "warning", address, place, message, _READ_PLAN
                    )
                yield replace(change, arguments=shown_differences(found))


def _settings_of(tree: EvaluatedTree | None) -> list[Evaluated]:
    return [each for each in tree.root.instances if each.kind == "setting"] if tree else []


def _undecided_block(judged: Judged) -> Names:
    """All that is inside an undecided call is reported once, at the call."""
    addresses = [each.address for each in (judged.new, *judged.olds) if each.why_undecided]
    first = addresses[0]
    length = next(
        (at + 1 for at, step in enumerate(first) if isinstance(step.key, Keys)), len(first)
    )
    return names_of(judged.new.address)[:length]


def forcing_names(group: Sequence[Judged]) -> str:
    forcing = [found for each in group for found in each.differences if found.forces]
    return _names(forcing) or "what its replace_triggered_by names"


def _names(found: Sequence[Difference]) -> str:
    names = [f"`{path}`" for path in dict.fromkeys(spell_path(each.path) for each in found)]
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _why_replaced(group: Sequence[Judged]) -> str:
    if any(found.forces for each in group for found in each.differences):
        return f"A change of {forcing_names(group)} needs a new object"
    return "Its replace_triggered_by fires"


def _why_unsure(group: Sequence[Judged]) -> str:
    unsure = [found for each in group for found in each.differences if found.forces is None]
    if not unsure:
        return "Its replace_triggered_by may fire, which would replace it."
    if forcing := [each for each in unsure if each.effect == "replace"]:
        return f"A change of {_names(forcing)} would replace it, and the value is unknown."
    changes = "changes" if any(each.verdict is Verdict.CHANGED for each in unsure) else "may change"
    return f"It {changes} in {_names(unsure)}, and tffacts doesn't know whether that replaces it."
