"""`diff` reports the findings of house rules that a change adds or fixes."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.harness import PROJECT, checkout, commit, tffacts, write_tree
from tests.schema import published

pytest.importorskip("duckdb")

RULE = (PROJECT / "docs/demo/tffacts.toml").read_text(encoding="utf-8")
HEAD = 'provider "aws" { region = "x" }\nvariable "safe" { default = true }\n'
OLD = HEAD + (
    'resource "aws_db_instance" "always_open" {}\n'
    'resource "aws_db_instance" "mended" {}\n'
    'resource "aws_db_instance" "main" { deletion_protection = var.safe }\n'
)
FILES = {
    "tffacts.toml": RULE,
    "db/main.tf": OLD,
    "db/prod.tfvars": "safe = true\n",
    "db/dev.tfvars": "safe = true\n",
    "other/main.tf": OLD,
}
NEW = {
    "db/dev.tfvars": "safe = false\n",
    "db/main.tf": OLD.replace('"mended" {}', '"mended" { deletion_protection = true }').replace(
        '"always_open" {}', '"renamed" {}'
    )
    + "moved {\n from = aws_db_instance.always_open\n to = aws_db_instance.renamed\n}\n",
    "new/main.tf": HEAD + 'resource "aws_db_instance" "added" {}\n',
    "tffacts.toml": "",
}


def diff(*args, code=0):
    report = json.loads(tffacts("diff", *args, "--format", "json", code=code).stdout)
    published("diff").validate(report)
    return report


def subjects(report, side):
    found = report["findings"][side]
    return {(each["module"], each["subject"]) for each in found if each["rule"] == "db-unprotected"}


def test_a_change_is_judged_by_the_rules_of_its_base():
    repo = checkout("repo", FILES)
    tffacts("scan", repo, "--values", "--out", "old")
    write_tree(repo, NEW)
    report = diff("--base", "main", "--path", repo, "--fail-on", "warning", code=1)
    added = {("db", "dev:aws_db_instance.main"), ("new", "aws_db_instance.added")}
    fixed = {("db", f"{name}:aws_db_instance.mended") for name in ("dev", "prod")}
    assert (subjects(report, "new"), subjects(report, "fixed")) == (added, fixed)
    assert report["not_checked"] == []

    Path("rules.toml").write_text(RULE)
    tffacts("scan", repo, "--values", "--out", "new")
    report = diff("old", "new", "--config", "rules.toml")
    assert (subjects(report, "new"), subjects(report, "fixed")) == (added, fixed)
    shutil.rmtree("new/instances")
    report = diff("old", "new", "--config", "rules.toml")
    assert subjects(report, "fixed") == set() and len(report["not_checked"]) == 1


def test_a_rule_that_could_not_run_is_never_clean():
    repo = checkout("repo", FILES)
    write_tree(repo, {"db/main.tf": OLD + "# A comment\n"})
    gated = ("diff", "--base", "main", "--path", repo, "--fail-on", "warning")
    assert "Nothing changes" in tffacts(*gated).stdout
    assert "Leave --no-values out." in tffacts(*gated, "--no-values", code=3).stdout
    commit(repo, {"tffacts.toml": RULE.replace("mode =", "mood =")})
    write_tree(repo, {"db/main.tf": OLD})
    shown = tffacts(*gated, code=3).stdout
    assert "not every house rule could run" in shown and "mood" in shown


def test_a_block_that_becomes_undecided_is_not_fixed():
    repo = checkout("repo", FILES)
    unsure = OLD.replace('"mended" {}', '"mended" { count = length(data.aws_vpcs.a.ids) }')
    write_tree(repo, {"other/main.tf": unsure + 'data "aws_vpcs" "a" {}\n'})
    report = diff("--base", "main", "--path", repo)
    assert subjects(report, "fixed") == set() and report["undecided_blocks"] == 1
    assert "1 undecided block" in tffacts("diff", "--base", "main", "--path", repo).stdout


def test_only_a_value_that_is_seen_to_be_right_fixes_a_finding():
    """Without git, and with one clock, the two scans have the same facts and stamps."""
    block = 'resource "aws_db_instance" "{}" {{\ndeletion_protection = {}\nkms_key_id = {}\n}}\n'
    unknown = "var.on ? timestamp() : null"
    code = HEAD + 'variable "on" {}\n'
    code += block.format("hidden", unknown, "null") + block.format("mended", "var.on", unknown)
    write_tree(".", {"repo/main.tf": code, "tffacts.toml": RULE})
    for out, value in (("old", "false"), ("new", "true ")):
        write_tree("repo", {"terraform.tfvars": f"on = {value}\n"})
        tffacts("scan", "repo", "--values", "--out", out, env={"SOURCE_DATE_EPOCH": "1767323045"})
    assert subjects(diff("old", "new"), "fixed") == {(".", "aws_db_instance.mended")}
    tffacts("aggregate", "new", "--baseline", "old", "--sink", "markdown", "--out", "report")
    [page] = Path("report").glob("*.md")
    assert "1 fixed" in page.read_text(encoding="utf-8")


def test_a_finding_follows_its_environment_and_its_key():
    one = HEAD + 'resource "aws_db_instance" "a" {}\n'
    files = {f"{root}/main.tf": one for root in ("named", "renamed", "counted")}
    repo = checkout("repo", files | {"tffacts.toml": RULE, "renamed/prd.tfvars": "safe = true\n"})
    (repo / "renamed/prd.tfvars").rename(repo / "renamed/prod.tfvars")
    counted = one.replace('"a" {}', '"a" { count = 2 }')
    write_tree(repo, {"named/prod.tfvars": "safe = true\n", "counted/main.tf": counted})
    report = diff("--base", "main", "--path", repo)
    assert subjects(report, "new") == {("counted", "aws_db_instance.a[1]")}
    assert subjects(report, "fixed") == set()


def test_the_cookbook_finds_the_faults_of_the_demo_org():
    page = (PROJECT / "docs/house-rules.md").read_text(encoding="utf-8")
    Path("tffacts.toml").write_text("\n".join(re.findall(r"(?s)```toml\n(.*?)```", page)))
    org = shutil.copytree(PROJECT / "docs/demo/acme", "acme")
    world = 'from_port = 0\nto_port = 1024\nprotocol = "tcp"\ncidr_blocks = ["0.0.0.0/0"]'
    more = f"""
    resource "aws_security_group_rule" "in" {{\ntype = "ingress"\n{world}\n}}
    resource "aws_security_group_rule" "out" {{\ntype = "egress"\n{world}\n}}
    resource "aws_vpc_security_group_ingress_rule" "all" {{
      ip_protocol = "-1"
      cidr_ipv6   = "::/0"
      tags        = var.environment
    }}
    resource "aws_db_instance" "unknown" {{
      engine              = "postgres"
      engine_version      = var.environment
      deletion_protection = var.environment == "prod"
      tags                = {{ team = var.environment }}
    }}
    """
    write_tree(org, {"analytics/more.tf": more})
    tffacts("scan", "acme/analytics", "acme/infra", "--values")
    found = {}
    for name in ("analytics", "infra"):
        [repo] = json.loads(tffacts("explain", name, "--format", "json").stdout)["repos"]
        assert not any(each["is_house_rule"] for each in repo["not_checked"])
        for each in repo["findings"]:
            found.setdefault(each["rule"], set()).add(each["subject"])
    assert found["db-unprotected"] == {"aws_db_instance.main"}
    assert found["module-unapproved"] == {"module.eks"}
    assert found["bucket-public"] == {"aws_s3_bucket_acl.lake"}
    assert found["postgres-old"] == {"aws_db_instance.warehouse"}
    assert found["ssh-open"] == {
        "aws_security_group.bastion",
        "aws_security_group_rule.in",
        "aws_vpc_security_group_ingress_rule.all",
    }
    assert found["tags-missing"] >= {
        "aws_s3_bucket.lake",
        'module.logs["audit"].aws_s3_bucket.this',
    }
    assert not found["tags-missing"] & {
        "aws_db_instance.warehouse",
        "aws_db_instance.unknown",
        "aws_s3_bucket_acl.lake",
        "aws_vpc_security_group_ingress_rule.all",
    }
