"""Render a document as GitHub's Markdown, in which text from repos stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from scanner.output.formats.document import (
    Bullets,
    Code,
    DocumentBlock,
    Heading,
    Paragraph,
    Span,
    Table,
    Text,
    spans,
)
from scanner.output.formats.text import printable

CUT_NOTICE = "\n*Cut here to fit the size limit. `--format json` has everything.*\n"

_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])")
# GitHub makes links, mentions and emoji of these even when they are escaped, but not in code.
_LIVE = re.compile(r"@|://|www\.|#\d|:\w++:|\bGH-\d", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d++(?=[.)](?: |$))|(?=[-+=]))")


def render(blocks: Iterable[DocumentBlock], limit: int | None = None) -> str:
    """Give at most `limit` bytes of UTF-8, cut between blocks or rows with a notice."""
    pieces: list[str] = []
    for block in blocks:
        for index, piece in enumerate(_pieces(block)):
            pieces.append(f"\n{piece}\n" if pieces and not index else f"{piece}\n")
    size = sum(len(piece.encode()) for piece in pieces)
    if limit is not None and size > limit:
        while pieces and size + len(CUT_NOTICE) > limit:
            size -= len(pieces.pop().encode())
        pieces.append(CUT_NOTICE)
    return "".join(pieces)


def _pieces(block: DocumentBlock) -> Iterator[str]:
    """Give a block in the pieces that it may be cut between."""
    match block:
        case Heading():
            yield f"{'#' * block.level} {_inline(block.text)}"
        case Paragraph():
            yield _line(block.text)
        case Table():
            columns = range(len(block.headers))
            rule = "|".join("--:" if column in block.numeric else "---" for column in columns)
            yield f"{_row(block.headers)}\n|{rule}|"
            yield from map(_row, block.rows)
        case Bullets():
            for item in block.items:
                yield "- " + "\\\n  ".join(map(_line, [item.text, *item.notes]))
        case Code():
            fence = _fence(block.text, 3)
            lines = map(printable, block.text.split("\n"))
            yield "\n".join([fence + block.language, *lines, fence])


def _row(cells: Sequence[Text]) -> str:
    return f"| {' | '.join(_inline(cell, in_table=True) for cell in cells)} |"


def _line(text: Text) -> str:
    return _BLOCK_START.sub(r"\1\\", _inline(text).strip())


def _inline(text: Text, in_table: bool = False) -> str:
    line = ""
    for piece in (_span(span, in_table) for span in spans(text) if span.text):
        # Two fences that touch would be read as one, and let the text out of its code.
        line += f" {piece}" if line.endswith("`") and piece.startswith("`") else piece
    return line


def _span(span: Span, in_table: bool) -> str:
    text = printable(span.text)
    if span.style == "code":
        return _code(text, in_table)
    escaped = " ".join(
        _code(word, in_table) if _LIVE.search(word) else _MARKUP.sub(r"\\\g<0>", word)
        for word in text.split(" ")
    )
    return f"**{escaped}**" if span.style in ("strong", "error") else escaped


def _code(text: str, in_table: bool) -> str:
    fence = _fence(text, 1)
    pad = " " if "`" in text else ""
    # A table is split into cells before code is recognised.
    return fence + pad + (text.replace("|", "\\|") if in_table else text) + pad + fence


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
