"""`scan --values` and `org --values`: what is stored, when it is made again, and when it goes."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from scanner.facts import store
from tests.cli.org_runs import hub as hub
from tests.cli.org_runs import org, stored
from tests.harness import checkout, commit, git, tffacts, write_tree
from tests.schema import published

FILE = Path("facts/instances/acme__infra.jsonl.gz")
VPC = "git::https://git.example.invalid/acme/vpc.git?ref=v1"
ROOT = """
provider "aws" {
  default_tags { tags = { team = "data", tier = "low" } }
}
variable "size" { type = number }
variable "audited" { default = false }
resource "aws_s3_bucket" "a" {
  count  = var.size
  bucket = "${trimspace(file("name.txt"))}-${count.index}"
  tags   = { tier = "high", build = timestamp() }
}
module "audit" {
  source = "../audit"
  count  = var.audited ? 1 : 0
}
module "never" {
  source = "../audit"
  count  = var.size > 5 ? 1 : 0
}
"""
FILES = {
    "app/main.tf": ROOT,
    "app/name.txt": "logs\n",
    "app/dev.tfvars": "size = 1\n",
    "app/prod.tfvars": "size = 2\naudited = true\n",
    "audit/main.tf": 'resource "aws_cloudtrail" "this" {}\n',
}
CALLER = {"main.tf": f'provider "aws" {{ region = "x" }}\nmodule "vpc" {{ source = "{VPC}" }}\n'}


def records(kind, path=FILE):
    lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return [line for line in lines if kind in (None, line["record"])]


def scan(*args, **options):
    return tffacts("scan", "repo", "--repo", "acme/infra", *args, **options).stdout


def buckets():
    return [each["args"]["bucket"] for each in records("instance") if "bucket" in each["args"]]


def test_every_root_is_stored_in_every_environment_and_facts_hold_no_values():
    checkout("repo", FILES)
    clock = {"SOURCE_DATE_EPOCH": "1767323045"}
    assert "2 modules, 1 root, 4 instances\n" in scan("--values", env=clock)
    scan("--out", "plain", env=clock)
    assert stored() == stored("plain") and b"logs" not in stored()["acme__infra.json"]
    assert not Path("plain/instances").exists()
    assert [(each["environment"], each["address"]) for each in records("instance")] == [
        ("dev", "aws_s3_bucket.a[0]"),
        ("prod", "aws_s3_bucket.a[0]"),
        ("prod", "aws_s3_bucket.a[1]"),
        ("prod", "module.audit[0].aws_cloudtrail.this"),
    ]
    first, *_, trail = records("instance")
    assert first["tags"] == {"build": None, "team": "data", "tier": "high"}
    assert first["unknown"] == {"tags": {"build": True}} and first["all_tags_known"]
    assert trail["tags"] == {"team": "data", "tier": "low"}
    for record in records(None):
        published("instances").validate(record)

    uses = json.loads(tffacts("who-uses", "audit", "--format", "json").stdout)["uses"]
    assert [(u["name"], u["disabled"], u["environments"], u["instances"]) for u in uses] == [
        ("audit", False, ["prod"], 1),
        ("never", True, [], 0),
    ]
    shown = tffacts("who-uses", "audit").stdout
    assert "audit, 1 instance in prod" in shown and "never, disabled" in shown


def test_a_work_tree_a_commit_and_a_url_give_one_file():
    where = 'resource "local_file" "a" { filename = abspath(path.root) }\n'
    checkout("repo", FILES | {".gitignore": "*.auto.tfvars\n", "app/where.tf": where})
    write_tree("repo", {"app/mine.auto.tfvars": "audited = true\n"})
    scan("--values")
    scan("--values", "--ref", "HEAD", "--out", "commit")
    url = Path("repo").resolve().as_uri()
    tffacts("scan", url, "--repo", "acme/infra", "--values", "--out", "url")
    for out in ("commit", "url"):
        assert Path(out, *FILE.parts[1:]).read_bytes() == FILE.read_bytes()


def test_instances_last_only_as_long_as_their_facts():
    repo = checkout("repo", FILES)
    scan("--values")
    assert "(instances cached)" in scan("--values")
    assert "(cached)" in scan("--values", "--ref", "HEAD")
    assert "cached" not in scan("--values", "--no-cache")
    scan()
    assert FILE.exists()

    write_tree(repo, {"app/name.txt": "edited"})  # No facts come from this file.
    assert "cached" not in scan("--values") and buckets()[0] == "edited-0"
    git(repo, "checkout", ".")
    assert "cached" not in scan("--values") and buckets()[0] == "logs-0"

    commit(repo, {"app/name.txt": "new"})
    scan()
    assert not FILE.exists()


def test_a_changed_setting_or_module_is_expanded_again():
    checkout("repo", CALLER)
    write_tree(
        "vpc", {"main.tf": 'resource "aws_vpc" "a" { cidr_block = file("${path.module}/x") }'}
    )
    write_tree("vpc", {"x": "10.0.0.0/8"})
    assert "0 instances, 1 undecided\n" in scan("--values")
    assert "cached" in scan("--values")
    replaced = ("--values", "--replace", f"{VPC}=vpc")
    assert "1 instance\n" in scan(*replaced)
    assert "cached" in scan(*replaced)
    write_tree("vpc", {"x": "10.1.0.0/16"})
    assert "cached" not in scan(*replaced)
    [vpc] = records("instance")
    assert (vpc["args"], vpc["file"], vpc["line"]) == ({"cidr_block": "10.1.0.0/16"}, "main.tf", 2)
    for value in ("a", "b"):
        Path("c.toml").write_text(f'[[environments]]\nroots = "."\nvars = {{ x = "{value}" }}\n')
        assert "cached" not in scan(*replaced, "--config", "c.toml")


def test_installed_modules_are_used_and_never_cached():
    repo = checkout("repo", CALLER | {".gitignore": ".terraform\n"})
    scan("--values")
    manifest = {"Modules": [{"Key": "vpc", "Source": VPC, "Dir": ".terraform/modules/vpc"}]}
    files = {"modules.json": json.dumps(manifest), "vpc/main.tf": 'resource "aws_vpc" "a" {}'}
    write_tree(repo / ".terraform/modules", files)
    for _ in range(2):
        assert "1 root, 1 instance\n" in scan("--values")


def test_a_branch_that_moves_is_expanded_again(hub):
    hub.add("acme/vpc", {"main.tf": 'resource "aws_vpc" "a" {}\n'})
    source = f"git::{hub.url}/acme/vpc.git"
    hub.add("acme/infra", {"main.tf": CALLER["main.tf"].replace(VPC, source)})
    fetching = ("--values", "--fetch", "--name", "infra")
    assert "1 root, 1 instance\n" in org(*fetching).stdout
    assert "1 cached" in org(*fetching).stdout
    hub.push("acme/vpc", {"more.tf": 'resource "aws_vpc" "b" {}\n'})
    assert "1 root, 2 instances\n" in org(*fetching).stdout


def test_org_adds_values_to_cached_facts_and_prunes_them(hub):
    for name in ("infra", "old"):
        hub.add(f"acme/{name}", FILES)
    hub.add("acme/empty")
    org()
    for shard in ("1/2", "2/2"):
        org("--values", "--shard", shard)
    assert buckets() == ["logs-0", "logs-0", "logs-1"]
    hub.requests.clear()
    org("--values")
    assert hub.count("git") == 0
    hub.delete("acme/old")
    shutil.copy(FILE, FILE.with_name("acme__deleted-by-hand.jsonl.gz"))
    org("--prune")
    assert [path.name for path in FILE.parent.iterdir()] == [FILE.name]


@pytest.mark.parametrize("writes", [0, 1])
def test_a_kill_between_two_writes_leaves_no_mismatch(writes, monkeypatch):
    repo = checkout("repo", FILES)
    scan("--values")
    commit(repo, {"app/name.txt": "new"})
    scan("--values", "--out", "next")
    allowed, write = iter(range(writes)), store.write_atomic
    monkeypatch.setattr(store, "write_atomic", lambda *args: (next(allowed), write(*args)))
    facts = store.read_repo(Path("next/acme__infra.json"))
    with pytest.raises(StopIteration):
        store.write_repo(Path("facts"), facts, Path("next", *FILE.parts[1:]).read_bytes())
    assert not FILE.exists()


def test_validate_names_what_is_wrong_and_a_scan_mends_it():
    repo = checkout("repo", FILES)
    scan("--values")
    whole, lines = FILE.read_bytes(), records(None)
    assert f"{FILE}: valid instances" in tffacts("validate", "facts").stdout

    def packed(lines):
        return gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode())

    for content, cause in [
        (
            packed([*lines[:-1], lines[-1] | {"mode": "hunter2"}]),
            "line 7 is not a valid instance, at $.mode",
        ),
        (packed([lines[0] | {"schema_version": 2}]), "Upgrade tffacts"),
        (packed(lines[:-1]), "has 5 records, and its header says 6"),
        (whole[:-9], "is damaged"),
    ]:
        FILE.write_bytes(content)
        errors = tffacts("validate", FILE, code=2).stderr
        assert cause in " ".join(errors.split()) and "hunter2" not in errors
    scan("--values")
    assert FILE.read_bytes() == whole
    commit(repo)
    scan()
    FILE.write_bytes(whole)
    assert "is not from the scan" in tffacts("validate", "facts", code=2).stderr


def test_a_problem_that_rests_on_a_default_is_only_undecided():
    root = """
    provider "aws" { region = "eu-west-2" }
    variable "region" {}
    variable "names" { default = [] }
    resource "aws_vpc" "doubtful" { cidr_block = var.names[0] }
    resource "aws_vpc" "wrong" { cidr_block = local.nothing }
    """
    write_tree("repo", {"main.tf": root})
    scan("--values")
    [stored_root] = records("root")
    assert [each["subject"] for each in stored_root["problems"]] == ["aws_vpc.wrong"]
    assert [each["address"] for each in stored_root["undecided"]] == ["aws_vpc.doubtful"]


@pytest.mark.parametrize(("version", "problems"), [("~> 0.12.0", 0), (">= 0.12", 1)])
def test_code_for_an_old_terraform_is_not_called_invalid(version, problems):
    old = f'terraform {{ required_version = "{version}" }}\nlocals {{ a = list(1) }}\n'
    write_tree("repo", {"main.tf": f'provider "aws" {{ region = "x" }}\n{old}'})
    scan("--values")
    [root] = records("root")
    assert (len(root["problems"]), len(root["undecided"])) == (problems, 1 - problems)


def test_a_unit_counts_as_a_call():
    unit = 'terraform { source = "../audit" }\n'
    write_tree("repo", {"live/terragrunt.hcl": unit, "audit/main.tf": FILES["audit/main.tf"]})
    scan("--values")
    [use] = json.loads(tffacts("who-uses", "audit", "--format", "json").stdout)["uses"]
    assert (use["module"], use["instances"]) == ("live", 1)


def test_a_call_below_an_undecided_one_is_not_disabled():
    call = 'provider "aws" {{ region = "x" }}\nmodule "m" {{\nsource = "../m"\n{}\n}}\n'
    inner = 'variable "n" {}\nmodule "audit" {\nsource = "../audit"\ncount = var.n\n}\n'
    files = {
        "off/main.tf": call.format("n = 0"),
        "unsure/main.tf": call.format("n = 1\ncount = length(timestamp())"),
        "m/main.tf": inner,
        "audit/main.tf": FILES["audit/main.tf"],
    }
    write_tree("repo", files)
    scan("--values")
    [use] = json.loads(tffacts("who-uses", "audit", "--format", "json").stdout)["uses"]
    assert (use["disabled"], use["instances"], use["instances_undecided"]) == (False, 0, 1)


def test_planted_secrets_reach_no_stored_instance():
    root = """
    provider "aws" {
      secret_key = "planted-1-xq"
      default_tags { tags = { note = var.marked } }
    }
    variable "marked" {
      sensitive = true
      default   = "planted-2-xq"
    }
    variable "db_password" { default = "planted-3-xq" }
    module "m" { source = "git::https://ci:planted-4-xq@git.example.invalid/m.git" }
    resource "aws_instance" "a" {
      for_each  = toset(["plain", var.db_password])
      ami       = var.marked
      key_name  = "for ${var.db_password}"
      password  = "planted-5-xq"
      user_data = "curl https://me:planted-6-xq@db.invalid"
      command   = ["run", "--password", "planted-7-xq"]
      tags      = { api_token = "planted-8-xq", copy = "planted-1-xq" }
    }
    """
    checkout("repo", {"main.tf": root})
    scan("--values")
    assert records("instance") and b"planted" not in gzip.decompress(FILE.read_bytes())
    assert "cached" not in scan("--values")  # The module of that source can't be watched.


@pytest.mark.parametrize("flags", [["--fetch"], ["--replace", "a/b/c=."]])
def test_flags_for_modules_need_values(flags):
    assert "Add --values." in tffacts("scan", ".", *flags, code=2).stderr
