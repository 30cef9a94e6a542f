"""Files that a release wrote stay readable, whole.

Each release that changes a format adds a directory under tests/data/formats, and edits none.
The first has every format of its time. A later one needs only those that are new or changed.
"""

import gzip
import json
import tomllib
from pathlib import Path

import msgspec
import pytest

from scanner.analysis.metrics.series import MetricsReport
from scanner.bundle.model import Bundle
from scanner.facts import meta, store, values_store
from scanner.workflows.aggregate.history import read_history
from scanner.workflows.inputs.config_file import load_config
from scanner.workflows.schemas import FORMATS
from tests.harness import PROJECT, tffacts

SAMPLES = PROJECT / "tests" / "data" / "formats"
RELEASES = sorted(filter(Path.is_dir, SAMPLES.iterdir()))


def read_report(path):
    """A sample under reports/ is named for its format."""
    [format] = (each for each in FORMATS if each.name == path.stem)
    return msgspec.json.decode(path.read_bytes(), type=format.type)


READERS = {
    "facts/*.json": store.read_repo,
    "facts/meta/run.*.json": lambda path: next(meta.read_runs([path.parent.parent])),
    "facts/meta/releases.json": lambda path: meta.read_releases(path.parent),
    "facts/meta/providers.json": lambda path: meta.read_provider_schemas(path.parent),
    "metrics.json": lambda path: msgspec.json.decode(path.read_bytes(), type=MetricsReport),
    "bundle.json": lambda path: msgspec.json.decode(path.read_bytes(), type=Bundle),
    "config.toml": load_config,
    "history.json": read_history,
    "reports/*.json": read_report,
}
FIRST_RELEASE = {"history.json": "0.2.0", "reports/*.json": "0.2.0"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


@pytest.mark.parametrize("pattern", READERS)
def test_reading_loses_nothing(release, pattern):
    paths = list(release.glob(pattern))
    assert paths or release.name != FIRST_RELEASE.get(pattern, RELEASES[0].name)
    for path in paths:
        parse = tomllib.loads if path.suffix == ".toml" else json.loads
        document = msgspec.to_builtins(parse(path.read_text(encoding="utf-8")))  # Dates as text.
        stored = dict(leaves(document))
        read = dict(leaves(json.loads(msgspec.json.encode(READERS[pattern](path)))))
        assert {key: read.get(key, "lost") for key in stored} == stored


def test_stored_instances_are_read_whole(release):
    for path in release.glob("facts/instances/*"):
        header, *lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
        facts = values_store.facts_beside(path)
        values = values_store.read_values(facts, store.read_repo(facts))
        assert msgspec.to_builtins([values.header, *values.roots]) == [
            header,
            *lines[: header["roots"]],
        ]
        pytest.importorskip("duckdb")
        done = tffacts("query", "from instances", "--facts", release / "facts", "--format", "json")
        for row, line in zip(
            json.loads(done.stdout)["rows"], lines[header["roots"] :], strict=True
        ):
            assert row | line == row | {"record": "instance"}


def test_validate_accepts_every_file(release):
    files = sorted([*release.rglob("*.json"), *release.rglob("*.jsonl.gz")])
    assert tffacts("validate", *files).stdout.count(": valid ") == len(files)


def test_every_format_has_a_sample_of_its_current_version():
    documents = [json.loads(path.read_bytes()) for path in SAMPLES.rglob("*.json")]
    sampled = {
        (next(each.name for each in FORMATS if each.recognises(sample)), sample["schema_version"])
        for sample in documents
    }
    assert {(each.name, each.version) for each in FORMATS} <= sampled


def test_aggregate_still_gives_every_series(release):
    def series(path):
        found = json.loads(path.read_bytes())["series"]
        return {(each["name"], *sorted(each["labels"].items())) for each in found}

    assert tffacts("aggregate", release / "facts", "--sink", "json").stderr == ""
    assert series(release / "metrics.json") <= series(Path("metrics/metrics.json"))


def test_the_config_is_accepted(release):
    tffacts("aggregate", release / "facts", "--config", release / "config.toml")
    assert {path.name for path in Path("metrics").iterdir()} == {"metrics.json", "report.md"}
