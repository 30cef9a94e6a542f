"""What the reports of `impact` for a module and for a provider have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence

from scanner.analysis.impact.model import UnreadRepo
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Item,
    Paragraph,
    Span,
    Style,
    code,
)
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import more

MOST_CAUSES = 8
MOST_TEAMS = 8
MOST_PLACES = 2
MOST_NAMES = 3
_STYLES: dict[str, Style] = {
    "breaks": "error",
    "destroys": "error",
    "unknown": "warning",
    "changes": "note",
    "unchanged": "good",
}


def verdict_counts(verdicts: Sequence[str], noun: str, repos: int) -> tuple[str | Span, ...]:
    counts = Counter(verdicts)
    parts = [Span(f"{counts[v]:,} {v}", style) for v, style in _STYLES.items() if counts[v]]
    listed = [part for span in parts for part in (Span(", "), span)][1:]
    return f"{plural(len(verdicts), noun)} in {plural(repos, 'repo')}: ", *listed, "."


def none_found(unread: Sequence[UnreadRepo]) -> str:
    return " was found in the repos that could be read." if unread else " was found."


def unread_repos(unread: Sequence[UnreadRepo], everything: bool) -> Iterator[DocumentBlock]:
    if unread:
        shown = unread if everything else unread[:MOST_NAMES]
        yield Paragraph(Span(f"{plural(len(unread), 'repo')} could not be read:", "warning"))
        yield Bullets([Item((code(each.repo), f": {each.reason}")) for each in shown])
        yield from more(len(unread) - len(shown), "repo")
