"""`tffacts expand`: its formats, its flags and its errors."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from scanner.errors import InputError
from tests.expansion import real_plans
from tests.expansion.running import expand, values
from tests.harness import COMMAND, checkout, program, tffacts, write_tree
from tests.schema import assert_valid

BACKEND = 'terraform {\n  backend "s3" {}\n}\n'
REPO = {
    "live/main.tf": """variable "zones" { type = number }
variable "password" {}
module "db" {
  source   = "../modules/db"
  for_each = toset(["a.b", "<i>*c*"])
  password = var.password
}
resource "aws_subnet" "this" { count = var.zones }
resource "aws_vpc" "this" { name = local.gone }
data "aws_region" "this" {}
""",
    "live/backend.tf": BACKEND,
    "modules/db/main.tf": """variable "password" {}
resource "aws_db_instance" "this" {
  engine     = "postgres"
  password   = var.password
  kms_key_id = uuid()
}
""",
}


def expanded(*args, **options):
    document = json.loads(tffacts("expand", *args, "--format", "json", **options).stdout)
    assert_valid(document, "expand")
    return document["roots"]


def test_json():
    [root] = expanded(checkout("repo", REPO) / "live", "--var", "password=x")
    assert (root["module"], root["environment"]) == ("live", None)
    assert root["instances"][-1] == {
        "address": 'module.db["a.b"].aws_db_instance.this',
        "mode": "managed",
        "type": "aws_db_instance",
        "file": "modules/db/main.tf",
        "line": 2,
        "values": {"engine": "postgres"},
        "unknown": {"kms_key_id": True},
        "sensitive": {"password": True},
    }
    assert [each["mode"] for each in root["instances"]].count("data") == 1
    [undecided] = root["undecided"]
    assert undecided["reason"] == "count needs var.zones, which has no value"
    message = "aws_vpc.this: local.gone is not declared."
    assert root["problems"] == [{"message": message, "file": "live/main.tf", "line": 9}]


def test_text_gives_types_then_instances_then_what_is_undecided_and_how_to_settle_it():
    shown = " ".join(tffacts("expand", write_tree("repo", REPO)).stdout.split())
    parts = [
        "At least 3 resources and 1 data source in live. 1 undecided block, 1 problem.",
        "2 aws_db_instance",
        'module.db["a.b"] Instance Declared at aws_db_instance.this modules/db/main.tf:2',
        "1 block needs var.zones, which has no value. Give it a value with --var zones=VALUE",
        "local.gone is not declared. live/main.tf:9",
    ]
    assert all(part in shown for part in parts), shown
    assert sorted(parts, key=shown.index) == parts


def test_markdown_keeps_a_key_as_text_and_a_problem_fails_the_gate():
    repo = write_tree("repo", REPO)
    done = tffacts("expand", repo, "--format", "markdown", "--fail-on", "error", code=1)
    assert done.stdout.startswith("**At least 3 resources") and "`aws_subnet.this`" in done.stdout
    assert "<i>*c*" not in done.stdout
    assert done.stderr == "error: --fail-on error failed: found 1 error.\n"


def test_every_root_under_a_path_is_expanded_and_undecided_blocks_pass_the_gate():
    code = BACKEND + 'variable "n" {}\nresource "t" "r" { count = var.n }\n'
    write_tree("repo", {"b/main.tf": code, "a/deep/main.tf": code, "module/main.tf": ""})
    roots = expanded("repo", "--fail-on", "note")
    assert [(each["module"], len(each["undecided"])) for each in roots] == [("a/deep", 1), ("b", 1)]


def test_flags_count_in_the_order_given():
    code = "".join(f'variable "{name}" {{}}\n' for name in "abc")
    code += 'resource "t" "r" { all = [var.a, var.b, var.c, terraform.workspace] }'
    write_tree(".", {"root/main.tf": code, "x.tfvars": 'a = "file"\nb = "file"\n'})
    flags = "--var a=flag --var=c=1 --var-file=x.tfvars --workspace w --var b=flag --var c=é"
    [root] = expanded("root", *flags.split())
    assert values(root) == {"t.r": {"all": ["file", "flag", "é", "w"]}}


SECRETS = """
variable "marked" { sensitive = true }
variable "db_password" {}
variable "ports" { type = list(number) }
variable "from_ci" {}
resource "t" "r" { all = [var.marked, var.db_password, var.ports, var.from_ci] }
resource "t" "keyed" { for_each = toset([var.db_password]) }
output "o" { value = var.db_password }
"""


@pytest.mark.parametrize("format", ["text", "markdown", "json", "plan"])
def test_no_secret_that_is_given_is_shown(format):
    write_tree(".", {"main.tf": SECRETS, "x.tfvars": 'db_password = "planted-1"'})
    flags = ["--var", "marked=planted-2", "--var-file", "x.tfvars", "--var", "ports=[planted-3"]
    done = tffacts("expand", *flags, "--format", format, env={"TF_VAR_from_ci": "planted-4"})
    assert "t.r" in done.stdout and "planted" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("repo --var zone=planted", "Did you mean zones?"),
        ("repo --var-file broken.tfvars", "broken.tfvars:2: Unclosed string"),
        ("repo --var-file live/main.tf", "current directory. Did you mean repo/live/main.tf?"),
        (". --format plan", "writes one root"),
    ],
)
def test_bad_usage(args, words):
    write_tree("repo", REPO | {"other/main.tf": BACKEND})
    write_tree(".", {"broken.tfvars": 'zones = 1\npassword = "planted\n'})
    done = tffacts("expand", *args.split(), code=2)
    assert done.stderr.startswith("error: ") and words in done.stderr
    assert done.stdout == "" and "planted" not in done.stderr


@pytest.mark.parametrize(
    ("path", "variables", "words"),
    [
        ("gone", [], "gone does not exist"),
        ("live/main.tf", [], "directory"),
        ("empty", [], "has no Terraform files"),
        ("modules", [], "Name the directory to expand"),
        ("live", ["zones"], "--var takes NAME=VALUE"),
        ("live", [Path("gone.tfvars")], "gone.tfvars does not exist"),
    ],
)
def test_more_bad_usage_without_a_process_for_each(path, variables, words):
    write_tree(".", REPO | {"empty/README": ""})
    with pytest.raises(InputError, match=words):
        expand(None, *variables, path=path)


def test_outside_a_checkout_a_module_above_the_path_is_undecided_with_a_cure():
    root = expand(path=write_tree("repo", REPO) / "live")
    assert "Name one that holds both" in root["undecided"][-1]["fix"]


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_progress_goes_to_a_terminal_and_leaves_the_results_alone():
    write_tree(".", {f"root{number}/main.tf": BACKEND for number in range(3)})
    screen, terminal = os.openpty()
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    command = [*COMMAND, "expand", "--format", "json"]
    results = subprocess.check_output(command, stderr=terminal, env=env | {"TERM": "xterm"})
    os.close(terminal)
    drawn = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as reader:
        while more := reader.read(4096):
            drawn += more
    assert b"Expanding" in drawn and b"3/3" in drawn
    assert len(json.loads(results)["roots"]) == 3


POLICY = """package main

deny contains message if {
    some each in input.resource_changes
    "create" in each.change.actions
    each.type == "aws_db_instance"
    each.change.after.engine == "postgres"
    not each.change.after.deletion_protection
    message := each.address
}
"""


def test_conftest_runs_a_policy_on_the_plan_which_warns_of_its_gaps():
    write_tree(".", REPO | {"policy/main.rego": POLICY})
    done = tffacts("expand", ".", "--format", "plan")
    assert "The plan is incomplete: 1 undecided block, 1 problem." in done.stderr
    command = [program("conftest"), "test", "--output", "json", "-"]
    judged = subprocess.run(command, input=done.stdout, capture_output=True, encoding="utf-8")
    [result] = json.loads(judged.stdout)
    denied = {each["msg"] for each in result["failures"]}
    assert denied == {f'module.db["{key}"].aws_db_instance.this' for key in ("a.b", "<i>*c*")}


PLANNED = {
    "main.tf": """
        variable "v" { default = { a = [1] } }
        resource "terraform_data" "one" { triggers_replace = var.v }
        module "m" {
          source   = "./m"
          for_each = toset(["k"])
        }
        output "known" { value = var.v }
        output "unknown" { value = terraform_data.one.id }
        output "partly" { value = [1, terraform_data.one.id] }""",
    "m/main.tf": 'module "inner" { source = "./inner" }',
    "m/inner/main.tf": 'resource "terraform_data" "r" { count = 2 }',
}


def differences(ours, real, path=""):
    """Give what only the real plan has. All that ours has must be in it too."""
    if isinstance(ours, dict):
        assert ours.keys() <= real.keys(), path
        yield from (f"{path}.{key}" for key in real.keys() - ours.keys())
        for key in ours:
            yield from differences(ours[key], real[key], f"{path}.{key}")
    elif isinstance(ours, list):
        for pair in zip(ours, real, strict=True):
            yield from differences(*pair, path)
    else:
        assert ours == real, path


def test_the_plan_is_shaped_as_terraform_shows_one():
    done = tffacts("expand", write_tree(".", PLANNED), "--format", "plan")
    real_plans.run(".", "get")
    ours, real = json.loads(done.stdout), real_plans.real_plan(".")
    assert ours.pop("terraform_version")[:5] == real.pop("terraform_version")[:5]
    lacking = {path.rpartition(".")[2] for path in differences(ours, real)}
    assert lacking == {
        *("configuration", "prior_state", "relevant_attributes", "timestamp", "variables"),
        *("schema_version", "type"),
        *(
            "id",
            "input",
            "output",
            "triggers_replace",
        ),  # Where the code sets none, or a mask is false.
    }
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("patterns", "unused"),
    [
        (["{env}.tfvars"], "live/db/prod.tfvars"),
        (["live/db/{env}.tfvar"], "live/db/prod.tfvars"),
        (["live/db/{env}.tfvars", "common.tfvars"], "live/db/common.tfvars"),
        (["live/db/{env}.tfvars", "secrets/{env}.tfvars", "terraform.tfvars"], None),
    ],
)
def test_a_var_files_pattern_that_misses_the_roots_file_is_a_warning(patterns, unused):
    entry = f'[[environments]]\nroots = "live/*"\nnames = ["dev", "prod"]\nvar_files = {patterns}'
    files = {f"live/db/{name}.tfvars": "" for name in ("prod", "common", "terraform")}
    write_tree("repo", files | {"live/db/main.tf": BACKEND, "tffacts.toml": entry})
    warning = tffacts("expand", "repo", "--env", "*").stderr
    expected = f'warning: {unused} is not used. The var_files pattern "{patterns[-1]}" matches no'
    assert warning.startswith(expected) if unused else not warning
