"""The report of `impact` for a provider."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from scanner.analysis.impact.provider_model import Obstacle, ProviderImpact, RootImpact
from scanner.output.formats.csv_files import csv_text
from scanner.output.formats.document import (
    Bullets,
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
from scanner.output.parts.phrases import more, names, prose

_SECTIONS: dict[str, Callable[[RootImpact], list[Obstacle]]] = {
    "Breaks": lambda root: root.problems,
    "Effect unknown": lambda root: root.unknowns,
    "Blocks the version": lambda root: root.blockers,
}
_BLOCKERS = {
    "constraint": "A constraint rules the version out: ",
    "lock": "The lock file has another version: ",
}


class _Hit(NamedTuple):
    root: RootImpact
    obstacle: Obstacle


def provider_document(impact: ProviderImpact, everything: bool) -> Iterator[DocumentBlock]:
    yield Paragraph(_counts(impact))
    yield from unread_repos(impact.unread_repos, everything)
    with_repo = len({root.repo for root in impact.roots}) > 1
    for heading, obstacles in _SECTIONS.items():
        hits = [_Hit(root, each) for root in impact.roots for each in obstacles(root)]
        if causes := _grouped(hits, _cause_of):
            yield Heading(heading, 3)
            shown = causes if everything else causes[:MOST_CAUSES]
            for own in shown:
                yield from _cause(own, everything, with_repo)
            yield from more(len(causes) - len(shown), "cause")
    if impact.roots:
        yield Paragraph(dim("Only names are checked, not values or changed defaults."))


def _counts(impact: ProviderImpact) -> Text:
    roots = impact.roots
    if not roots:
        return none_found("root that uses", impact.provider, impact.unread_repos)
    repos = {root.repo for root in roots}
    total = f"{plural(len(roots), 'root')} in {plural(len(repos), 'repo')}: "
    blocking = ""
    if blocked := sum(bool(root.blockers) for root in roots):
        blocking = f" A constraint or lock file blocks the version in {plural(blocked, 'root')}."
    return total, *verdict_counts([root.verdict for root in roots]), blocking


def _cause_of(hit: _Hit) -> tuple[str, ...]:
    """Group all constraints as one cause, whatever their text, and all lock files as another."""
    each = hit.obstacle
    return "" if each.kind in _BLOCKERS else each.subject, each.message, each.fix


def _grouped(hits: Sequence[_Hit], key: Callable[[_Hit], Sequence[str]]) -> list[list[_Hit]]:
    """The group with the most roots comes first."""
    groups: defaultdict[tuple[str, ...], list[_Hit]] = defaultdict(list)
    for hit in hits:
        groups[tuple(key(hit))].append(hit)
    return [groups[name] for name in sorted(groups, key=lambda name: (-_roots(groups[name]), name))]


def _roots(hits: Sequence[_Hit]) -> int:
    return len({(hit.root.repo, hit.root.module) for hit in hits})


def _cause(hits: Sequence[_Hit], everything: bool, with_repo: bool) -> Iterator[DocumentBlock]:
    first = hits[0].obstacle
    what = prose(first.message)
    if first.subject and first.kind in _BLOCKERS:
        texts = [text for text, _ in Counter(hit.obstacle.subject for hit in hits).most_common()]
        what = (_BLOCKERS[first.kind], *names(texts, None if everything else MOST_NAMES), ".")
    elif first.subject:
        what = (code(first.subject), " ", *what)
    yield Paragraph((Span(plural(_roots(hits), "root"), "strong"), ": ", *what))
    if first.fix:
        yield Paragraph((dim("Fix:"), " ", *prose(first.fix)))
    teams = _grouped(hits, lambda hit: hit.root.owners)
    shown = teams if everything else teams[:MOST_TEAMS]
    yield Bullets([_team(own, None if everything else MOST_PLACES, with_repo) for own in shown])
    yield from more(len(teams) - len(shown), "team")


def _team(hits: Sequence[_Hit], limit: int | None, with_repo: bool) -> Item:
    """A place in a module that several roots share is listed once."""
    distinct = list({(hit.root.repo, _where(hit.obstacle)): hit for hit in hits}.values())
    places: list[Text] = []
    for root, each in distinct[:limit]:
        repo = (code(root.repo), " ") if with_repo else ()
        inside = (dim(", which leads to "), code(each.inside)) if each.inside else ()
        places.append((*repo, code(_place(each)), *inside))
    if hidden := len(distinct) - len(places):
        places.append(dim(f"And {hidden:,} more."))
    return Item(f"Owner {', '.join(hits[0].root.owners)}: {plural(_roots(hits), 'root')}", places)


def _place(each: Obstacle) -> str:
    return f"{each.file}:{each.line}" if each.line else each.file


def _where(each: Obstacle) -> str:
    return f"{_place(each)} at {each.inside}" if each.inside else _place(each)


def provider_csv(impact: ProviderImpact) -> str:
    columns = ("repo", "module", "owners", "verdict", "problems", "unknowns", "blockers")
    return csv_text(columns, map(_row, impact.roots))


def _row(root: RootImpact) -> list[str]:
    lists = (
        " ".join(
            f"{_where(each)}: {f'{each.subject} {each.message}'.lstrip()}"
            for each in obstacles(root)
        )
        for obstacles in _SECTIONS.values()
    )
    return [root.repo, root.module, ",".join(root.owners), root.verdict, *lists]
