"""What passes between tffacts and the process that runs a query."""

from typing import Any

from msgspec import Raw, Struct

from scanner.errors import InputError

OUT_OF_MEMORY, OUT_OF_TIME = 10, 11
"""The exit codes of a process that was stopped at a limit."""


class QueryError(InputError):
    """The SQL is wrong, is not allowed, or was stopped at a limit."""


class Answer(Struct, frozen=True, tag=True):
    """Column names are distinct. A cell is a JSON value, with a `Decimal` for a fraction."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    tables_read: frozenset[str]


class QueryFailure(Struct, frozen=True, tag=True):
    """`file` is the instances file that is at fault, if the SQL is not."""

    message: str
    file: str | None = None
    is_of_reading: bool = False


class SentTable(Struct, frozen=True):
    """`columns` gives SQL types. Each batch is a JSON list of rows."""

    name: str
    columns: dict[str, str]
    batches: list[Raw]


class QueryRequest(Struct, frozen=True):
    """Only the tables in `filled` have their rows."""

    sql: str
    tables: list[SentTable]
    filled: frozenset[str]
    files: list[str]
    timeout_seconds: float
    memory_mib: int
