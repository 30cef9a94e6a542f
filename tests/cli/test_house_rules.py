"""House rules in every report, and what is said of one that could not run."""

import json
from pathlib import Path

import pytest

from tests.cli.house import (
    DATABASES,
    INFRA,
    UNDECIDED,
    UNPROTECTED,
    explained,
    of_rule,
    rule,
    scanned,
    with_config,
)
from tests.harness import tffacts, write_tree
from tests.output.sinks.test_sarif import read_run
from tests.schema import assert_valid

SINKS = [f"--sink={name}" for name in ("json", "markdown", "sarif")]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    base = tmp_path_factory.mktemp("house")
    scanned(base, "values", INFRA, "--values")
    scanned(base, "plain", INFRA)
    scanned(base, "fewer", INFRA | {"db/main.tf": "\n\n" + DATABASES.replace("2", "1")}, "--values")
    scanned(base, "undecided", INFRA | {"db/main.tf": UNDECIDED}, "--values")
    return base


def series(name):
    every = json.loads(Path("metrics/metrics.json").read_bytes())["series"]
    return {each["labels"]["rule"]: each["value"] for each in every if each["name"] == name}


def unchecked(repo):
    return [each for each in repo["not_checked"] if each["is_house_rule"]]


def test_each_row_is_a_finding(base):
    calls = rule("select REPO, module, name as message from variables", severity="note")
    repo = explained(base / "values", UNPROTECTED + calls, "--fail-on=error", code=1)
    assert_valid({"schema_version": 1, "repos": [repo]}, "explain")
    first, second = of_rule(repo, "db-unprotected")
    assert first == {
        "rule": "db-unprotected",
        "severity": "error",
        "repo": "acme/infra",
        "module": "db",
        "owners": ["acme/data"],
        "file": "db/main.tf",
        "line": 3,
        "subject": "staging:aws_db_instance.main[0]",
        "message": "aws_db_instance.main[0] in staging: One apply can delete the data.",
        "fix": "Set deletion_protection = true.",
        "cause": "db-unprotected",
        "unreached": False,
    }
    assert second["subject"] == "staging:aws_db_instance.main[1]"
    [bare] = of_rule(repo, "mine")
    assert (bare["message"], bare["file"], bare["subject"]) == ("protected", None, "")
    assert (unchecked(repo), repo["undecided"]) == ([], 0)


def test_the_config_changes_a_house_rule_as_any_other(base):
    config = f"""
        [findings]
        severity = {{ db-unprotected = "note", mine = "off" }}
        ignore = [{{ rule = "db-*", subject = "aws_db_instance.main[1]", reason = "A replica." }}]
        {UNPROTECTED}{rule("nonsense")}
    """
    repo = explained(base / "values", config, "--fail-on=error")
    [left] = of_rule(repo, "db-unprotected")
    assert (left["severity"], left["subject"]) == ("note", "staging:aws_db_instance.main[0]")
    assert [each["reason"] for each in repo["accepted"]] == ["A replica."]
    assert unchecked(repo) == []


def test_a_rule_that_could_not_run_says_why(base):
    reasons = {
        "select rpo from repos": "rpo",
        "select repo from repos": "gives no column module",
        "select 'acme/other' as repo, '.' as module": "repo is not in the facts",
        "select * from modules where repo not in (select repo from instances)": "--values",
        "select * from roots where problems > 0": "--values",
    }
    config = "".join(rule(query, f"r{n}") for n, query in enumerate(reasons))
    config += rule("select * from roots where not expanded", "unexpanded", "note")
    repo = explained(base / "plain", config, "--fail-on=error", code=3)
    said = [each["reason"] for each in unchecked(repo)]
    assert len(said) == len(reasons)
    assert all(part in reason for part, reason in zip(reasons.values(), said, strict=True)), said
    assert "\n" not in said[0]
    assert not of_rule(repo, "r3")
    assert len(of_rule(repo, "unexpanded")) == 2


def test_a_runaway_rule_is_stopped(base):
    endless = rule("select * from modules where (select sum(range) from range(1e15::bigint)) < 0")
    repo = explained(base / "values", f"query.timeout_seconds = 0.5\n{endless}")
    assert "stopped after 0.5 s" in repo["not_checked"][0]["reason"]


def test_duckdb_is_needed_only_for_a_rule(base):
    hidden = write_tree("hidden", {"duckdb.py": "open('imported', 'w')\nraise ImportError"})
    env = {"PYTHONPATH": str(hidden.resolve())}
    tffacts("aggregate", base / "values", *SINKS, env=env)
    assert not Path("imported").exists()
    [missed] = unchecked(explained(base / "values", UNPROTECTED, env=env))
    assert "pip install duckdb" in missed["reason"]


@pytest.mark.parametrize(("severity", "gate", "code"), [("note", "error", 0), ("note", "note", 1)])
def test_a_gate_is_incomplete_only_if_the_rule_could_change_it(base, severity, gate, code):
    explained(base / "plain", rule("nonsense", severity=severity), f"--fail-on={gate}", code=code)


def test_findings_reach_the_sinks_and_the_baseline(base):
    options = (*SINKS, "--baseline", base / "fewer")
    done = with_config(UNPROTECTED, "aggregate", base / "values", *options)
    assert "1 new, 0 fixed" in done.stdout
    assert series("tf_findings")["db-unprotected"] == 2
    assert series("tf_rules_not_checked") == {}
    assert "Set deletion" in Path("metrics/report.md").read_text()
    run = read_run("acme__infra")
    states = [r["baselineState"] for r in run["results"] if r["ruleId"] == "db-unprotected"]
    assert states == ["unchanged", "new"]
    assert "db-unprotected" in [each["id"] for each in run["tool"]["driver"]["rules"]]
    assert "invocations" not in run


def test_no_report_calls_an_unchecked_rule_clean_or_fixed(base):
    options = (*SINKS, "--baseline", base / "values")
    done = with_config(UNPROTECTED, "aggregate", base / "plain", *options)
    shown = with_config(UNPROTECTED, "explain", base / "plain").stdout
    for text in (done.stdout, shown, Path("metrics/report.md").read_text()):
        assert "6 rules not checked" in text
        assert "db-unprotected" in text and "No instances are stored" in text
    assert "0 new, 0 fixed" in done.stdout
    assert series("tf_rules_not_checked") == {"db-unprotected": 1}
    assert "db-unprotected" not in series("tf_findings")
    [invocation] = read_run("acme__infra")["invocations"]
    assert invocation["executionSuccessful"] is False
    [note] = invocation["toolExecutionNotifications"]
    assert note["associatedRule"] == {"id": "db-unprotected"}


def test_an_undecided_block_is_counted_and_fixes_nothing(base):
    options = ("--sink=json", "--baseline", base / "values")
    done = with_config(UNPROTECTED, "aggregate", base / "undecided", *options)
    assert "0 fixed" in done.stdout and "1 undecided block" in done.stdout
    assert explained(base / "undecided", UNPROTECTED)["undecided"] == 1


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (rule("select 1", "parse-error"), "rules[0] has the same name as a built-in rule"),
        (rule("select 1") + rule("select 2", "Mine"), "rules[1] has the same name as rules[0]"),
        (rule("select 1", "a b"), "rules[0].name must be a name of"),
        ('[[rules]]\nname = "a"', "rules[0].query is missing"),
        ('findings.severity.mien = "off"\n' + rule("select 1"), "findings.severity.mine?"),
    ],
)
def test_a_mistake_in_a_rule_is_refused(config, message):
    assert message in with_config(config, "explain", code=2).stderr


@pytest.mark.parametrize(
    ("local", "in_use", "is_noted"),
    [(UNPROTECTED, "", True), (UNPROTECTED, UNPROTECTED, False), ("[[rules", "", False)],
    ids=["left behind", "copied", "broken"],
)
def test_rules_that_another_config_hides_are_noted(base, local, in_use, is_noted):
    write_tree(".", {"tffacts.toml": local})
    done = with_config(in_use, "explain", base / "plain")
    note = "note: 1 house rule in ./tffacts.toml did not run, because the config in use is house"
    assert done.stderr.startswith(note) if is_noted else not done.stderr
