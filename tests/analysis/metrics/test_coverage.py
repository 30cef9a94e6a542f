"""Run reports, as `aggregate` shows them."""

import json
from pathlib import Path

from tests.builders import module, repo, run_report, write_facts
from tests.harness import tffacts


def scan_repos():
    series = json.loads(Path("metrics/metrics.json").read_bytes())["series"]
    return {s["labels"]["status"]: s["value"] for s in series if s["name"] == "tf_scan_repos"}


def test_the_last_run_counts_and_its_shards_add_up():
    write_facts(repo("acme/a", module(".")))
    tffacts("aggregate")
    assert scan_repos() == {}

    run_report("facts/meta/run.acme.json", finished_at="2020-01-01T00:00:00Z", old="failed")
    run_report("facts/meta/run.acme.1-of-3.json", (1, 3), a="scanned", b="filtered")
    run_report("facts/meta/run.acme.3-of-3.json", (3, 3), c="failed", d="empty")
    done = tffacts("aggregate", "--sink", "json", "--sink", "markdown")
    assert scan_repos() == {"scanned": 1, "cached": 0, "empty": 1, "failed": 1, "filtered": 1}
    summary = " ".join(done.stdout.split())
    assert "acme: 2 of 3 repos, 1 failed, 1 filtered. Only 2 of 3 shards left a report." in summary
    assert "why c" in Path("metrics/report.md").read_text()
    assert "valid run" in tffacts("validate", "facts/meta/run.acme.1-of-3.json").stdout


def test_a_damaged_report_is_named():
    write_facts(repo("acme/a", module(".")))
    run_report("facts/meta/run.acme.json").write_text("{")
    assert "run.acme.json is truncated" in tffacts("aggregate", code=2).stderr
    assert "run.acme.json" in tffacts("aggregate", "--skip-invalid").stderr
