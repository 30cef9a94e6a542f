"""Code Quality reports, against the fields that GitLab requires."""

import json
import os
from pathlib import Path

from tests.builders import call, diagnostic, module, repo, write_facts
from tests.harness import write_tree
from tests.output.sinks.org import EMPTY, HOSTILE, INFRA, ODD, aggregate


def read_report(path):
    items = json.loads(Path(path).read_text(encoding="utf-8"))
    for item in items:
        assert item["description"].isprintable() and item["check_name"]
        assert item["severity"] in ("info", "minor", "major", "critical", "blocker")
        assert not item["location"]["path"].startswith(("./", "/"))
        assert item["location"]["lines"]["begin"] >= 1
    assert len({item["fingerprint"] for item in items}) == len(items)
    return items


def by_check(stem):
    return {item["check_name"]: item for item in read_report(f"metrics/codequality/{stem}.json")}


def test_each_repo_gets_a_report():
    twins = module("a", module_calls=[call("example.com/acme/queue")] * 2)
    write_facts(INFRA, ODD, EMPTY, repo("acme/sub/twins", twins))
    aggregate("codequality")
    assert by_check("acme__empty") == {}
    assert by_check("acme__odd")["parse-error"]["location"]["path"] == f"{HOSTILE}/a.tf"
    assert by_check("acme__sub__twins")["module-unpinned"]["severity"] in ("minor", "major")
    error = by_check("acme__infra")["parse-error"]
    assert error["location"] == {"path": "prod/main.tf", "lines": {"begin": 3}}
    assert (error["severity"], "Fix: " in error["description"]) == ("major", True)


def test_a_fork_with_moved_lines_has_the_same_fingerprints():
    edited = INFRA["modules"][0] | {"diagnostics": [diagnostic("prod/main.tf", line=40)]}
    write_facts(INFRA, repo("ann/infra", edited))
    aggregate("codequality")
    ours, fork = (by_check(stem)["parse-error"] for stem in ("acme__infra", "ann__infra"))
    assert ours["fingerprint"] == fork["fingerprint"]


def test_a_rule_that_did_not_run_does_not_look_clean():
    write_facts(INFRA)
    aggregate("codequality", config='rules = [{name = "tagged", query = "from instances"}]')
    assert "was not checked" in by_check("acme__infra")["tagged"]["description"]


def test_only_our_own_stale_reports_are_removed():
    write_facts(INFRA, ODD)
    aggregate("codequality")
    others = {"a__b.json": '[{"engine_name": "tflint"}]', "c__d.json": "[]", "e__f.json": "{"}
    write_tree("metrics/codequality", others)
    Path("facts/acme__odd.json").unlink()
    aggregate("codequality")
    assert set(os.listdir("metrics/codequality")) == {"acme__infra.json", *others}
