"""tables/NAME.csv."""

from collections.abc import Iterator

from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config
from scanner.output.formats.csv_files import csv_pieces


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, Iterator[bytes]]]:
    for table in report.tables:
        yield f"tables/{table.name}.csv", map(str.encode, csv_pieces(table.columns, table.rows))
