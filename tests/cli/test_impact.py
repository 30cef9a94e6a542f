"""`impact` for a module: which calls it finds, where it reads them, and what it reports."""

import csv
import json
from pathlib import Path

import pytest

from tests.cli.org_runs import hub as hub
from tests.cli.org_runs import org
from tests.harness import git, tffacts, write_tree
from tests.schema import published

DB = "git::https://git.example.invalid/acme/db.git"
APP = "git::https://git.example.invalid/acme/app.git"
OLD = """variable "name" {}
variable "insights" { default = false }
resource "aws_db_instance" "rds" { identifier = var.name }
output "host" { value = aws_db_instance.rds.address }
"""
RENAMED = OLD.replace('"rds"', '"main"').replace(".rds.", ".main.")
ROOT = 'provider "aws" { region = "x" }\n'


def call(name, source=f"{DB}?ref=v1.0.0", more=""):
    return f'module "{name}" {{\n  source = "{source}"\n  name = "{name}"\n  {more}\n}}\n'


def impact(new, *args, files=None, code=0):
    write_tree("old", {"main.tf": OLD})
    write_tree("new", {"main.tf": new})
    write_tree("repo", files or {})
    flags = ("--to", "new", "--replace", f"{DB}=old")
    return tffacts("impact", DB, "repo", *flags, *args, code=code).stdout


def calls(new, *args, files=None):
    report = json.loads(impact(new, *args, "--format", "json", files=files))
    published("impact").validate(report)
    return report["calls"]


def words(text):
    return " ".join(text.split())


def test_calls_are_followed_through_modules_environments_and_units():
    wrapper = 'variable "name" {}\n' + call("inner")
    write_tree("app", {"main.tf": wrapper})
    files = {
        "CODEOWNERS": "* @acme/all\n/a/ @acme/one\n",
        "a/main.tf": ROOT + 'variable "n" {}\n' + call("db", more="count = var.n"),
        "a/dev.tfvars": "n = 0\n",
        "a/prod.tfvars": "n = 2\n",
        "b/main.tf": ROOT + call("local", "../wrapper") + call("remote", APP),
        "wrapper/main.tf": wrapper,
        "library/main.tf": call("alone"),
        "unit/terragrunt.hcl": f'terraform {{\n source = "{DB}?ref=v0.9.0"\n}}\n'
        + 'inputs = { name = "u" }',
        "other/main.tf": ROOT + call("db", f"{DB[:-4]}-more.git"),
    }
    found = calls(RENAMED, "--replace", f"{APP}=app", files=files)
    keys = ("module", "environment", "address", "file", "line", "is_in_repo", "verdict")
    assert [tuple(map(each.get, keys)) for each in found] == [
        ("a", "dev", "module.db", "a/main.tf", 3, True, "unchanged"),
        ("a", "prod", "module.db", "a/main.tf", 3, True, "destroys"),
        ("b", None, "module.local.module.inner", "wrapper/main.tf", 2, True, "destroys"),
        ("b", None, "module.remote.module.inner", "b/main.tf", 7, False, "destroys"),
        ("library", None, "module.alone", "library/main.tf", 1, True, "destroys"),
        ("unit", None, "", "unit/terragrunt.hcl", 1, True, "destroys"),
    ]
    assert [found[0]["owners"], found[0]["version"], found[-1]["version"]] == [
        ["acme/one"],
        "v1.0.0",
        "v0.9.0",
    ]

    shown = impact(RENAMED, "--replace", f"{APP}=app", "--format", "markdown")
    assert (
        shown.startswith("5 calls in 1 repo, with a verdict for each environment: ")
        and "db-more" in shown
    )
    assert shown.count("```hcl") == 1 and "acme/one: 1 call" in shown
    fix = shown.partition("```hcl\n")[2].partition("```")[0]
    mended = calls(RENAMED + fix, "--replace", f"{APP}=app")
    assert {each["verdict"] for each in mended} == {"changes", "unchanged"}


def test_breaks_are_grouped_by_cause_with_their_fixes():
    reads = 'output "host" { value = module.second.host }\n'
    unit = f'terraform {{ source = "{DB}" }}\ninputs = {{ name = "u" }}\n'
    reader = (
        'dependency "db" { config_path = "../db" }\ninputs = { x = dependency.db.outputs.host }'
    )
    files = {
        "a/main.tf": ROOT + call("first", more="insights = true") + call("second") + reads,
        "b/main.tf": ROOT + call("third", more="insights = true") + call("fine"),
        "live/db/terragrunt.hcl": unit,
        "live/app/terragrunt.hcl": reader,
        "live/app/main.tf": 'variable "x" {}\n',
    }
    new = OLD.replace('variable "insights" { default = false }', "").replace('"host"', '"url"')
    shown = words(impact(new, "--fail-on", "error", files=files, code=1))
    assert shown.startswith("5 calls in 1 repo: 4 breaks, 1 unchanged.")
    assert '2 calls: The module has no variable "insights". Fix: Callers must drop' in shown
    assert "a/main.tf:5 b/main.tf:5" in shown and "live/app/terragrunt.hcl:2" in shown
    assert "Callers must stop reading host." in shown
    rows = list(csv.DictReader(impact(new, "--format", "csv").splitlines()))
    assert [row["verdict"] for row in rows] == ["breaks", "breaks", "unchanged", "breaks", "breaks"]


def test_a_changed_output_is_followed_through_a_chain_of_units():
    def reader(name, unit):
        inputs = "inputs = { x = dependency.d.outputs.host }"
        return {
            f"{name}/terragrunt.hcl": f'dependency "d" {{ config_path = "../{unit}" }}\n{inputs}'
        }

    files = {
        "db/terragrunt.hcl": "",
        "db/main.tf": call("db") + 'output "host" { value = module.db.host }\n',
        **reader("relay", "db"),
        "relay/main.tf": 'variable "x" {}\noutput "host" { value = var.x }\n',
        **reader("app", "relay"),
        "app/variables.tf": 'variable "x" {}',
        "app/main.tf": 'resource "terraform_data" "a" { triggers_replace = var.x }',
    }
    shown = words(impact(OLD.replace("aws_db_instance.rds.address", '"other"'), files=files))
    assert "1 unknown" in shown and "terraform_data in a unit that depends on the caller" in shown
    moved = "moved {\n from = aws_db_instance.rds\n to = aws_db_instance.main\n}\n"
    assert [each["verdict"] for each in calls(RENAMED + moved)] == ["changes"]


def test_a_new_check_that_can_not_be_tried_is_unknown():
    check = 'validation {\n condition = var.insights != "x"\n error_message = "No."\n}'
    new = OLD.replace("{ default = false }", f"{{\n default = false\n {check}\n}}")
    files = {
        "a/main.tf": ROOT + call("a", more="insights = true"),
        "b/main.tf": ROOT + 'variable "v" {}\n' + call("b", more="insights = var.v"),
        "c/main.tf": ROOT + call("c", more="count = 0\ninsights = true"),
    }
    found = [each["verdict"] for each in calls(new, files=files)]
    assert found == ["unchanged", "unknown", "unknown"]


def test_a_unit_breaks_on_a_new_required_variable_unless_something_may_set_it():
    inputs = {"a": '{ name = "u" }', "b": '{ name = "u", z = 1 }', "c": "{}"}
    inputs["d"] = 'jsondecode(run_cmd("inputs"))'
    unit = f'terraform {{ source = "{DB}" }}\ninputs = '
    files = {f"{name}/terragrunt.hcl": unit + text for name, text in inputs.items()}
    found = [each["verdict"] for each in calls(OLD + 'variable "z" {}', files=files)]
    assert found == ["breaks", "unchanged", "unknown", "unknown"]


def test_an_uncalled_module_counts_beside_a_root_that_shares_its_child():
    local = 'module "w" { source = "../wrapper" }\n'
    files = {"a/main.tf": ROOT + local, "library/main.tf": local, "wrapper/main.tf": call("db")}
    assert [each["module"] for each in calls(OLD, files=files)] == ["a", "library"]


@pytest.mark.parametrize("to", ["package", "package/part"])
def test_a_subdirectory_is_found_in_its_package_too(to):
    write_tree("package", {"main.tf": RENAMED, "part/main.tf": OLD})
    write_tree("repo", {"main.tf": ROOT + call("db", f"{DB}//part?ref=v1")})
    done = tffacts("impact", f"{DB}//part", "repo", "--to", to, "--replace", f"{DB}=package")
    assert "1 unchanged" in done.stdout


def test_what_can_not_be_compared_is_never_unchanged():
    nested = 'module "kms" { source = "git::https://git.example.invalid/kms.git?ref=v%d" }\n'
    write_tree("repo", {"main.tf": ROOT + call("db") + call("set", more="insights = true")})
    write_tree("new", {"main.tf": OLD.replace("insights", "other")})
    shown = tffacts("impact", DB, "repo", "--to", "new").stdout
    assert "1 breaks, 1 unknown" in shown and "present version is not in the cache" in words(shown)
    write_tree("old", {"kms.tf": nested % 1})
    assert {each["verdict"] for each in calls(OLD + nested % 2)} == {"unknown"}
    assert {each["verdict"] for each in calls(OLD + nested % 1)} == {"unchanged"}


def test_a_call_that_can_not_be_evaluated_is_still_listed():
    unit = f'terraform {{ source = "{DB}?ref=v1" }}\n'
    files = {"a/terragrunt.hcl": unit, "a/terragrunt.autoinclude.hcl": "inputs = {}\n"}
    assert [each["verdict"] for each in calls(OLD, files=files)] == ["unknown"]


@pytest.mark.parametrize(
    ("caller", "fix"),
    [
        ({"v.tf": 'terraform {\n required_providers {\n aws = "~> 5.0"\n}\n}'}, "allow that"),
        ({".terraform.lock.hcl": 'provider "hashicorp/aws" { version = "5.1.0" }'}, "-upgrade"),
    ],
)
def test_a_provider_that_the_caller_rules_out_breaks(caller, fix):
    needs = 'terraform {\n required_providers {\n aws = { version = ">= 6" }\n}\n}\n'
    [found] = calls(OLD + needs, files={"main.tf": ROOT + call("db"), **caller})
    assert found["verdict"] == "breaks" and fix in found["problems"][0]["fix"]


def test_the_facts_name_the_callers_and_their_commits(hub):
    db = hub.add("acme/db", {"main.tf": OLD})
    git(db.git_dir.parent, "tag", "v1.0.0", "HEAD")
    hub.push("acme/db", {"main.tf": RENAMED})
    git(db.git_dir.parent, "tag", "v2.0.0", "HEAD")
    source = f"git::{hub.url}/acme/db.git"
    for name in ("one", "two"):
        hub.add(f"acme/{name}", {"main.tf": ROOT + call("db", f"{source}?ref=v1.0.0")})
    hub.add("acme/bystander", {"main.tf": ROOT})
    org()
    hub.push("acme/one", {"main.tf": ROOT})
    hub.requests.clear()
    assert "2 calls in 2 repos: 2 destroys." in (
        tffacts("impact", source, "--to", "2.0.0", "--fetch").stdout
    )
    assert "acme/bystander" not in {each.subject for each in hub.requests}
    assert "2 destroys" in tffacts("impact", source, "--to", "v2.0.0").stdout
    errors = tffacts("impact", source, "--to", "1.5.0", "--fetch", code=2).stderr
    assert errors.count("error") == 1 and "The nearest: v1.0.0, v2.0.0." in words(errors)
    assert "Run with --fetch" in words(tffacts("impact", source, "--to", "3.0.0", code=2).stderr)

    older = json.loads(Path("facts/acme__two.json").read_bytes())
    assert hub.token not in older["details"].pop("origin")
    Path("facts/acme__two.json").write_text(json.dumps(older))
    done = tffacts("impact", source, "--to", "v2.0.0", code=3)
    assert "1 call in 1 repo" in done.stdout and "as a TARGET" in words(done.stdout)
    Path("facts/acme__one.json").unlink()
    shown = words(tffacts("impact", source, "--to", "v2.0.0", code=3).stdout)
    assert "found, but not every repo could be read." in shown and "Did you mean" not in shown


def test_no_secret_of_a_source_or_a_value_is_shown():
    source = DB.replace("https://", "https://ci:planted-1-xq@")
    secret = OLD.replace("var.name }", 'var.name\npassword = "planted-%d-xq"\n}').replace(
        "{ identifier", "{\nidentifier"
    )
    write_tree("repo", {"main.tf": ROOT + call("db", source)})
    write_tree("was", {"main.tf": secret % 2})
    for format in ("text", "json"):
        shown = impact(secret % 3, "--replace", f"{DB}=was", "--format", format)
        assert "password" in shown and "planted" not in shown


@pytest.mark.parametrize(
    ("source", "to", "message"),
    [
        ("./modules/db", ".", "tffacts diff --base"),
        (DB, "../absent", "is not a directory"),
        (DB, " ", "--to is empty"),
        ("git.example.invalid/acme/db", ".", f"For a module, write {DB}."),
    ],
)
def test_bad_usage(source, to, message):
    assert message in words(tffacts("impact", source, ".", "--to", to, code=2).stderr)


def test_a_source_that_nothing_calls_gets_a_suggestion():
    write_tree("repo", {"main.tf": ROOT + call("db")})
    shown = words(tffacts("impact", "github.com/acme/db", "repo", "--to", ".").stdout)
    assert shown.startswith("No call of") and "Did you mean git.example.invalid/acme/db?" in shown
