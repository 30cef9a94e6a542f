"""The report of `impact` for a module."""

from collections.abc import Iterable, Iterator, Sequence

from scanner.analysis.impact.causes import Hit, ImpactCause, by_cause, by_team
from scanner.analysis.impact.model import CallImpact, Impact, Verdict
from scanner.output.formats.csv_files import csv_text
from scanner.output.formats.document import (
    Bullets,
    Code,
    DocumentBlock,
    Heading,
    Item,
    Paragraph,
    Span,
    Text,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.impact.parts import (
    MOST_CAUSES,
    MOST_NAMES,
    MOST_PLACES,
    MOST_TEAMS,
    none_found,
    unread_repos,
    verdict_counts,
)
from scanner.output.parts.arguments import argument_lines
from scanner.output.parts.phrases import more, names, prose

_HEADINGS: dict[Verdict, str] = {
    "breaks": "Breaks",
    "destroys": "Destroys or replaces",
    "unknown": "Effect unknown",
    "changes": "Changes",
}
_ACTIONS = {"may_replace": "may replace ", "undecided": "", "not_analysed": ""}
_REPLACED = "The copy given with --replace was taken as the current version of every call."
_COLUMNS = ("repo", "module", "environment", "address", "version", "owners", "file", "line")


def impact_document(impact: Impact, everything: bool) -> Iterator[DocumentBlock]:
    yield Paragraph(_counts(impact))
    yield from _gaps(impact, everything)
    groups = by_cause(impact.calls)
    with_repo = len({call.repo for call in impact.calls}) > 1
    for verdict, heading in _HEADINGS.items():
        if own := [group for group in groups if group[0].verdict == verdict]:
            yield Heading(heading, 3)
            shown = own if everything else own[:MOST_CAUSES]
            for cause, hits in shown:
                yield from _cause(cause, hits, everything, with_repo)
            yield from more(len(own) - len(shown), "cause")
    if impact.is_replaced:
        yield Paragraph(dim(_REPLACED))
    if impact.calls:
        yield Paragraph(dim("This compares code with code. It does not see drift."))


def _counts(impact: Impact) -> Text:
    if not impact.calls:
        meant = (" Did you mean ", *names(impact.similar, None), "?") if impact.similar else ()
        return *none_found("call of", impact.source, impact.unread_repos), *meant
    repos = {call.repo for call in impact.calls}
    calls = _count_calls(impact.calls)
    total = f"{plural(calls, 'call')} in {plural(len(repos), 'repo')}"
    if calls < len(impact.calls):
        total += ", with a verdict for each environment"
    return f"{total}: ", *verdict_counts([call.verdict for call in impact.calls])


def _count_calls(calls: Iterable[CallImpact]) -> int:
    """Count a call once, in however many environments it runs."""
    return len({(call.repo, call.module, call.address) for call in calls})


def _gaps(impact: Impact, everything: bool) -> Iterator[DocumentBlock]:
    """These come before the details, which a long comment may lose."""
    yield from unread_repos(impact.unread_repos, everything)
    if modules := impact.unread_modules:
        yield Paragraph(
            (
                f"Not counted: any calls inside {plural(len(modules), 'other remote module')} ",
                "that tffacts could not read (",
                *names(modules, None if everything else 1),
                "). ",
                *prose("Add `--fetch` or `--replace` to include them."),
            )
        )


def _cause(
    cause: ImpactCause, hits: Sequence[Hit], everything: bool, with_repo: bool
) -> Iterator[DocumentBlock]:
    calls = _count_calls(hit.call for hit in hits)
    count = Span(plural(calls, "call"), "strong")
    what: tuple[str | Span, ...] = ()
    if cause.subject:
        objects = sum(hit.objects for hit in hits)
        total = f" ({plural(objects, 'instance')})" if objects != calls else ""
        name, _, where = cause.subject.partition(" in ")
        action = dim(_ACTIONS.get(cause.action, f"{cause.action} "))
        what = (action, code(name), f" in {where}" if where else "", f"{total}. ")
    yield Paragraph((count, ": ", *what, *prose(cause.message)))
    if arguments := hits[0].arguments:
        is_alike = all(hit.arguments == arguments for hit in hits)
        lines = argument_lines(arguments, None if everything else MOST_NAMES)
        yield Bullets(
            [
                Item(
                    line,
                    [] if is_alike else [dim("In the first call. Others differ.")],
                )
                for line in lines
            ]
        )
    if cause.paste_in:
        yield Paragraph((dim("Fix:"), " Add this to the module's ", code(cause.paste_in), ":"))
        yield Code(cause.fix, "hcl")
    elif cause.fix:
        yield Paragraph((dim("Fix:"), " ", *prose(cause.fix)))
    teams = by_team(hits)
    shown = teams if everything else teams[:MOST_TEAMS]
    limit = None if everything else MOST_PLACES
    yield Bullets([_team(team, own, limit, with_repo) for team, own in shown])
    yield from more(len(teams) - len(shown), "team")


def _team(team: str, hits: Sequence[Hit], limit: int | None, with_repo: bool) -> Item:
    places = [_place(hit, with_repo) for hit in hits[:limit]]
    if hidden := len(hits) - len(places):
        places.append(dim(f"And {hidden:,} more."))
    calls = _count_calls(hit.call for hit in hits)
    return Item(f"Owner {team}: {plural(calls, 'call')}", places)


def _place(hit: Hit, with_repo: bool) -> Text:
    call, (file, line) = hit.call, hit.place
    repo = (code(call.repo), " ") if with_repo else ()
    is_elsewhere = not (file or "").startswith(f"{call.module}/") and call.module != "."
    run = [call.module] * is_elsewhere + ([call.environment] if call.environment else [])
    where = f"{file}:{line}" if file and line else file or call.module
    return *repo, code(where), dim(f" ({', '.join(run)})" if run else "")


def impact_csv(impact: Impact) -> str:
    return csv_text((*_COLUMNS, "verdict", "changes", "problems"), map(_row, impact.calls))


def _row(call: CallImpact) -> list[str | int | None]:
    own = [",".join(call.owners) if name == "owners" else getattr(call, name) for name in _COLUMNS]
    changes = "; ".join(f"{each.action} {each.address}" for each in call.changes)
    return [*own, call.verdict, changes, " ".join(each.message for each in call.problems)]
