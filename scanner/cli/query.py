"""`tffacts query`."""

import sys
from typing import Annotated

import typer

from scanner.cli.options import (
    DEFAULT_FACTS,
    AllOption,
    ConfigOption,
    FactsOption,
    Format,
    FormatOrCsv,
    FormatOrCsvOption,
    SnapshotsOption,
)


def query(
    sql: Annotated[
        str | None,
        typer.Argument(
            metavar="SQL",
            help="One SELECT statement, in DuckDB's SQL. Leave it out to list the tables and "
            "their columns.",
        ),
    ] = None,
    facts: FactsOption = DEFAULT_FACTS,
    everything: AllOption = False,
    format: FormatOrCsvOption = FormatOrCsv.TEXT,
    snapshots: SnapshotsOption = None,
    config: ConfigOption = None,
) -> None:
    """Run an SQL query over all the scanned repos.

    Examples:
      tffacts query
      tffacts query "select type, count(*) from instances group by all"
      tffacts query "from module_calls where pinned = 'none'" --format csv
    """
    from shutil import get_terminal_size

    from scanner.cli.reports import print_report, warn_of_duplicate
    from scanner.cli.streams import print_note
    from scanner.output import query as output
    from scanner.workflows import query as workflow
    from scanner.workflows.inputs.config_file import load_config

    if sql is None:
        result, reach = workflow.list_columns(), None
        document = output.tables_document()
    else:
        result, reach = workflow.query(
            sql, facts, load_config(config), snapshots=snapshots, on_duplicate=warn_of_duplicate
        )
        width = get_terminal_size().columns if format is FormatOrCsv.TEXT else None
        document = output.result_document(result, everything, width)
    if format is FormatOrCsv.CSV:
        sys.stdout.buffer.write(output.result_csv(result).encode())
    else:
        print_report(result, document, Format(format.value))
    sys.stdout.flush()
    if reach:
        print_note(output.reach_line(reach))
