"""`findings.ignore`: what it accepts, how that is shown, and its warnings."""

import json
from pathlib import Path

import pytest

from tests.builders import call, module, repo, write_facts
from tests.cli.house import explained, with_config
from tests.output.sinks.test_sarif import read_run

TODAY = {"SOURCE_DATE_EPOCH": "1767398399"}  # The last second of 2026-01-02.


@pytest.fixture(autouse=True)
def facts(isolated):
    calls = [call(f"github.com/acme/{name}", name=name) for name in ("vpc", "dns")]
    names = ("acme/infra", "acme/web", "other/web")
    write_facts(*(repo(name, module("live", module_calls=calls)) for name in names))


def entries(*keys):
    return "".join(f'[[findings.ignore]]\nreason = "Known."\n{each}\n' for each in keys)


@pytest.mark.parametrize(
    ("keys", "accepted"),
    [
        ('repo = "Infra"', 2),
        ('repo = "acme__infra"', 2),
        ('repo = "fra"', 0),
        ('repo = "in*"', 0),
        ('subject = "*vpc"', 1),
        ("until = 2026-01-02", 2),
        ('until = "2026-01-02"', 2),
        ("until = 2026-01-01", 0),
    ],
)
def test_what_an_entry_accepts(keys, accepted):
    config = entries(f'rule = "module-unpinned"\n{keys}')
    found = explained("facts", config, "infra", env=TODAY)
    assert (len(found["accepted"]), len(found["findings"])) == (accepted, 2 - accepted)


def test_accepted_findings_are_counted_and_listed():
    config = entries('repo = "infra"\nuntil = 2999-01-01')
    plain = with_config(config, "explain", "infra", "--fail-on=note")
    assert "2 accepted findings" in plain.stdout and "Known." not in plain.stdout
    assert plain.stderr == ""
    listed = with_config(config, "explain", "infra", "--accepted").stdout
    assert "Known. (until 2999-01-01)" in listed and "module-unpinned: live vpc" in listed
    done = with_config(config, "aggregate", "--sink=json", "--sink=sarif", "--sink=markdown")
    assert "Accepted, and not counted: 2 findings" in done.stdout
    assert "Known." in Path("metrics/report.md").read_text()
    series = json.loads(Path("metrics/metrics.json").read_bytes())["series"]
    assert [each["value"] for each in series if each["name"] == "tf_findings_accepted"] == [2]
    run = read_run("acme__infra")
    assert (run["results"], run["properties"]["accepted"]) == ([], 2)


ENTRIES = {
    "": "hides every finding",
    'repo = "infra"\npath = "gone"': "matches no finding",
    'repo = "acme/web"\npath = "gone"': "matches no finding",
    'path = "gone"': "matches no finding",
    'repo = "acme/absent"': "matches no repo",
    'repo = "web"': "matches acme/web and other/web",
    'repo = "acme/web"\nuntil = 2020-01-01': "expired on 2020-01-01",
    'rule = "module-outdated"': None,
    'repo = "infra"\nsubject = "*vpc"': None,
}


@pytest.mark.parametrize(
    ("command", "judged"),
    [("aggregate --sink=json", range(9)), ("explain", range(9)), ("explain infra", (0, 1))],
)
def test_a_run_warns_of_the_entries_that_it_could_have_matched(command, judged):
    lines = with_config(entries(*ENTRIES), *command.split()).stderr.splitlines()
    expected = [(n, words) for n, words in enumerate(ENTRIES.values()) if words and n in judged]
    assert len(lines) == len(expected), lines
    for line, (n, words) in zip(lines, expected, strict=True):
        assert line.startswith(f"warning: findings.ignore[{n}]") and words in line


@pytest.mark.parametrize("until", ['"soon"', '"2026-02-30"', "2026-01-02T00:00:00", "2026"])
def test_until_must_be_a_date(until):
    said = with_config(entries(f"until = {until}"), "explain", code=2).stderr
    assert "findings.ignore[0].until must be a date" in said
