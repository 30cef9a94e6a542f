"""tables/NAME.parquet. Types are declared, so an empty table has the schema of a full one."""

import io
from collections.abc import Iterator

from scanner.analysis.org.model import OrgReport
from scanner.config import Config
from scanner.extras import require

_ARROW_TYPES: dict[type, str] = {str: "string", int: "int64", float: "float64", bool: "bool"}


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    arrow = require("pyarrow", extra="parquet")
    parquet = require("pyarrow.parquet", extra="parquet")
    for table in report.tables:
        columns = {
            name: arrow.array([row[index] for row in table.rows], _ARROW_TYPES[kind])
            for index, (name, kind) in enumerate(table.columns.items())
        }
        out = io.BytesIO()
        parquet.write_table(arrow.table(columns), out)
        yield f"tables/{table.name}.parquet", out.getvalue()
