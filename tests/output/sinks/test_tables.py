"""CSV and Parquet, read back."""

import csv
from pathlib import Path

import pytest
from pyarrow.parquet import read_table

from scanner.output.formats.csv_files import csv_text
from tests.builders import write_facts
from tests.output.sinks.org import EMPTY, HOSTILE, INFRA, ODD, aggregate, written_series

TABLES = ["findings", "metrics", "module_calls", "modules", "providers", "repos", "resources"]


def test_both_formats_hold_the_same_tables():
    write_facts(INFRA, ODD)
    aggregate("csv", "parquet", "json")
    write_facts(EMPTY, directory="none")
    aggregate("csv", "parquet", args=["none", "--out", "bare"])
    for name in TABLES:
        table = read_table(f"metrics/tables/{name}.parquet")
        with open(f"metrics/tables/{name}.csv", encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        assert header == table.column_names
        assert len(rows) == table.num_rows > 0
        for cell in (cell for row in rows for cell in row):
            assert not cell.startswith("=")
            assert cell.replace("\n", "").isprintable()
        assert read_table(f"bare/tables/{name}.parquet").schema == table.schema
    assert Path("bare/tables/findings.csv").read_text().count("\n") == 1
    assert HOSTILE in read_table("metrics/tables/module_calls.parquet")["address"].to_pylist()
    values = read_table("metrics/tables/metrics.parquet")["value"].to_pylist()
    assert values == [value for _, _, value in written_series()]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("= 1.2.0", "'= 1.2.0"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        (" =1", "' =1"),
        ("\t=1", "\\t=1"),
        ("\n=1", '"\'\n=1"'),
        ("\x1b[2J", "\\x1b[2J"),
        ('a,"b"', '"a,""b"""'),
        (">= 1.2", ">= 1.2"),
        (-1, "-1"),
        (True, "true"),
        (None, ""),
    ],
)
def test_a_csv_cell_stays_text(value, cell):
    assert csv_text(["a", "b"], [(value, 0)]) == f"a,b\n{cell},0\n"
