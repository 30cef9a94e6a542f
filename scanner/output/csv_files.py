"""Rows as CSV in which untrusted text stays text, in a spreadsheet and on a terminal."""

import csv
import io
from collections.abc import Iterable

from scanner.output.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Give a header and the rows. None is an empty cell."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return value
    if not value.isprintable():
        value = "\n".join(map(printable, value.split("\n")))
    return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
