"""`tffacts query`: its tables, its formats, and what it says was left out."""

import csv
import gzip
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from pyarrow.parquet import read_table

from scanner.output.query import EXAMPLES
from tests.cli.query_org import HOSTILE, query, rows
from tests.cli.query_org import facts as facts
from tests.harness import PROJECT, tffacts, write_tree
from tests.schema import published

UNPROTECTED = """
  select * from instances
  where type = 'aws_db_instance' and mode = 'managed'
    and (args->>'deletion_protection') is distinct from 'true'   -- false, or unset
    and (unknown->>'deletion_protection') is null
"""
STATUSES = {
    "description": "set",
    "name": "sensitive",
    "name_prefix": "unset",
    "absent": "unset",
    "absent[0].deeper": "unset",
    "vpc_id": "unknown",
    "vpc_id.deeper[2]": "unknown",
    "ingress": "unknown",
    "ingress[0].to_port": "set",
    "ingress.0.to_port": "set",
    "ingress[0].from_port": "unset",
    "ingress[0].cidr_blocks[0]": "unknown",
    "ingress[1].to_port": "unset",
    "ports[0]": "set",
    "ports[1]": "unknown",
    'labels["a.b/c"]': "set",
    'labels["0"]': "set",
}
WEB = "from instances i where type = 'aws_security_group'"


def test_an_auditors_question_is_answered_with_what_was_left_out(facts):
    done = query(UNPROTECTED + "order by environment, address;", facts, "--format", "json")
    result = json.loads(done.stdout)
    published("query").validate(result)
    assert [(row["environment"], row["address"]) for row in result["rows"]] == [
        ("dev", "aws_db_instance.chosen"),
        ("dev", "aws_db_instance.unset"),
        ("prod", "aws_db_instance.unset"),
    ]
    assert result["rows"][0] == {
        "repo": "acme/infra",
        "module": "data",
        "environment": "dev",
        "owners": "acme/data",
        "address": "aws_db_instance.chosen",
        "mode": "managed",
        "type": "aws_db_instance",
        "file": "data/main.tf",
        "line": 14,
        "args": {"deletion_protection": False},
        "unknown": {},
        "sensitive": {},
        "tags": {"team": "data"},
        "all_tags_known": True,
    }
    assert done.stderr == (
        "note: Instances are from 2 roots in 1 repo. Some may be missing: 2 blocks or calls are "
        "undecided (listed in the table 'undecided'); 1 repo had no scan with --values.\n"
    )


def test_only_a_result_from_instances_gets_the_note(facts):
    assert query("select count(*) as instances from repos", facts).stderr == ""
    done = query("from instances", facts / "acme__other.json")
    assert done.stdout == "0 rows.\n"
    assert "No repo has instances. Run 'tffacts scan' or 'tffacts org' with --values" in done.stderr


def test_unset_is_told_from_unknown_at_any_depth(facts):
    calls = ", ".join(f"arg_status(i, '{path}')" for path in STATUSES)
    [found] = rows(f"select {calls} {WEB}", facts)
    assert dict(zip(STATUSES, found, strict=True)) == STATUSES
    forgotten = query(f"select arg_status(i, 'ingress.to_port') {WEB}", facts, code=2)
    assert "Give an index" in forgotten.stderr


def test_roots_that_were_not_expanded_have_no_counts(facts):
    assert rows("from roots order by all", facts) == [
        ("acme/infra", "data", "dev", "acme/data", True, 3, 1, 0, "later"),
        ("acme/infra", "data", "prod", "acme/data", True, 3, 1, 0, "later"),
        ("acme/infra", "web", None, "acme/platform", True, 1, 0, 0, "later"),
        ("acme/other", ".", None, "unowned", False, None, None, None, None),
    ]


def test_the_sinks_write_the_tables_that_sql_reads(facts):
    tffacts("aggregate", facts, "--sink", "csv", "--sink", "parquet")
    columns = {}
    for row in json.loads(tffacts("query", "--format", "json").stdout)["rows"]:
        columns.setdefault(row["table"], []).append(row["column"])
    assert set(columns) == {path.stem for path in Path("metrics/tables").iterdir()}
    lists = ", ".join(f"(select list(t) from {name} t)" for name in columns)
    [found] = rows(f"select {lists}", facts)
    for name, in_sql in zip(columns, found, strict=True):
        table = read_table(f"metrics/tables/{name}.parquet")
        with open(f"metrics/tables/{name}.csv", encoding="utf-8", newline="") as file:
            header, *lines = csv.reader(file)
        assert header == table.column_names == columns[name]
        assert len(lines) == table.num_rows == len(in_sql or [])
        written = table.to_pylist()
        for row in written if name == "instances" else []:
            row |= {key: json.loads(row[key] or "null") for key in header[9:13]}
        assert all(row in written for row in in_sql or [] if name != "metrics")
        assert "hunter2" not in str(written)


def test_every_example_runs(facts):
    guide = (PROJECT / "docs/query.md").read_text(encoding="utf-8")
    examples = [*EXAMPLES.values(), *re.findall(r"```sql\n(.*?)```", guide, re.DOTALL)]
    counts = ", ".join(f"(select list(t) from ({sql}\n) t)" for sql in examples)
    [found] = rows(f"select {counts}", facts)
    assert all(found[: len(EXAMPLES)])
    listing = tffacts("query").stdout
    assert "instances: repo, module, environment" in listing
    assert all(title in listing for title in EXAMPLES)


def test_values_keep_their_types_and_columns_their_names(facts):
    sql = (
        f"select args->'ratio' a, 2::hugeint a, [1.5] b, date '2024-01-02' c, 'nan'::double d {WEB}"
    )
    result = json.loads(query(sql, facts, "--format", "json").stdout)
    assert result["rows"] == [{"a": 0.1, "a_1": 2, "b": [1.5], "c": "2024-01-02", "d": None}]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", "  said                 n  none\n  =\\x1b[2J|<b>@team  443  null\n\n1 row.\n"),
        ("markdown", "| `=\\x1b[2J\\|<b>@team` | 443 | null |"),
        ("csv", "said,n,none\n'=\\x1b[2J|<b>@team,443,\n"),
        ("json", json.dumps(HOSTILE)),
    ],
)
def test_a_value_stays_text(facts, format, expected):
    sql = f"select args->>'description' said, args->'$.ingress[0].to_port' n, null \"none\" {WEB}"
    assert expected in query(sql, facts, "--format", format).stdout


def test_a_wide_or_long_result_stays_readable(facts):
    assert re.search(r"row 1\n  repo +acme/infra\n  module +web\n", query(WEB, facts).stdout)
    assert "The first 1,000 of 1,001 rows." in query("from range(1001)", facts).stdout
    assert "1000\n\n1,001 rows." in query("from range(1001)", facts, "--all").stdout


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("select repo,\n  ownrs from instances", ['Did you mean "owners"?', "LINE 2:", "^"]),
        ("from module_call", ['Did you mean "module_calls"?', "LINE 1:"]),
        ('from instances where type = "aws_vpc"', ["Text goes in single quotes."]),
        ("selec 1", ['at or near "selec"']),
        ("/* nothing */", ["The SQL is empty."]),
        ("select '\udcff'", ["not text"]),
    ],
)
def test_a_mistake_gets_one_message(facts, sql, said):
    done = query(sql, facts, code=2)
    assert done.stdout == ""
    assert done.stderr.count("error:") == 1
    assert all(each in done.stderr for each in said), done.stderr


def _repacked(change):
    return lambda packed: gzip.compress(change(gzip.decompress(packed)))


@pytest.mark.parametrize(
    "damage",
    [
        lambda packed: packed[:-30],
        lambda packed: packed[:-8] + bytes(4) + packed[-4:],
        _repacked(lambda text: b"".join(text.splitlines(keepends=True)[:-1])),
        _repacked(lambda text: text.replace(b'"args":{', b'"args":{{')),
    ],
    ids=["cut short", "wrong checksum", "a line lost", "not JSON"],
)
def test_a_damaged_file_is_named(facts, damage):
    shutil.copytree(facts, "facts")
    file = Path("facts/instances/acme__infra.jsonl.gz")
    file.write_bytes(damage(file.read_bytes()))
    assert f"{file} is damaged" in query("select count(*) from instances", "facts", code=2).stderr
    said = tffacts("aggregate", "--sink", "csv", code=3).stderr
    assert f"{file} is damaged" in said
    assert not Path("metrics/tables/instances.csv").exists()


def test_it_needs_duckdb_and_not_pyarrow(facts):
    for library, code, said in (("duckdb", 3, "pip install duckdb"), ("pyarrow", 0, "note:")):
        hidden = write_tree(library, {f"{library}.py": "raise ImportError"}).resolve()
        path = os.pathsep.join([str(hidden), *filter(None, [os.environ.get("PYTHONPATH")])])
        assert said in query(WEB, facts, code=code, env={"PYTHONPATH": path}, cwd=facts).stderr
