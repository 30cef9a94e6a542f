"""tables/NAME.parquet. Types are declared, so an empty table has the schema of a full one."""

import io
from collections.abc import Iterator
from itertools import islice

from scanner.analysis.org.model import FlatTable, OrgReport
from scanner.analysis.org.table_columns import Json
from scanner.config.model import Config
from scanner.runtime.extras import require

_ARROW_TYPES: dict[type, str] = {
    str: "string",
    Json: "string",
    int: "int64",
    float: "float64",
    bool: "bool",
}
_GROUP_ROWS = 50_000


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    for table in report.tables:
        yield f"tables/{table.name}.parquet", _file(table)


def _file(table: FlatTable) -> bytes:
    """Only one group of rows is held uncompressed."""
    arrow = require("pyarrow", extra="parquet")
    parquet = require("pyarrow.parquet", extra="parquet")
    schema = arrow.schema([(name, _ARROW_TYPES[kind]) for name, kind in table.columns.items()])
    out, rows = io.BytesIO(), iter(table.rows)
    with parquet.ParquetWriter(out, schema) as writer:
        while group := list(islice(rows, _GROUP_ROWS)):
            writer.write_table(arrow.table(list(zip(*group, strict=True)), schema=schema))
    return out.getvalue()
