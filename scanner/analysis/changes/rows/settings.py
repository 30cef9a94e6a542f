"""Changes to settings that can affect many resources, such as a provider's region."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import READ_PLAN, RootReporter
from scanner.analysis.changes.rows.shown_values import shown_differences
from scanner.analysis.changes.values.arguments import Difference, differences
from scanner.analysis.changes.values.instance_plan import InstancePlan
from scanner.analysis.repo.places import Place
from scanner.facts.evaluated import Evaluated, EvaluatedRoot
from scanner.terraform.addresses import names_of

_TAGS = ("default_tags", "default_labels")


def setting_changes(
    root: RootReporter, old: EvaluatedRoot, new: EvaluatedRoot, instance_plan: InstancePlan
) -> Iterator[Change]:
    changes: dict[str, Change] = {}  # A module's instances all have the same block.
    for was, now in _pairs(old, new, instance_plan):
        if found := differences(was, now, instance_plan.sameness, {}):
            change = _row(root, now, found)
            if change.address not in changes or change.action == "undecided":
                changes[change.address] = change
    yield from changes.values()


def _pairs(
    old: EvaluatedRoot, new: EvaluatedRoot, instance_plan: InstancePlan
) -> Iterator[tuple[Evaluated, Evaluated]]:
    """A provider's block may move to another module. With no block, a provider has no settings."""
    before, after = (
        {each.text: each for each in side.instances if each.kind == "setting"}
        for side in (old, new)
    )
    yield from ((before[text], now) for text, now in after.items() if text in before)
    gone = {each.address[-1].name: each for text, each in before.items() if text not in after}
    come = {each.address[-1].name: each for text, each in after.items() if text not in before}
    kept = (each.new for each in instance_plan.by_address.values() if each.olds)
    in_use = {f"provider.{each.type.partition('_')[0]}" for each in kept} if gone or come else set()
    for name, one in (gone | come).items():
        if name in in_use or (name in gone and name in come):
            unset = replace(one, arguments={})
            yield gone.get(name, unset), come.get(name, unset)


def _row(root: RootReporter, setting: Evaluated, found: Sequence[Difference]) -> Change:
    address, place = ".".join(names_of(setting.address)), Place(*setting.spot)
    if all(each.path[0] in _TAGS for each in found):
        message = "Its default tags change, which updates every resource that takes them."
        change = root.change("update", "note", address, place, message)
        found = [each._replace(effect="update") for each in found]
    else:
        message = f"Its settings change, and the effect is unknown: {setting.why_undecided}"
        change = root.change(
            "undecided", "warning", address, place, message, setting.fix or READ_PLAN
        )
    return replace(change, arguments=shown_differences(found))
