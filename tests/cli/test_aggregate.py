"""`tffacts aggregate`."""

import csv
import json
from pathlib import Path

import pytest

from tests import builders as b
from tests.harness import tffacts, write_tree
from tests.schema import assert_valid

INFRA = b.repo(
    "acme/infra",
    b.module(
        "live",
        "root",
        backend="s3",
        providers=[b.provider("aws"), b.provider("west", "hashicorp/aws")],
        resources=[b.resource("aws_vpc"), b.resource("aws_vpc", "b", prevent_destroy=True)],
        data_sources=[b.resource("terraform_remote_state")],
        module_calls=[
            b.call("vpc", "registry", "= 1.2.3", "exact"),
            b.call("queue"),
            b.call("lib", "local", pinned=""),
            b.call("var.x", "unknown"),
        ],
        details={"state": {"locking": "off"}},
    ),
    b.module(
        "lib",
        variables=[b.variable("a", typed=False), b.variable("b")],
        outputs=[b.output("c", described=False)],
        diagnostics=[b.diagnostic("a.tf"), b.diagnostic("a.tf"), b.diagnostic("b.tf", "warning")],
    ),
    owners=["a", "b"],
)
EXPECTED = """\
tf_backend s3 1
tf_data_sources_declared terraform.io/builtin/terraform 1
tf_hygiene_score 37.5
tf_module_calls lib local  1
tf_module_calls queue git  1
tf_module_calls var.x unknown  1
tf_module_calls vpc registry = 1.2.3 1
tf_module_calls_unpinned git 1
tf_module_calls_unpinned registry 0
tf_module_lines child 10
tf_module_lines root 10
tf_modules child 1
tf_modules root 1
tf_outputs_undescribed 1
tf_parse_errors 1
tf_prevent_destroy_resources aws_vpc 1
tf_provider_constraint hashicorp/aws none 1
tf_required_version none 1
tf_resources_declared hashicorp/aws aws_vpc 2
tf_scanned_timestamp_seconds 1767323045
tf_state_locking off 1
tf_variables_undescribed 0
tf_variables_untyped 1
"""


def aggregate(*args):
    done = tffacts("aggregate", *args, env={"SOURCE_DATE_EPOCH": "0"})
    return json.loads(Path("metrics/metrics.json").read_bytes()), done


def values(report, name):
    return [(each["labels"], each["value"]) for each in report["series"] if each["name"] == name]


def test_every_metric_of_a_repo():
    b.write_facts(INFRA)
    report, done = aggregate()
    assert_valid(report, "metrics")
    identity = {"org": "acme", "repo": "acme/infra", "owner": "a,b"}
    lines = [
        " ".join([each["name"], *list(each["labels"].values())[3:], str(each["value"])])
        for each in report["series"]
        if each["labels"].items() >= identity.items() and each["name"] != "tf_findings"
    ]
    assert lines == EXPECTED.splitlines()
    assert values(report, "tf_repo_owner") == [(identity | {"owner": each}, 1) for each in "ab"]
    assert report["generated_at"] == "1970-01-01T00:00:00Z"
    unlocked = identity | {"rule": "state-unlocked", "severity": "warning"}
    assert (unlocked, 1) in values(report, "tf_findings")
    assert "error parse-error" in done.stdout


def test_metrics_across_repos_and_what_is_unknown():
    calls = [b.call("vpc", "registry", version, "exact") for version in ("1.2.3", "2.0.0")]
    foreign = b.repo("acme/app", b.module(".", "root", module_calls=calls), details=None)
    b.write_facts(INFRA, foreign, b.repo("docs/site"))
    report, _ = aggregate()
    assert report["repos"] == 3
    assert values(report, "tf_repos") == [({"org": "acme"}, 2)]
    assert values(report, "tf_module_versions_in_use") == [({"org": "acme", "address": "vpc"}, 2)]
    assert [labels["repo"] for labels, _ in values(report, "tf_state_locking")] == ["acme/infra"]
    assert {each["labels"]["org"] for each in report["series"]} == {"acme"}


def test_a_repo_counts_once_and_weights_come_from_the_config():
    b.write_facts(INFRA)
    b.write_facts(INFRA, directory="copy")
    Path("tffacts.toml").write_text("[hygiene.weights]\npinned = 0\n")
    report, done = aggregate("facts", "copy")
    assert [value for _, value in values(report, "tf_hygiene_score")] == [32.1]
    assert "holds the same repo" in done.stderr


def test_bad_input_replaces_no_output():
    b.write_facts(b.repo("docs/site"))
    before, _ = aggregate()
    assert before["series"] == []
    assert "not a directory" in tffacts("aggregate", "--out", "metrics/metrics.json", code=2).stderr
    Path("facts/acme__cut.json").write_text('{"schema_version": 2, "re')
    assert "acme__cut.json" in tffacts("aggregate", code=2).stderr
    assert json.loads(Path("metrics/metrics.json").read_bytes()) == before


def team_repo(name, *modules, **fields):
    return b.repo(name, b.module(".", variables=[b.variable("v", typed=False)]), *modules, **fields)


def test_properties_become_labels_and_dropped_labels_coarsen():
    cost = {"properties": {"Cost-Center": "42"}}
    b.write_facts(
        team_repo("acme/a", **cost),
        b.repo("acme/b", b.module("."), scanned_at="1970-01-02T00:00:00Z", **cost),
        team_repo("acme/c"),
    )
    config = '[labels]\nproperties = ["cost-center"]\ndrop = ["repo", "owner", "kind"]\n'
    Path("tffacts.toml").write_text(config)
    report, _ = aggregate()
    none, paid = ({"org": "acme", "property_cost_center": value} for value in ("", "42"))
    assert values(report, "tf_modules") == values(report, "tf_repos") == [(none, 1), (paid, 2)]
    assert values(report, "tf_hygiene_score") == [(none, 70.0), (paid, 77.5)]
    assert values(report, "tf_scanned_timestamp_seconds")[1] == (paid, 86400)

    Path("tffacts.toml").write_text('labels.drop = ["repos"]')
    assert "Did you mean repo?" in tffacts("aggregate", code=2).stderr


def test_a_team_is_scored_and_blamed_for_the_directories_that_it_owns():
    theirs = b.module("db", module_calls=[b.call("x")], details={"owners": ["acme/data"]})
    b.write_facts(team_repo("acme/a", theirs, b.module("live", "root", required_version="1.9.0")))
    report, _ = aggregate()
    scores = {labels["owner"]: score for labels, score in values(report, "tf_owner_hygiene_score")}
    assert scores == {"acme/data": 70.0, "acme/platform": 85.0}
    assert [labels["owner"] for labels, _ in values(report, "tf_findings")] == ["acme/data"]


def test_a_baseline_compares_only_the_repos_on_both_sides():
    def calling(name, *calls):
        return b.repo(name, b.module(".", module_calls=[b.call("x", name=call) for call in calls]))

    b.write_facts(calling("acme/a", "kept", "old"), calling("acme/gone", "c"), directory="before")
    b.write_facts(calling("acme/a", "kept", "new", "newer"), calling("acme/added", "c"))
    _, done = aggregate("--baseline", "before")
    assert "in 1 repo: 2 new, 1 fixed, score 55.0 to 55.0" in done.stdout


@pytest.mark.parametrize(
    ("code", "config", "errors"),
    [('module "a" { source = "a/b/c }', "", 1), ("", 'scan.ignore_dirs = ["live"]', 0)],
    ids=["broken", "skipped"],
)
def test_a_finding_that_one_side_could_not_show_is_neither_new_nor_fixed(code, config, errors):
    write_tree("infra", {"main.tf": "", "live/main.tf": 'module "a" { source = "a/b/c" }'})
    tffacts("scan", "infra", "--out", "whole")
    write_tree(".", {"infra/live/main.tf": code, "tffacts.toml": config})
    tffacts("scan", "infra")
    assert f"{errors} new, 0 fixed" in aggregate("--baseline", "whole")[1].stdout
    assert f"0 new, {errors} fixed" in aggregate("whole", "--baseline", "facts")[1].stdout


SHARING = 'terraform {\n  backend "s3" {\n    bucket = "state"\n    key = "net"\n  }\n}\n'


@pytest.mark.parametrize("sharer", ["broken", "skipped", "undetailed", "absent", "parted"])
def test_a_shared_state_is_new_or_fixed_only_if_the_other_root_was_seen(sharer):
    def shared(facts, baseline):
        tffacts("aggregate", facts, "--baseline", baseline, "--sink", "csv")
        rows = csv.DictReader(Path("metrics/tables/findings.csv").read_text().splitlines())
        return [row["new"] for row in rows if row["rule"] == "state-shared"]

    write_tree(".", {"a/main.tf": SHARING, "b/main.tf": "", "b/live/main.tf": SHARING})
    tffacts("scan", "a", "b", "--out", "whole")
    key = {"broken": '"net', "parted": '"own"'}.get(sharer, '"net"')
    config = 'scan.ignore_dirs = ["live"]' if sharer == "skipped" else ""
    write_tree(".", {"b/live/main.tf": SHARING.replace('"net"', key), "tffacts.toml": config})
    tffacts("scan", "a", *([] if sharer in ("absent", "undetailed") else ["b"]))
    if sharer == "undetailed":
        b.write_facts(b.repo("local/b", details=None))

    assert shared("whole", "whole") == ["false", "false"]
    assert shared("whole", "facts") == (["true", "true"] if sharer == "parted" else ["", ""])
    tffacts("aggregate", "--baseline", "whole", "--sink", "markdown")
    assert ("state-shared" in Path("metrics/report.md").read_text()) == (sharer == "parted")


def test_skip_invalid_goes_on_and_lists_the_file():
    b.write_facts(INFRA, b.repo("acme/future", schema_version=3))
    report, done = aggregate("--skip-invalid")
    assert report["repos"] == 1
    assert "acme__future.json" in done.stderr
    Path("facts/acme__infra.json").write_text("{")
    assert "No facts file is valid" in tffacts("aggregate", "--skip-invalid", code=2).stderr


def test_a_baseline_without_details_compares_the_rules_that_need_none():
    def infra(call, **fields):
        state = None if fields else {"state": {"locking": "off"}}
        root = {"backend": "s3", "required_version": "1.9.0", "details": state}
        calls = [b.call("x", name=name) for name in ("kept", call)]
        return b.repo("acme/a", b.module(".", "root", module_calls=calls, **root), **fields)

    b.write_facts(infra("old", details=None), directory="before")
    b.write_facts(infra("new"))
    done = tffacts("aggregate", "--baseline", "before", "--sink", "csv")
    assert "in 1 repo: 1 new, 1 fixed" in done.stdout
    rows = csv.DictReader(Path("metrics/tables/findings.csv").read_text().splitlines())
    assert {row["subject"]: row["new"] for row in rows} == {
        "kept": "false",
        "new": "true",
        "s3": "",
    }
    assert "in 1 repo: 1 new, 1 fixed" in aggregate("before", "--baseline", "facts")[1].stdout


def test_a_repo_with_no_terraform_has_findings_but_no_series():
    b.write_facts(b.repo("acme/site", details=b.DETAILS | {"state_files": ["a.tfstate"]}))
    report, done = aggregate()
    assert report["series"] == []
    assert "state-committed" in done.stdout


def test_a_secret_that_another_writer_kept_reaches_no_output():
    call = b.call("https://ci:hunter2@example.com/a.zip", "http")
    b.write_facts(b.repo("acme/a", b.module(".", module_calls=[call]), details=None))
    _, done = aggregate("--sink", "json", "--sink", "csv", "--sink", "html")
    assert "module-credentials" in done.stdout
    assert not [path for path in Path("metrics").rglob("*.*") if b"hunter2" in path.read_bytes()]


def test_a_version_that_two_orgs_use_counts_once_without_the_org_label():
    calls = [b.call("vpc", "registry", "1.2.3", "exact")]
    b.write_facts(*(b.repo(name, b.module(".", module_calls=calls)) for name in ("a/x", "b/x")))
    Path("tffacts.toml").write_text('labels.drop = ["org"]')
    report, _ = aggregate()
    assert values(report, "tf_module_versions_in_use") == [({"address": "vpc"}, 1)]
