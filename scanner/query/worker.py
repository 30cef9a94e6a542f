"""The process that runs one query: a request on standard input, a reply on standard output."""

import json
import os
import re
import sys
import threading
import time
from decimal import Decimal
from typing import Any

import msgspec

from scanner.query.connection import connect
from scanner.query.model import (
    OUT_OF_MEMORY,
    OUT_OF_TIME,
    Answer,
    QueryError,
    QueryFailure,
    QueryRequest,
)
from scanner.query.statement import NO_FILES, tables_read
from scanner.runtime.extras import require

_ENCODER = msgspec.json.Encoder(decimal_format="number")
_PLAIN_TYPE = re.compile(
    r'"NULL"|VARCHAR|BOOLEAN|DOUBLE|FLOAT|DECIMAL\([\d,]+\)|U?[A-Z]*INT(EGER)?'
)
_MIB = 1 << 20
_OWN_MIB = 256  # Python, DuckDB's code, and what DuckDB does not count.
_CELL_BYTES = 32
_MOST_LINES, _LONGEST_LINE = 8, 400


def main() -> None:
    request = msgspec.json.decode(sys.stdin.buffer.read(), type=QueryRequest)
    threading.Thread(target=_watch, args=[request], daemon=True).start()
    duckdb = require("duckdb", extra="query")
    reply: Answer | QueryFailure
    try:
        reply = _answer(request)
    except (duckdb.OutOfMemoryException, MemoryError):
        os._exit(OUT_OF_MEMORY)
    except QueryError as error:
        reply = QueryFailure(str(error))
    except duckdb.Error as error:
        reply = _failure(str(error), request)
    except RecursionError:
        reply = QueryFailure("The query or its result is nested too deeply. Simplify it.")
    sys.stdout.buffer.write(_ENCODER.encode(reply))
    sys.stdout.flush()
    os._exit(0)


def _watch(request: QueryRequest) -> None:
    """End this process at a limit, even if tffacts itself has been killed."""
    deadline = time.monotonic() + request.timeout_seconds
    # On Linux, a process starts with the peak of its parent.
    most = max((request.memory_mib + _OWN_MIB) * _MIB, _peak_bytes())
    while time.monotonic() < deadline:
        if _peak_bytes() > most:
            os._exit(OUT_OF_MEMORY)
        time.sleep(0.02)
    os._exit(OUT_OF_TIME)


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _answer(request: QueryRequest) -> Answer:
    connection = connect(request)
    read = tables_read(connection, request.sql) & {table.name for table in request.tables}
    if empty := read - request.filled - {"places"}:
        raise QueryError(f"The table {min(empty)} is not available here. Use another.")
    types = _column_types(connection, request.sql)
    plain = [bool(_PLAIN_TYPE.fullmatch(kind)) for kind in types.values()]
    if all(
        is_plain or kind == "JSON" for is_plain, kind in zip(plain, types.values(), strict=True)
    ):
        result = connection.execute(request.sql)
    else:  # Lists, dates and the like are left to DuckDB to spell.
        cells = (f"#{n}" if is_plain else f"to_json(#{n})" for n, is_plain in enumerate(plain, 1))
        result = connection.execute(f"select {', '.join(cells)} from query(?)", [request.sql])
    return Answer(list(types), _rows(result, plain, request.memory_mib), read & request.filled)


def _column_types(connection: Any, sql: str) -> dict[str, str]:
    """A join can give two columns one name. Here the second `repo` is `repo_1`."""
    try:
        described = connection.execute("describe select * from query(?)", [sql]).fetchall()
    except require("duckdb", extra="query").Error:
        connection.execute(sql)  # Fails too, and with the place in the SQL as it was written.
        raise
    return {name: kind for name, kind, *_ in described}


def _rows(result: Any, plain: list[bool], memory_mib: int) -> list[Any]:
    """Give each row as JSON."""
    rows = []
    room = memory_mib * _MIB // 4  # Rows take several times their size once they are decoded.
    while batch := result.fetchmany(2048):
        for row in batch:
            line = _ENCODER.encode(list(map(_value, row, plain)))
            rows.append(msgspec.Raw(line))
            room -= len(line) + _CELL_BYTES * (len(row) + 2)
        if room < 0:
            raise QueryError(
                f"The result is too large: it was stopped at {len(rows):,} rows. Select fewer "
                "rows or columns, or raise query.memory_mib in the config."
            )
    return rows


def _value(cell: Any, is_plain: bool) -> object:
    if is_plain or cell is None:
        return cell
    return json.loads(cell, parse_float=Decimal, parse_constant=lambda _: None)


def _failure(message: str, request: QueryRequest) -> QueryFailure:
    """Keep DuckDB's cause, its guess and its mark under the place, without its jargon."""
    if message.startswith("Permission Error"):
        return QueryFailure(NO_FILES)
    file = next((path for path in request.files if path in message), None)
    if file and "maximum_object_size" in message:
        return QueryFailure(
            f"{file} holds an instance that is too large to query. Remove the file."
        )
    text = re.sub(r"^[\w ]+ Error: ", "", message)
    text = re.sub(r'Candidate bindings: [^"\n]*("[^"\n]*").*', r"Did you mean \1?", text)
    if (lacking := re.match(r'Referenced column ("[^"]*")', text)) and lacking[1] in request.sql:
        text += "\nDouble quotes name a column. Text goes in single quotes."
    lines = [line[:_LONGEST_LINE] for line in text.split("\n") if line.strip()]
    if len(lines) > _MOST_LINES:  # The place comes last.
        lines[_MOST_LINES - 2 : -2] = []
    return QueryFailure("\n".join(lines), file, is_of_reading=message.startswith("IO Error"))


if __name__ == "__main__":
    main()
