"""Group calls by what happens to them, so that a report says each thing once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scanner.analysis.changes.model import ArgumentChange, Change
from scanner.analysis.impact.model import VERDICTS, CallImpact, NewProblem, Verdict
from scanner.analysis.impact.verdicts import is_inside, verdict_of
from scanner.analysis.repo.places import Place
from scanner.terraform.addresses import without_keys

_CALL = re.compile(r'\bmodule\.[\w-]++(?:\[(?:"[^"]*+"|\d++)\])?(?:\.(?=module\.))?')


class ImpactCause(NamedTuple):
    """`subject` is an address inside the module, or says what in the caller is meant.

    With `paste_in`, `fix` is HCL for that file of the module.
    """

    verdict: Verdict
    action: str
    subject: str
    message: str
    fix: str
    paste_in: str | None = None
    arguments: tuple[str, ...] = ()


class Hit(NamedTuple):
    call: CallImpact
    place: Place
    objects: int = 0
    arguments: list[ArgumentChange] = []


def by_cause(calls: Iterable[CallImpact]) -> list[tuple[ImpactCause, list[Hit]]]:
    """A call is listed under the causes of its verdict. The worst and most common come first."""
    groups: defaultdict[ImpactCause, list[Hit]] = defaultdict(list)
    for call in calls:
        own: dict[ImpactCause, Hit] = {}
        for cause, hit in _causes(call):
            earlier = own.get(cause)
            own[cause] = earlier._replace(objects=earlier.objects + hit.objects) if earlier else hit
        for cause, hit in own.items():
            groups[cause].append(hit)
    causes = sorted(groups, key=lambda cause: (VERDICTS.index(cause.verdict), -len(groups[cause])))
    return [(cause, groups[cause]) for cause in causes]


def by_team(hits: Iterable[Hit]) -> list[tuple[str, list[Hit]]]:
    teams: defaultdict[str, list[Hit]] = defaultdict(list)
    for hit in hits:
        teams[", ".join(hit.call.owners)].append(hit)
    return sorted(teams.items(), key=lambda team: (-len(team[1]), team[0]))


def _causes(call: CallImpact) -> Iterator[tuple[ImpactCause, Hit]]:
    for problem in call.problems:
        yield _of_problem(problem), Hit(call, Place(problem.file, problem.line))
    for change in call.changes:
        if verdict_of(change) == call.verdict:
            place, objects = Place(change.file, change.line), len(change.instances or [change])
            yield (
                _of_change(change, call.address, call.module),
                Hit(call, place, objects, change.arguments),
            )


def _of_problem(problem: NewProblem) -> ImpactCause:
    """Leave the call's name out of the message, so that the same problem in many callers groups."""
    message = _CALL.sub("the module", problem.message)
    return ImpactCause("breaks", "", "", f"{message[:1].upper()}{message[1:]}", problem.fix)


def _of_change(change: Change, call: str, root: str) -> ImpactCause:
    address, paste_in, fix = without_keys(change.address), change.paste_in, change.fix
    kind = "a call" if change.is_of_call else "".join(address.split(".")[-2:-1])
    if change.module != root and kind:
        subject = f"{kind} in a unit that depends on the caller"
    elif is_inside(address, call):
        subject = address.removeprefix(f"{call}.") if call else address
    elif address in ("", call):
        subject = ""
    else:
        subject = f"{kind} in the caller"
    if paste_in and call and f"= {call}" in fix:
        paste_in, fix = None, "Each caller needs moved blocks of its own. --format json has them."
    paths = tuple(each.path for each in change.arguments) if change.action == "update" else ()
    return ImpactCause(
        verdict_of(change), change.action, subject, change.message, fix, paste_in, paths
    )
