"""tables/NAME.csv."""

from collections.abc import Iterator

from scanner.analysis.org.model import OrgReport
from scanner.config import Config
from scanner.output.csv_files import csv_text


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    for table in report.tables:
        yield f"tables/{table.name}.csv", csv_text(table.columns, table.rows).encode()
