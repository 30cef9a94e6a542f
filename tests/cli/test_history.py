"""`aggregate --history`: the day of an entry, what it holds, and that no entry is ever lost."""

import json
import resource
import subprocess
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner.analysis.org.history import EMPTY, Checked, Entry, Numbers, change_on, with_entry
from scanner.files.locking import locked
from tests.builders import DETAILS, call, module, repo, write_facts
from tests.harness import COMMAND, PROJECT, tffacts

FILE = Path("history.json")
SAMPLE = (PROJECT / "tests/data/formats/0.2.0/history.json").read_text(encoding="utf-8")
OPTIONS = ("--sink", "json", "--history")


def unpinned(name, day, calls=1, **fields):
    made = [call("github.com/acme/vpc", name=f"m{n}") for n in range(calls)]
    return repo(name, module(".", module_calls=made), scanned_at=f"{day}T03:00:00Z", **fields)


def record(*repos, file=FILE, code=0, **options):
    write_facts(*repos, directory=repos[0]["scanned_at"][:10])
    return tffacts("aggregate", repos[0]["scanned_at"][:10], *OPTIONS, file, code=code, **options)


def warnings(series):
    return [(day, warnings, repos) for day, _, _, warnings, _, repos, _ in series]


def test_an_entry_belongs_to_the_day_of_the_latest_scan_and_holds_every_scope():
    record(unpinned("acme/A", "2025-03-01", 1))
    record(unpinned("acme/a", "2025-01-01", 9))
    done = record(
        unpinned("acme/a", "2025-01-01", 3), unpinned("acme/b", "2024-12-25", owners=["x"])
    )
    assert "Replaced the entry for 2025-01-01 in history.json, which holds 2 days." in done.stdout
    kept = json.loads(FILE.read_bytes())
    assert kept["days"] == ["2025-01-01", "2025-03-01"]
    assert warnings(kept["org"]) == [("2025-01-01", 4, 2), ("2025-03-01", 1, 1)]
    assert warnings(kept["repos"]["acme/a"]) == [("2025-01-01", 3, 1), ("2025-03-01", 1, 1)]
    assert warnings(kept["teams"]["x"]) == [("2025-01-01", 1, 1), ("2025-03-01", 0, 0)]
    [checked] = kept["checked"]
    assert "module-unpinned" in checked["rules"]
    assert not {"module-outdated", "value-invalid"} & set(checked["rules"])
    assert tffacts("validate", FILE).stdout == "history.json: valid history\n"


def numbers(count):
    return Numbers(50.0, 0, count, 0, 1, Checked((f"rule-{count % 2}",), ()))


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.dictionaries(st.sampled_from("ab"), st.integers(0, 2)))
    )
)
def test_runs_in_any_order_give_one_history_with_only_the_changes(runs):
    def history_of(runs):
        history = EMPTY
        for day, counts in runs:
            named = {name: numbers(count) for name, count in counts.items()}
            entry = Entry(date.min + timedelta(day), numbers(len(counts)), {}, named)
            history = with_entry(history, entry)
        return history

    history = history_of(runs)
    assert history == history_of(sorted(dict(runs).items()))
    for name in "ab":
        series, counts = history.repos.get(name, []), [None]
        for day, expected in sorted(dict(runs).items()):
            change = change_on(series, date.min + timedelta(day))
            found = Numbers(50.0, 0, change.warnings, 0, 1, history.checked[change.checked])
            assert found == numbers(expected[name]) if name in expected else not change.repos
            counts.append(expected.get(name))
        assert len(series) == sum(a != b for a, b in pairwise(counts))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (SAMPLE[:200], "is truncated"),
        ('{"schema_version": 2, "days": {}}', "Upgrade tffacts"),
        ('{"schema_version": 1, "series": []}', "left as it is"),
        (SAMPLE.replace('"days"', '"mine": 1, "days"'), "left as it is"),
        (SAMPLE.replace('"days": [', '"days": ["2999-01-01",'), "left as it is"),
        (SAMPLE.replace(",0]]", ",99]]"), "left as it is"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_whole_is_left_alone(text, cause):
    FILE.write_text(text)
    done = record(unpinned("acme/a", "2025-01-01"), code=2)
    assert done.stderr.startswith("error: history.json ") and cause in done.stderr
    assert FILE.read_text() == text and not Path("metrics").exists()
    tffacts("validate", FILE, code=2)


def test_a_write_that_is_cut_short_loses_nothing():
    FILE.write_text(SAMPLE)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = record(unpinned("acme/a", "2025-01-01"), code=3, preexec_fn=limit)
    assert "history.json can't be written" in done.stderr
    assert FILE.read_text() == SAMPLE


def test_runs_at_once_take_turns():
    days = ["2025-01-01", "2025-01-02", "2025-01-03"]
    with locked(Path()):
        runs = []
        for day in days:
            write_facts(unpinned("acme/a", day), directory=day)
            runs.append(subprocess.Popen([*COMMAND, "aggregate", day, *OPTIONS, FILE]))
        with pytest.raises(subprocess.TimeoutExpired):
            runs[0].wait(2)
    assert [run.wait(60) for run in runs] == [0, 0, 0]
    assert json.loads(FILE.read_bytes())["days"] == days


def test_a_link_is_written_through():
    FILE.symlink_to("kept/real.json")
    record(unpinned("acme/a", "2025-01-01"))
    assert FILE.is_symlink() and Path("kept/real.json").is_file()


def test_what_would_spoil_a_later_run_is_refused():
    facts = unpinned("acme/a", "2025-01-01")
    assert "would be read as a facts file" in record(facts, file="2025-01-01/h.json", code=2).stderr
    assert "is not a file" in record(facts, file=".", code=2).stderr
    older = unpinned("acme/b", "2024-01-01", details=DETAILS | {"backdated": True})
    assert "acme/b of 2024-01-01, and acme/a of 2025-01-01" in record(facts, older, code=2).stderr
    assert not FILE.exists()
