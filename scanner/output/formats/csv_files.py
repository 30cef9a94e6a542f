"""Rows as CSV in which untrusted text stays text, in a spreadsheet and on a terminal."""

import csv
import io
from collections.abc import Iterable, Iterator

from scanner.output.formats.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")
_PIECE_CHARACTERS = 1 << 16


def csv_text(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Give a header and the rows. None is an empty cell."""
    return "".join(csv_pieces(columns, rows))


def csv_pieces(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Give the same text a piece at a time, for rows that don't fit in memory."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    for row in rows:
        writer.writerow(map(_cell, row))
        if out.tell() > _PIECE_CHARACTERS:
            yield out.getvalue()
            out.seek(0)
            out.truncate()
    yield out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return value
    if not value.isprintable():
        value = "\n".join(map(printable, value.split("\n")))
    return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
