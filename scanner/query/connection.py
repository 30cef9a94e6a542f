"""A DuckDB in memory that holds the tables, and is then locked."""

import glob
import os
from typing import Any

from scanner.query.model import QueryRequest, SentTable
from scanner.runtime.extras import require

_MIB_PER_THREAD = 256
_LONGEST_LINE = 16 << 20

# `arg_status(instances, 'ingress[0].cidr_blocks')`. A mask holds `true` at the unknown or
# sensitive part, which may be above the path or below it. No lambda sees a row: DuckDB would
# work the path out again for each.
_MACROS = r"""
create macro internal.steps(path) as list_transform(
    regexp_extract_all(path, '"[^"]*"|[^.\[\]"]+'),
    lambda step: '/' || replace(replace(trim(step, '"'), '~', '~0'), '/', '~1'));
create macro internal.pointer(path, n) as array_to_string(internal.steps(path)[:n], '');
create macro internal.pointers(path) as list_transform(
    generate_series(1, len(internal.steps(path))), lambda n: internal.pointer(path, n));
create macro internal.before_names(path) as list_filter(
    internal.pointers(path),
    lambda pointer, n: not regexp_full_match(internal.steps(path)[n + 1], '/\d+'));
create macro internal.is_marked(mask, path) as mask != '{}' and (
    list_contains(json_extract(mask, internal.pointers(path)), 'true'::json)
    or json_contains(json_extract(mask, internal.pointer(path, -1)), 'true'));
create macro internal.lacks_index(args, path) as
    list_contains(json_type(args, internal.before_names(path)), 'ARRAY');
create macro arg_status(instance, path) as case
    when struct_extract(instance, 'args') is null then null
    when internal.lacks_index(struct_extract(instance, 'args'), path) then error(
        'The path ' || path || ' goes through a list. Give an index, as in ingress[0].to_port.')
    when internal.is_marked(struct_extract(instance, 'unknown'), path) then 'unknown'
    when internal.is_marked(struct_extract(instance, 'sensitive'), path) then 'sensitive'
    when json_type(struct_extract(instance, 'args'), internal.pointer(path, -1)) != 'NULL'
        then 'set'
    else 'unset' end;
"""


def connect(request: QueryRequest) -> Any:
    threads = min(os.cpu_count() or 1, max(request.memory_mib // _MIB_PER_THREAD, 1))
    connection = require("duckdb", extra="query").connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "allow_persistent_secrets": False,
            "python_enable_replacements": False,
            "temp_directory": "",
            "memory_limit": f"{request.memory_mib}MiB",
            "threads": threads,
        }
    )
    connection.execute("set enable_progress_bar = false; create schema internal")
    connection.execute(_MACROS)
    tables = {table.name: table for table in request.tables}
    _fill(connection, "internal.places", tables.pop("places"))
    # DuckDB takes each path for a pattern.
    patterns = list(map(glob.escape, request.files))
    if patterns:
        connection.execute(_instances_view(tables.pop("instances"), patterns))
    for table in tables.values():
        _fill(connection, table.name, table)
    connection.execute(
        f"set allowed_paths = {_list(sorted({*request.files, *patterns}))};"
        "set enable_external_access = false; set lock_configuration = true"
    )
    return connection


def _fill(connection: Any, name: str, table: SentTable) -> None:
    columns = ", ".join(f'"{column}" {kind}' for column, kind in table.columns.items())
    cells = ", ".join(f"cells[{index + 1}]" for index in range(len(table.columns)))
    connection.execute(f"create table {name} ({columns})")
    for batch in table.batches:
        connection.execute(
            f"insert into {name} select {cells}"
            """ from (select unnest(from_json(?, '[["varchar"]]')) as cells)""",
            [bytes(batch).decode()],
        )


def _instances_view(table: SentTable, patterns: list[str]) -> str:
    joined = ("repo", "owners")
    stored = {name: kind for name, kind in table.columns.items() if name not in joined}
    columns = ", ".join(f'{"p" if name in joined else "i"}."{name}"' for name in table.columns)
    return f"""
        create view instances as select {columns}
        from read_json(
            {_list(patterns)}, format = 'newline_delimited', compression = 'gzip',
            columns = {stored | {"record": "varchar"}}, filename = true,
            hive_partitioning = false, maximum_object_size = {_LONGEST_LINE}
        ) i
        left join internal.places p on p.path = i.filename and p.module = i.module
        where i.record = 'instance'
    """


def _list(texts: list[str]) -> str:
    return "[" + ", ".join("'" + text.replace("'", "''") + "'" for text in texts) + "]"
