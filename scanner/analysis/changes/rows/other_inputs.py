"""What a change may do with other inputs than those that its root was expanded with."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import GIVE_VALUES, RootReporter
from scanner.analysis.repo.places import Place
from scanner.facts.model import Module

_HIDING_BLOCKS = ("invalid", "not_analysed")


def hidden_by_defaults(
    old: Module, by_blocks: Iterable[Change], by_values: Sequence[Change]
) -> Iterator[Change]:
    """Report the removed blocks that have no instances with the variables' default values.

    A child's callers do override its defaults, so its change keeps its severity and its fix. A
    root's CI only may, so its change becomes a warning.
    """
    has_defaults = any(each.has_default for each in old.variables)
    if not has_defaults or any(each.action in _HIDING_BLOCKS for each in by_values):
        return
    told = {each.address for each in by_values}
    for change in by_blocks:
        if change.action != "destroy" or any(_overlap(change.address, each) for each in told):
            continue
        message = (
            "It has no instances with the known variable values. "
            "If other values give it any, they are destroyed."
        )
        unsure = replace(change, action="undecided", message=message)
        if old.kind == "child":
            yield unsure
        else:
            yield replace(
                unsure, severity="warning", fix=GIVE_VALUES, paste_in=None, is_template=False
            )


def _overlap(address: str, other: str) -> bool:
    """Whether `other` is at or inside `address`, as a remote module's resource is in its call."""
    return f"{other}.".startswith(f"{address}.")


def environments_unpaired(root: RootReporter) -> Change:
    message = (
        "Only one of the old and new code has environments, so they can't be paired. "
        "Addresses were compared, but not values."
    )
    return root.change(
        "not_analysed", "warning", "", Place(), message, "Run a plan in each environment."
    )


def environments_changed(reporter: RootReporter, config_file: str) -> Change:
    """Warn that a change edits `[[environments]]`, which could hide what it does to a root."""
    message = "Its [[environments]] change, and the new code was evaluated with the new entries."
    fix = "Check that they match how the roots are run."
    return reporter.change("not_analysed", "warning", "", Place(config_file), message, fix)
