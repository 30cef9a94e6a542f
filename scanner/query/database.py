"""Ask a query, in a process of its own.

DuckDB's own limits miss the work inside one function call. A process can always be stopped, and
leaves nothing for the next query.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from pathlib import Path

import msgspec

from scanner.analysis.org.model import FlatTable
from scanner.analysis.org.table_columns import TABLES, Json
from scanner.analysis.org.tables import InstanceFile
from scanner.config.model import QueryConfig
from scanner.query.instance_files import check_files, damaged
from scanner.query.model import (
    OUT_OF_MEMORY,
    OUT_OF_TIME,
    Answer,
    QueryError,
    QueryFailure,
    QueryRequest,
    SentTable,
)
from scanner.runtime.extras import require

SQL_TYPES: dict[type, str] = {
    str: "varchar",
    int: "bigint",
    float: "double",
    bool: "boolean",
    Json: "json",
}
_REPLY = msgspec.json.Decoder(Answer | QueryFailure, float_hook=Decimal)
_BATCH_ROWS = 5_000
_START_SECONDS = 5
# What Python needs to start and to name files. No token is passed on.
_KEPT_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")


def tables_named(queries: Iterable[str]) -> frozenset[str]:
    """Give the tables that these queries may read, without parsing them."""
    return frozenset(TABLES).intersection(re.findall(r"[a-z_]+", " ".join(queries).lower()))


class Database:
    """The rows of `instances` come from `files`. A table that is not given can't be read."""

    def __init__(
        self, tables: Sequence[FlatTable], files: Sequence[InstanceFile], limits: QueryConfig
    ) -> None:
        self.files = files
        self._tables = {table.name: table for table in tables}
        self._limits = limits
        self._are_files_checked = False

    def ask(self, sql: str) -> Answer:
        """Raises `QueryError`, another `InputError` for a damaged file, or `IncompleteError`
        if DuckDB is not installed."""
        require("duckdb", extra="query")
        if re.search(r"[\0\ud800-\udfff]", sql):
            raise QueryError("The SQL holds bytes that are not text. Write it in UTF-8.")
        request = self._request(sql)
        reply = self._run(request)
        if isinstance(reply, QueryFailure):
            if reply.is_of_reading:  # DuckDB does not always name the file.
                check_files(self.files)
            raise damaged(Path(reply.file)) if reply.file else QueryError(reply.message)
        # DuckDB can take a damaged file for a whole one.
        if "instances" in reply.tables_read and not self._are_files_checked:
            check_files(self.files)
            self._are_files_checked = True
        return reply

    def _request(self, sql: str) -> QueryRequest:
        filled = tables_named([sql]) & {"instances", *self._tables}
        tables = []
        for name, columns in TABLES.items():
            table = self._tables.get(name, FlatTable(name, columns, []))
            rows = table.rows if name in filled and name != "instances" else ()
            tables.append(_sent(name, table.columns, rows))
        files = [each for each in self.files if each.header.instances and "instances" in filled]
        paths = [_path_text(each.path) for each in files]
        places = (
            (path, module, each.header.repo, owners)
            for path, each in zip(paths, files, strict=True)
            for module, owners in each.owners.items()
        )
        tables.append(
            _sent("places", dict.fromkeys(("path", "module", "repo", "owners"), str), places)
        )
        limits = self._limits
        return QueryRequest(sql, tables, filled, paths, limits.timeout_seconds, limits.memory_mib)

    def _run(self, request: QueryRequest) -> Answer | QueryFailure:
        environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        with subprocess.Popen(
            # -P: the current directory may be the repo under review, with Python files in it.
            [sys.executable, "-P", "-m", "scanner.query.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
        ) as worker:
            try:
                output, _ = worker.communicate(
                    msgspec.json.encode(request), request.timeout_seconds + _START_SECONDS
                )
            except subprocess.TimeoutExpired:
                raise QueryError(self._why_stopped(OUT_OF_TIME)) from None
            finally:
                worker.kill()
                worker.wait()
        if worker.returncode:
            raise QueryError(self._why_stopped(worker.returncode))
        try:
            reply: Answer | QueryFailure = _REPLY.decode(output)
        except (RecursionError, msgspec.DecodeError):
            raise QueryError("A value in the result is too large. Select a part of it.") from None
        return reply

    def _why_stopped(self, code: int) -> str:
        if code == OUT_OF_TIME:
            return (
                f"The query was stopped after {self._limits.timeout_seconds:g} s. "
                "Narrow it, or raise query.timeout_seconds in the config."
            )
        if code == OUT_OF_MEMORY:
            return (
                f"The query needs more than {self._limits.memory_mib:,} MiB of memory. "
                "Narrow it, or raise query.memory_mib in the config."
            )
        return f"DuckDB ended with code {code} and no answer. Simplify the query, or free memory."


def _path_text(path: Path) -> str:
    text = os.path.realpath(path)
    if re.search(r"[\ud800-\udfff]", text):
        raise QueryError(f"DuckDB can't open {path}: the path is not UTF-8. Move the facts.")
    return text


def _sent(name: str, columns: dict[str, type], rows: Iterable[Sequence[object]]) -> SentTable:
    types = {column: SQL_TYPES[kind] for column, kind in columns.items()}
    return SentTable(name, types, list(_batches(iter(rows))))


def _batches(rows: Iterator[Sequence[object]]) -> Iterator[msgspec.Raw]:
    while batch := list(islice(rows, _BATCH_ROWS)):
        yield msgspec.Raw(msgspec.json.encode(batch))
