"""The changes to one root in one environment, when its instances and their values are known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby

from msgspec.structs import replace

from scanner.analysis.changes.addresses.evaluated_tree import EvaluatedTree, has_known_keys
from scanner.analysis.changes.addresses.index import every_instance
from scanner.analysis.changes.addresses.objects import ManagedObject
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate, ObjectOutcome
from scanner.analysis.changes.addresses.statements import Moved
from scanner.analysis.changes.fixes.block_fixes import Remedies
from scanner.analysis.changes.fixes.identity import IdentityCheck, naming_arguments
from scanner.analysis.changes.fixes.instance_fixes import Fix, Prover, exact_fixes
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.changes.rows.destroys import moved_blocks_text, relative_address
from scanner.analysis.changes.rows.effects import Effects
from scanner.analysis.changes.rows.settings import setting_changes
from scanner.analysis.changes.rows.updates import ValueRows, forcing_names
from scanner.analysis.changes.values.instance_plan import InstancePlan, PlannedInstance
from scanner.analysis.changes.values.verdicts import PlannedAction
from scanner.terraform.addresses import Names, names_of, parse_address

_ROWS_BY_FATE = {"move": (Fate.KEPT,), "forget": (Fate.FORGOTTEN,)}
_LOST = tuple(fate for fate in Fate if fate not in (Fate.KEPT, Fate.FORGOTTEN))


class InstanceEffects(Effects):
    """Adds to `Effects` what values tell: exact instances, updates, replacements and fixes."""

    def __init__(
        self,
        root: RootReporter,
        objects: Sequence[ManagedObject],
        old: EvaluatedTree | None,
        new: EvaluatedTree,
    ) -> None:
        super().__init__(root, objects, old, new)
        self._was, self._now = old, new
        self._rows = ValueRows(root, new)
        self.suggested: list[Moved] = []
        """The moves in the fixes that were proved. `changes` fills it."""

    def keeps_all_with(self, moves: Sequence[Moved]) -> bool:
        """Whether these moves, perhaps meant for another environment, do no harm in this one."""
        plan = self._replan(self._objects, moves)
        if self.plan is None or plan is None:
            return self.plan is None
        return _count_lost(plan) <= _count_lost(self.plan)

    def kept_from(self) -> dict[str, str] | None:
        """Map each instance to the old one whose values its `ignore_changes` keeps.

        A created or replaced object has no old values to keep, so it is left out.
        """
        if self.plan is None or self._was is None:
            return None
        return {
            text: instance.olds[0].text
            for text, instance in self._instance_plan.by_address.items()
            if instance.new.ignored or text in self._now.root.kept_from
            if instance.olds
            and instance.olds[0].kind == "managed"
            and instance.action is not PlannedAction.REPLACED
        }

    def changes(self) -> list[Change]:
        changes = super().changes()
        if self.plan is None:
            return changes
        changes += self._rows.of_values(self._instance_plan)
        if self._was:
            changes += setting_changes(
                self._root, self._was.root, self._now.root, self._instance_plan
            )
        return changes

    @cached_property
    def _instance_plan(self) -> InstancePlan:
        assert self.plan is not None
        return self._plan_instances(self.plan)

    def _plan_instances(self, plan: AddressPlan) -> InstancePlan:
        return InstancePlan(
            self._was, self._now, plan, self.statements.imports, self._root.replaces
        )

    def _of_blocks(self, plan: AddressPlan, remedies: Remedies) -> Iterator[Change]:
        fixes = self._fixes(plan, remedies)
        for block, group in groupby(plan.outcomes, lambda outcome: outcome.object.block):
            outcomes = list(group)
            for change in self._of_block(outcomes, remedies):
                covered = [o for o in outcomes if o.fate in _ROWS_BY_FATE.get(change.action, _LOST)]
                if change.action == "move":
                    covered = [each for each in covered if each.object.has_moved]
                    change = self._with_replacement_note(change, covered)
                elif change.action == "destroy" and self._was and self._is_exact(covered, remedies):
                    change = self._with_fix(covered[0], fixes.get(block), len(covered), remedies)
                origins = [each.object.origin for each in covered]
                yield replace(change, instances=self._root.spell_all(origins))

    def _fixes(self, plan: AddressPlan, remedies: Remedies) -> dict[Names, Fix]:
        if self._was is None or not _count_lost(plan):
            return {}
        identity = IdentityCheck(self._was.instances, self._now.instances)
        replan = partial(self._replan, self._objects)
        prover = Prover(self._now, replan, self._plan_instances, identity, self._root.replaces)
        return exact_fixes(plan, remedies, prover)

    def _is_exact(self, lost: Sequence[ObjectOutcome], remedies: Remedies) -> bool:
        """Whether the keys are known on both sides, so that a fix can name real instances."""
        remedy = remedies.likely.get(lost[0].object.block)
        target = remedy.target if remedy else ()
        there = self._now.matching(every_instance(target)) if target else []
        addresses = [*(each.object.origin for each in lost), *(each.address for each in there)]
        is_inside_call = any(len(each.address) < len(target) for each in there)
        return all(map(has_known_keys, addresses)) and not is_inside_call

    def _with_fix(
        self, outcome: ObjectOutcome, fix: Fix | None, lost: int, remedies: Remedies
    ) -> Change:
        if fix is None:  # Where no name tells what it is, the candidates are worth showing.
            is_named = outcome.object.source and naming_arguments(outcome.object.source)
            return self._destroy(outcome, Remedies({}, {} if is_named else remedies.unsure))
        change = self._destroy(outcome, Remedies({}, {}))
        saved = [each for each in fix.kept if each.action is not PlannedAction.REPLACED]
        target = names_of(fix.kept[0].new.address)
        name, at_stake = ".".join(target), self._what_is_at_stake(outcome)
        cause = change.message.removesuffix(at_stake).rstrip()
        if not saved:
            why = f"It may have been renamed to {name}, but a moved block would not save it, "
            why += f"since a change of {forcing_names(fix.kept)} replaces it."
            return replace(change, to=name, message=f"{cause} {why} {at_stake}".rstrip())
        if target != outcome.object.block:
            cause += (
                f" It was probably renamed to {relative_address(target, outcome.object.block)}."
            )
        if len(saved) < lost:
            cause += f" The fix keeps {len(saved):,} of its {lost:,} instances."
        self.suggested += fix.moves
        place = self._now.blocks[target].place
        return replace(
            change,
            severity="error",
            to=name,
            file=place.file,
            line=place.line,
            message=f"{cause} {at_stake}".rstrip(),
            fix=moved_blocks_text(fix.moves),
            paste_in=fix.moves[0].place.file,
        )

    def _with_replacement_note(self, change: Change, moved: Sequence[ObjectOutcome]) -> Change:
        """Say that a moved object is not replaced only where its values show it."""
        arrivals = [now for each in moved for now in self._now.matching(each.object.address)]
        planned = [self._instance_plan.by_address[each.text] for each in arrivals]
        if not (self._was and planned) or any(each.why_undecided for each in planned):
            return change
        actions = {each.action for each in planned}
        if PlannedAction.REPLACED in actions:
            share = "then" if len(actions) == 1 else "some of its instances are then"
            return replace(change, message=f"It is moved, and {share} replaced.")
        message = (
            "It is moved."
            if PlannedAction.MAY_REPLACE in actions
            else "It is moved, and not replaced."
        )
        return replace(change, message=message)

    def _creates_and_imports(self, planned: AddressPlan) -> Iterator[Change]:
        groups: defaultdict[tuple[Names, bool], list[PlannedInstance]] = defaultdict(list)
        for instance in self._instance_plan.by_address.values():
            if instance.action is PlannedAction.CREATED:
                groups[names_of(instance.new.address), instance.is_imported].append(instance)
        told = set()
        for change in super()._creates_and_imports(planned):
            if change.action == "import" and (block := self._undecided_target(change.address)):
                told.add(block)
                yield change
        for (names, is_imported), group in groups.items():
            if names not in told:
                yield self._rows.arrival(names, group, is_imported)

    def _undecided_target(self, text: str) -> Names | None:
        """Give an import's target block if its instances are undecided. The import is trusted."""
        address = parse_address(text) or ()
        found = self._now.matching(every_instance(names_of(address)))
        return names_of(address) if any(each.why_undecided for each in found) else None


def _count_lost(plan: AddressPlan) -> int:
    return sum(outcome.fate in _LOST for outcome in plan.outcomes)
