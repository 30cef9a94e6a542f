"""Runs of text that several reports share. A limit of None shows everything."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from scanner.analysis.findings.model import SEVERITIES, Severity
from scanner.analysis.repo.places import directory_in_words
from scanner.output.formats.document import DocumentBlock, Paragraph, Span, code, dim
from scanner.output.formats.text import plural

Parts = tuple[str | Span, ...]

_MOST_OWNERS = 2


class HasPlace(Protocol):
    @property
    def module(self) -> str: ...
    @property
    def file(self) -> str | None: ...
    @property
    def line(self) -> int | None: ...


def place(row: HasPlace) -> str:
    """Give `file:line`, or as much of it as is known."""
    return f"{row.file}:{row.line}" if row.file and row.line else row.file or row.module


def directory(path: str) -> Span:
    """Name a module in a sentence, where "." would read as a full stop."""
    return Span(directory_in_words(path)) if path == "." else code(path)


def prose(text: str) -> Parts:
    """What is in backticks is code, so it is never wrapped."""
    pieces = re.split("`([^`]++)`", text)
    return tuple(code(piece) if n % 2 else piece for n, piece in enumerate(pieces))


def names(texts: Sequence[str], limit: int | None) -> Parts:
    shown = texts[:limit]
    parts = [part for text in shown for part in (Span(", "), directory(text))][1:]
    if len(texts) > len(shown):
        parts.append(Span(f" and {len(texts) - len(shown):,} more"))
    return tuple(parts)


def owner_names(owners: list[str]) -> str:
    hidden = len(owners) - _MOST_OWNERS
    return ", ".join(owners[:_MOST_OWNERS]) + (f" +{hidden:,}" if hidden > 0 else "")


def severity_counts(severities: Iterable[Severity]) -> str:
    """Give `1 error, 20 warnings`, or `none`."""
    counts = Counter(severities)
    return ", ".join(plural(counts[name], name) for name in SEVERITIES if counts[name]) or "none"


def more(count: int, noun: str) -> Iterator[DocumentBlock]:
    if count:
        yield Paragraph(
            (dim(f"{plural(count, f'more {noun}')}: "), code("--all"), dim(" lists them."))
        )
