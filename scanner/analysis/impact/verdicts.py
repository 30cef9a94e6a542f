"""Sum up the changes that a new version makes to one call."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.changes.model import Action, Change
from scanner.analysis.changes.report import sort_changes
from scanner.analysis.impact.model import VERDICTS, CallImpact, NewProblem, Verdict
from scanner.analysis.repo.places import Place

_VERDICTS: dict[Action, Verdict] = {
    "invalid": "breaks",
    "destroy": "destroys",
    "replace": "destroys",
    "may_replace": "unknown",
    "undecided": "unknown",
    "not_analysed": "unknown",
}
_REJECTS = "Terraform rejects this: "
_FIXES = {
    r'has no variable "(.*)"': "Callers must drop the argument `{}`. Or keep the variable.",
    r'requires the variable "(.*)"': "Callers must set `{}`. Or give the variable a default.",
    r'has no (?:output|attribute) "(.*)"': "Callers must stop reading `{}`. Or keep the output.",
    r"the module does not exist": "Callers must change their `source`. Or keep the directory.",
}
# Where Terragrunt would have copied the module to.
_WORKING_COPY = re.compile(r".*\.terragrunt-cache/")


class CallSite(NamedTuple):
    """A call, as one root runs it in one environment."""

    repo: str
    module: str
    environment: str | None
    address: str
    version: str
    owners: list[str]
    place: Place
    is_in_repo: bool = True


def verdict_of(change: Change) -> Verdict:
    return _VERDICTS.get(change.action, "changes")


def is_inside(address: str, call: str) -> bool:
    return not call or address.startswith((f"{call}.", f"{call}["))


def judged(site: CallSite, found: Iterable[Change]) -> CallImpact:
    changes = sort_changes(_at_call(each, site) for each in found if each.action != "unneeded")
    verdicts = {verdict_of(each) for each in changes}
    return CallImpact(
        repo=site.repo,
        module=site.module,
        environment=site.environment,
        address=site.address,
        version=site.version,
        owners=site.owners,
        file=site.place.file,
        line=site.place.line,
        verdict=next((each for each in VERDICTS if each in verdicts), "unchanged"),
        changes=[each for each in changes if each.action != "invalid"],
        problems=[_problem(each) for each in changes if each.action == "invalid"],
        is_in_repo=site.is_in_repo,
    )


def _at_call(change: Change, site: CallSite) -> Change:
    """Report a change inside the module at the call, since its files are not in this repo."""
    change = replace(change, environment=site.environment)
    if change.paste_in:
        change = replace(change, paste_in=_WORKING_COPY.sub("", change.paste_in))
    is_in_module = is_inside(change.address, site.address) and change.module == site.module
    is_in_module &= change.action != "invalid"
    return replace(change, file=site.place.file, line=site.place.line) if is_in_module else change


def _problem(change: Change) -> NewProblem:
    message = change.message.removeprefix(_REJECTS)
    fixes = (
        fix.format(*m.groups()) for text, fix in _FIXES.items() if (m := re.search(text, message))
    )
    fix = change.fix or next(fixes, "")
    return NewProblem(change.address, message, change.file, change.line, fix)
