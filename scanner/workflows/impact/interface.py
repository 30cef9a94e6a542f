"""What a module's new interface does to a call, where expanding both sides doesn't show it."""

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import READ_PLAN, RootReporter
from scanner.analysis.impact.verdicts import CallSite
from scanner.expansion.results import Results
from scanner.lang.values import is_wholly_known
from scanner.workflows.impact.lost_outputs import reads_of_lost
from scanner.workflows.impact.new_checks import open_conditions, unchecked_arguments
from scanner.workflows.impact.switching import Key


def interface_changes(
    root: RootReporter, site: CallSite, key: Key, old: Results, new: Results
) -> Iterator[Change]:
    doubts = list(open_conditions(old, new, key))
    before, after = old.modules | old.idle_modules, new.modules | new.idle_modules
    if not key:
        yield from _of_unit(root, site, old, new)
    elif key in before and key in after:
        (caller, outside), was, now = before[key[:-1]], before[key][0], after[key][0]
        call = caller.calls[key[-1]]
        if key not in new.modules:
            doubts += unchecked_arguments(call, was, now)
        lost = was.outputs.keys() - now.outputs.keys() if now.is_whole else set()
        for change in reads_of_lost(root, caller, call, lost):
            place = {"file": outside.file, "line": outside.line} if outside else {}
            yield replace(change, address=site.address, **place)
    for doubt in dict.fromkeys(doubts):
        yield root.change("undecided", "warning", site.address, site.place, doubt, READ_PLAN)


def _of_unit(root: RootReporter, site: CallSite, old: Results, new: Results) -> Iterator[Change]:
    """If a variable lacked a value already, something outside the repo gives the unit values."""
    for name in sorted(_required(new) - _required(old)):
        if name in new.unset and not old.unset:
            message = f'the module requires the variable "{name}".'
            yield root.change("invalid", "error", "", site.place, message)
        elif any(each == name and not is_wholly_known(value) for each, value in new.named):
            message = f"The module now requires `{name}`, and the unit may not set it."
            yield root.change("undecided", "warning", "", site.place, message, READ_PLAN)


def _required(results: Results) -> set[str]:
    variables = results.root.variables if results.root else {}
    return {name for name, variable in variables.items() if variable.default is None}
