"""The answer of `query` as a document or as CSV, and the list of tables."""

from collections.abc import Iterator
from decimal import Decimal

import msgspec

from scanner.analysis.org.query_result import QueryResult, Reach
from scanner.analysis.org.table_columns import TABLES
from scanner.output.formats.csv_files import csv_text
from scanner.output.formats.document import (
    Code,
    DocumentBlock,
    Heading,
    Paragraph,
    Span,
    Table,
    code,
    dim,
)
from scanner.output.formats.text import plural

_MOST_ROWS = 1_000
_COLUMNS_THAT_WRAP_WELL = 2
_ENCODER = msgspec.json.Encoder(decimal_format="number")

EXAMPLES = {
    "The most common resource types": """\
select type, count(*) as instances from instances
where mode = 'managed' group by all order by instances desc limit 10""",
    "Databases by engine and version": """\
select args->>'engine' as engine, args->>'engine_version' as version,
  count(*) as databases
from instances where type = 'aws_db_instance' and mode = 'managed'
group by all order by all""",
    "Whether an argument is set, unset, unknown or sensitive": """\
select owners, arg_status(instances, 'kms_key_id') as kms_key,
  count(*) as databases
from instances where type = 'aws_db_instance' and mode = 'managed'
group by all order by all""",
    "Findings by team": """\
select owners, severity, count(*) as findings
from findings group by all order by all""",
}


def tables_document() -> Iterator[DocumentBlock]:
    yield Heading("Tables")
    for name, columns in TABLES.items():
        yield Paragraph((Span(name, "strong"), f": {', '.join(columns)}"))
    yield Paragraph(
        (
            *(code("instances"), " and ", code("undecided"), " have rows only after "),
            *(code("scan --values"), " or ", code("org --values"), "."),
        )
    )
    for title, sql in EXAMPLES.items():
        yield Heading(title)
        yield Code(sql, "sql")


def result_document(
    result: QueryResult, everything: bool, width: int | None
) -> Iterator[DocumentBlock]:
    """A table that is wider than `width` is given row by row, with a line for each column."""
    rows = result.rows if everything else result.rows[:_MOST_ROWS]
    cells = [list(map(_shown, row.values())) for row in rows]
    if width and _width(result.columns, cells) > width:
        for number, row in enumerate(cells, 1):
            yield Table([f"row {number:,}", ""], list(zip(result.columns, row, strict=True)))
    elif rows:
        numeric = [
            index
            for index, name in enumerate(result.columns)
            if {type(each[name]) for each in rows} - {type(None)} <= {int, Decimal}
        ]
        yield Table(result.columns, cells, numeric)
    count = plural(len(result.rows), "row")
    if len(rows) < len(result.rows):
        yield Paragraph(dim(f"The first {len(rows):,} of {count}. --all shows the rest."))
    else:
        yield Paragraph(dim(f"{count}."))


def _width(columns: list[str], rows: list[list[Span]]) -> int:
    if len(columns) <= _COLUMNS_THAT_WRAP_WELL:
        return 0
    texts = [columns, *([cell.text for cell in row] for row in rows)]
    return sum(2 + max(map(len, column)) for column in zip(*texts, strict=True))


def _shown(value: object) -> Span:
    if value is None:
        return dim("null")
    return Span(value if isinstance(value, str) else _json(value))


def result_csv(result: QueryResult) -> str:
    rows = (
        [_json(value) if isinstance(value, list | dict) else value for value in row.values()]
        for row in result.rows
    )
    return csv_text(result.columns, rows)


def _json(value: object) -> str:
    return _ENCODER.encode(value).decode()


def reach_line(reach: Reach) -> str:
    if not reach.repos_expanded:
        return "No repo has instances. Run 'tffacts scan' or 'tffacts org' with --values."
    gaps = []
    if count := reach.undecided:
        what = "1 block or call is" if count == 1 else f"{count:,} blocks or calls are"
        gaps.append(f"{what} undecided (listed in the table 'undecided')")
    if count := reach.roots_with_problems:
        gaps.append(f"{plural(count, 'root')} would fail in Terraform")
    if count := reach.repos_not_expanded:
        gaps.append(f"{plural(count, 'repo')} had no scan with --values")
    source = f"Instances are from {plural(reach.roots, 'root')}"
    if reach.units:
        source += f" and {plural(reach.units, 'Terragrunt unit')}"
    source += f" in {plural(reach.repos_expanded, 'repo')}"
    if not gaps:
        return f"{source}. Nothing is undecided, and every repo was expanded."
    return f"{source}. Some may be missing: {'; '.join(gaps)}."
