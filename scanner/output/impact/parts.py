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
from scanner.output.parts.phrases import Parts, more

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


def verdict_counts(verdicts: Sequence[str]) -> Parts:
    counts = Counter(verdicts)
    parts = [Span(f"{counts[v]:,} {v}", style) for v, style in _STYLES.items() if counts[v]]
    listed = [part for span in parts for part in (Span(", "), span)][1:]
    return *listed, "."


def none_found(what: str, name: str, unread: Sequence[UnreadRepo]) -> Parts:
    if not unread:
        return f"No {what} ", code(name), " was found."
    lead = Span("The search is incomplete.", "warning")
    return lead, f" No {what} ", code(name), " was found, but not every repo could be read."


def unread_repos(unread: Sequence[UnreadRepo], everything: bool) -> Iterator[DocumentBlock]:
    if unread:
        shown = unread if everything else unread[:MOST_NAMES]
        yield Paragraph(Span(f"{plural(len(unread), 'repo')} could not be read:", "warning"))
        yield Bullets([Item((code(each.repo), f": {each.reason}")) for each in shown])
        yield from more(len(unread) - len(shown), "repo")
