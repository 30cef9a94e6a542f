"""`tffacts validate`."""

import json

from tests.harness import PROJECT, tffacts, write_tree
from tests.schema import sample_facts


def test_facts_from_other_writers_are_valid():
    samples = PROJECT / "tests" / "data" / "formats"
    assert tffacts("validate", *samples.glob("facts-*")).stdout.count(": valid facts\n") == 2


def test_every_bad_file_is_reported_without_its_values():
    wrong = sample_facts(owners="hunter2", details={"version": 1.0})
    wrong["modules"][0]["kind"] = "hunter2"
    files = {
        "cut.json": '{"repo": "hunter2',
        "deep.json": "[" * 100_000,
        "foreign.json": '{"token": "hunter2"}',
        "good.json": json.dumps(sample_facts()).encode("utf-16"),
        "many.json": json.dumps(sample_facts(topics=[1] * 50)),
        "newer.json": '{"schema_version": 3}',
        "series.json": '{"schema_version": 1, "series": "hunter2"}',
        "wrong.json": json.dumps(wrong),
    }
    done = tffacts("validate", "gone.json", write_tree("d", files), code=2)
    assert done.stdout.endswith("good.json: valid facts\n")
    assert done.stderr.count("error: ") == 8
    assert "hunter2" not in done.stderr
    for message in (
        "gone.json does not exist",
        "cut.json is truncated",
        "deep.json is nested too deeply",
        "foreign.json is JSON, but not in a format",
        "$.topics[9] must be of type string\n  and more",
        "newer.json has schema_version 3",
        "series.json does not match metrics.schema.json",
        "$.owners must be of type array or null",
        '$.modules[0].kind must be one of "child", "root"',
        "$.details lacks scanner",
        "$.details.version must be of type integer",
    ):
        assert message in done.stderr
