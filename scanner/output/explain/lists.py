"""Long lists made short. A limit of None shows everything."""

from collections.abc import Iterator, Sequence

from scanner.analysis.explain.model import Call, Problem, Reader
from scanner.output.document import Block, Paragraph, Span, code, dim
from scanner.output.findings import place_of
from scanner.output.text import plural

Parts = tuple[str | Span, ...]


def place(row: Call | Problem | Reader) -> str:
    return place_of(row.module, row.file, row.line)


def names(texts: Sequence[str], limit: int | None) -> Parts:
    shown = texts[:limit]
    parts = [part for text in shown for part in (Span(", "), code(text))][1:]
    if len(texts) > len(shown):
        parts.append(Span(f" and {len(texts) - len(shown):,} more"))
    return tuple(parts)


def more(count: int, noun: str) -> Iterator[Block]:
    if count:
        yield Paragraph(
            (dim(f"{plural(count, f'more {noun}')}: "), code("--all"), dim(" lists them."))
        )
