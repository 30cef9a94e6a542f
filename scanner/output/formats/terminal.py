"""Render a document for a terminal.

Lines are laid out here, since rich's tables are slow on thousands of rows. A path or an address
is never cut or broken, so that it can be copied and searched for.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from scanner.output.formats import document
from scanner.output.formats.document import (
    Bullets,
    Code,
    DocumentBlock,
    Heading,
    Paragraph,
    Span,
    Table,
    Text,
)
from scanner.output.formats.text import printable

_STYLES: dict[document.Style, Style] = {
    "code": Style(color="cyan"),
    "strong": Style(bold=True),
    "dim": Style(dim=True),
    "good": Style(color="green"),
    "error": Style(color="red", bold=True),
    "warning": Style(color="yellow"),
    "note": Style(color="blue"),
}
_INDENT = _GAP = 2
_NARROWEST_COLUMN = 12

Line = list[Span]


def show(blocks: Iterable[DocumentBlock]) -> None:
    """Print a document to standard output."""
    console = Console()
    styles = _STYLES if console.is_terminal and not console.no_color else {}
    segments = []
    for line in layout(blocks, console.width):
        segments += [Segment(span.text, styles.get(span.style)) for span in line]
        segments.append(Segment.line())
    console.print(Segments(segments), crop=False)


def layout(blocks: Iterable[DocumentBlock], width: int) -> Iterator[Line]:
    previous = None
    for block in blocks:
        if previous is not None and (
            isinstance(block, Heading) or not isinstance(previous, Heading)
        ):
            yield []
        yield from _lines(block, width)
        previous = block


def _lines(block: DocumentBlock, width: int) -> Iterator[Line]:
    match block:
        case Heading():
            yield from _wrap(Span(block.text, "strong"), width)
        case Paragraph():
            yield from _wrap(block.text, width)
        case Table():
            yield from _table(block, width)
        case Bullets():
            for item in block.items:
                yield from _wrap(item.text, width, "  - ")
                for note in item.notes:
                    yield from _wrap(note, width, "    ")
        case Code():
            for line in block.text.split("\n"):
                yield [Span("    "), Span(printable(line), "code")]


def _safe(text: Text) -> Line:
    return [Span(printable(span.text), span.style) for span in document.spans(text) if span.text]


def _width(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def _words(text: Text) -> Iterator[Line]:
    """Split at the spaces outside code. A word may hold several spans."""
    word: Line = []
    for span in _safe(text):
        for piece in [span.text] if span.style == "code" else re.split("( )", span.text):
            if piece == " " and word:
                yield word
                word = []
            elif piece.strip():
                word.append(Span(piece, span.style))
    if word:
        yield word


def _wrap(text: Text, width: int, lead: str = "") -> Iterator[Line]:
    line, used = [Span(lead)], len(lead)
    for index, word in enumerate(_words(text)):
        if index and used + 1 + _width(word) > width:
            yield line
            line, used = [Span(" " * len(lead))], len(lead)
        elif index:
            line.append(Span(" "))
            used += 1
        line += word
        used += _width(word)
    yield line


def _table(table: Table, width: int) -> Iterator[Line]:
    texts = [[document.dim(header) for header in table.headers], *table.rows]
    rows = [[_safe(cell) for cell in row] for row in texts]
    last = len(table.headers) - 1
    can_wrap = last > 0 and last not in table.numeric
    widths = _column_widths(rows, width - _INDENT - _GAP * last, can_wrap)
    room_for_last = width - _INDENT - _GAP * last - sum(widths[:-1])
    hang = 2 * _INDENT + (widths[0] + _GAP if 0 in table.numeric else 0)
    for row in rows:
        if can_wrap and _width(row[-1]) > room_for_last:
            yield from _row([*row[:-1], []], widths, table.numeric)
            yield from _wrap(tuple(row[-1]), width, " " * hang)
        else:
            yield from _row(row, widths, table.numeric)


def _column_widths(rows: list[list[Line]], room: int, can_wrap: bool) -> list[int]:
    """Narrow a last column that can wrap below its row, then the widest, until the table fits."""
    widths = [min(max(map(_width, column)), max(room, 1)) for column in zip(*rows, strict=True)]
    if can_wrap:
        widths[-1] = min(widths[-1], max(room - sum(widths[:-1]), _NARROWEST_COLUMN))
    while sum(widths) > room and max(widths) > _NARROWEST_COLUMN:
        widths[widths.index(max(widths))] -= 1
    return widths


def _row(cells: list[Line], widths: list[int], numeric: Sequence[int]) -> Iterator[Line]:
    """Align cells. One that runs into the next column moves the rest of its row a line down."""
    line: Line = []
    used, start = 0, _INDENT
    for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        if cell:
            if line and used + _GAP > start:
                yield line
                line, used = [], 0
            left = start + (max(width - _width(cell), 0) if column in numeric else 0)
            line += [Span(" " * (left - used)), *cell]
            used = left + _width(cell)
        start += width + _GAP
    yield line
