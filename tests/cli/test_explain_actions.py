"""What `explain` ranks first, how it explains a score, its CSV, and what it can't tell."""

import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest

from tests import builders as b
from tests.harness import tffacts, write_tree
from tests.schema import assert_valid

BACKEND = 'terraform {\n  backend "s3" {}\n}\n'
PROVIDER = 'provider "aws" {\n  region = "eu-west-1"\n}\n'


def call(source, name="m"):
    return f'module "{name}" {{\n  source = {source}\n}}\n'


UNPINNED = call('"acme/loose/aws"', "loose")
MISSING = call('"./gone"', "gone")
INFRA = {
    "live/main.tf": BACKEND + call('"../modules/used"'),
    "modules/used/main.tf": UNPINNED + 'variable "size" {}\noutput "id" {\n  value = 1\n}\n',
    "modules/idle/main.tf": MISSING + call('"../inner"'),
    "modules/inner/main.tf": UNPINNED,
}


def scan(files, name="acme/infra"):
    tffacts("scan", write_tree(name, files), "--repo", name)


def explained(*args):
    document = json.loads(tffacts("explain", "acme/infra", *args, "--format=json").stdout)
    assert_valid(document, "explain")
    return document["repos"][0]


def marks(*args):
    return {each["module"]: each["unreached"] for each in explained(*args)["findings"]}


def rows(*args):
    return list(csv.DictReader(io.StringIO(tffacts("explain", "--format=csv", *args).stdout)))


def test_unreached_findings_are_marked_and_last_in_every_report():
    scan(INFRA)
    findings = explained()["findings"]
    last = [(each["severity"], each["module"], each["unreached"]) for each in findings[-2:]]
    assert last == [("error", "modules/idle", True), ("warning", "modules/inner", True)]
    assert {each["unreached"] for each in findings[:-2]} == {False}
    summary = tffacts("aggregate", "--sink=markdown", "--sink=csv").stdout
    report = Path("metrics/report.md").read_text()
    for text in (summary, report, tffacts("explain").stdout):
        assert "Listed last, as no root uses their module: 1 error, 1 warning" in text
    assert report.index("modules/used/main.tf") < report.index("(unreached)")
    table = list(csv.DictReader(io.StringIO(Path("metrics/tables/findings.csv").read_text())))
    assert [row["unreached"] for row in table[-3:]] == ["false", "true", "true"]


def test_hiding_them_leaves_the_gate_alone():
    scan(INFRA)
    repo = explained("--hide-unreached")
    assert repo["hidden"] == 2 and not any(each["unreached"] for each in repo["findings"])
    text = tffacts("explain", "--hide-unreached", "--all", "--fail-on=error", code=1).stdout
    assert "module-missing" not in text and "Hidden, as no root uses" in text


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"live/more.tf": call('"../modules/${var.kind}"', "computed")}, None),
        ({"live/more.tf": 'module "broken" {\n  source = "../modules/idle\n'}, None),
        ({"live/more.tf": call('"../modules/idle"')}, None),
        ({"live/more.tf": call('"../tests/a"', "a"), "tests/a/main.tf": "locals {}"}, None),
        ({"live/main.tf": "locals {}"}, None),
        ({"main.tf": call('"./modules/idle"')}, None),
        ({"modules/idle/.terraform.lock.hcl": ""}, None),
        ({"modules/idle/backend.tf": 'terraform {\n  backend "s3" {\n'}, None),
        ({"unit/terragrunt.hcl": 'terraform {\n  source = "../modules//idle"\n}\n'}, False),
        ({"live/more.tf": call('"github.com/acme/infra//modules/idle?ref=v1.0.0"', "a")}, False),
        ({"modules/idle/more.tf": call("var.source", "computed")}, True),
        ({"live/more.tf": 'variable "a" {}\nvariable "a" {}\n'}, True),
    ],
)
def test_unknown_is_not_unreached(files, expected):
    scan(INFRA | files)
    assert marks()["modules/inner"] is expected


def test_a_call_from_another_repo_reaches_a_module_and_its_children():
    scan(INFRA)
    scan({"main.tf": call('"github.com/Acme/infra//modules/idle?ref=v1.0.0"')}, "acme/app")
    assert set(marks("--context").values()) == {False}
    assert {row["unreached"] for row in rows() if row["repo"] == "acme/infra"} == {"false"}
    assert "--context looks for callers" in " ".join(tffacts("explain", "infra").stdout.split())
    tffacts("aggregate", "--sink=markdown")
    assert "unreached" not in Path("metrics/report.md").read_text()


def test_snippets_and_fixtures_are_told_by_more_than_their_names():
    clashing = {f"{name}.tf": PROVIDER for name in "abc"} | {"main.tf": MISSING}
    scan(
        INFRA
        | {f"copy-me/{name}": text for name, text in clashing.items()}
        | {f"careless/{name}": text for name, text in clashing.items()}
        | {
            "careless/versions.tf": "terraform {}",
            "mixins/main.tf": PROVIDER + MISSING,
            "tool/input/main.tf": 'module "a" {}\nmodule "a" {}\n',
            "deprecated/main.tf": BACKEND + MISSING,
            "a/test/unit/main.tf": BACKEND + MISSING.replace("./", "./other-"),
            "leak/main.tf": call('"git::https://ci:hunter2@example.com/a.git?ref=v1.0.0"'),
        }
    )
    found = marks()
    unreached = {module for module in found if found[module]} - {"modules/idle", "modules/inner"}
    assert unreached == {"copy-me", "tool/input"}
    assert found["leak"] is None
    text = tffacts("explain").stdout
    assert text.index("mixins/main.tf") < text.index("deprecated/main.tf")
    assert text.index("mixins/main.tf") < text.index("a/test/unit/main.tf")


def test_a_score_says_where_each_check_fails_and_how_to_fix_it():
    owners = "* @acme/platform\n/modules/used/ @acme/data @acme/web\n"
    scan(INFRA | {"CODEOWNERS": owners, "live/p.tf": PROVIDER, "broken/main.tf": "locals {"})
    repo = explained()
    failed = {check["name"]: check["total"] - check["passed"] for check in repo["checks"]}
    assert all(failed.values())
    assert Counter(each["check"] for each in repo["failures"]) == failed
    assert all(each["file"] and each["line"] for each in repo["failures"])
    text = " ".join(tffacts("explain", "--owner=data").stdout.split())
    assert "+15.0 points: Variables have types (typed_vars)" in text
    assert "modules/used/main.tf:4 var.size (acme/data, acme/web) Fix: Add a type" in text
    mine = rows("--owner=data", "--list=score")
    assert [(row["check"], row["name"], row["line"]) for row in mine] == [
        ("pinned", "module.loose", "1"),
        ("typed_vars", "var.size", "4"),
        ("described", "var.size", "4"),
        ("described", "output.id", "5"),
    ]
    assert [row["owners"] for row in rows("--owner=web")] == ["acme/data,acme/web"]


def test_csv_is_whole_and_its_cells_stay_text():
    roots = [b.module(f"=A{n}", "root", module_calls=[b.call("example.com/m")]) for n in range(30)]
    b.write_facts(b.repo("acme/infra", *roots, owners=["@SUM(1)"]))
    unpinned = [row for row in rows() if row["rule"] == "module-unpinned"]
    assert len(unpinned) == len(rows("--list=roots")) == len(rows("--list=calls")) == 30
    assert (unpinned[0]["module"], unpinned[0]["owners"]) == ("'=A0", "'@SUM(1)")
    assert "module-outdated" in tffacts("explain", "--format=csv", "--fail-on=note", code=1).stderr
    assert "Add --format csv" in tffacts("explain", "--list=score", code=2).stderr
    Path("tffacts.toml").write_text('findings.ignore = [{rule = "module-*", reason = "Ours."}]')
    assert Counter(row["accepted"] for row in rows("--accepted"))["Ours."] == 30


def test_a_rule_that_could_not_run_is_never_clean():
    b.write_facts(b.repo("acme/infra", b.module("."), details=None))
    summary = tffacts("aggregate", "--sink=markdown", "--sink=json").stdout
    for text in (summary, Path("metrics/report.md").read_text(), tffacts("explain").stdout):
        assert "none found, and 9 rules not checked" in text
        assert "state-unlocked" in text and "The facts lack the details" in text
        assert "module-outdated" in text and "Latest versions are unknown" in text
    assert "tf_rules_not_checked" not in Path("metrics/metrics.json").read_text()


NAMED = 'terraform {\n  backend "s3" {\n    bucket = "acme"\n    key = "k"\n  }\n}\n'
READER = """
data "terraform_remote_state" "a" {
  backend = "s3"
  config  = { bucket = "acme", key = %s }
}
"""


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        (NAMED, READER % '"other"', "1 other repo: none"),
        (NAMED, READER % '"k"', "1 other repo: 1"),
        (NAMED, READER % "var.key", "1 other repo: can't tell"),
        (NAMED, READER % '"k"' + "data {", "1 other repo: at least 1"),
        (BACKEND, READER % '"k"', "1 other repo: can't tell"),
        (NAMED, None, "other repos: unknown"),
    ],
    ids=["none", "one", "computed", "broken", "partial-backend", "alone"],
)
def test_context_says_none_only_where_it_can_tell(ours, theirs, said):
    scan({"main.tf": ours})
    if theirs:
        scan({"main.tf": theirs}, "acme/app")
    assert f"Readers of its state in {said}" in tffacts("explain", "infra", "--context").stdout
