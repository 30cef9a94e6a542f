"""The verdicts of `impact` equal those of real plans, before and after a module's release."""

import json
import shutil
from pathlib import Path

import pytest

from tests.expansion.real_plans import real_plan, run
from tests.harness import checkout, commit, git, tffacts, write_tree

SOURCE = "git::https://git.example.invalid/acme/m.git"
OLD = """
variable "name" { default = "a" }
variable "size" { default = 2 }
resource "terraform_data" "main" {
  input            = var.name
  triggers_replace = "v1"
}
resource "terraform_data" "part" { count = var.size }
output "id" { value = terraform_data.main.id }
output "label" { value = var.name }
"""
RENAMED = OLD.replace('"main"', '"primary"').replace(".main.", ".primary.")
MOVED = "moved {\n from = terraform_data.main\n to = terraform_data.primary\n}\n"
REQUIRED = 'variable "region" {}\n'
VALIDATED = """variable "name" {
  default = "a"
  validation {
    condition     = length(var.name) > 3
    error_message = "Too short."
  }
}"""
READS = 'resource "terraform_data" "of_CALL" { triggers_replace = module.CALL.label }\n'
UNLABELLED = OLD.replace('"label"', '"title"')
IDLE_READER = 'resource "terraform_data" "of_CALL" {\n count = 0\n input = %s\n}\n'
SHOWS = 'output "of_CALL" { value = module.CALL.%s }\n'

# The new module, the call's arguments, more of the caller, and the verdict.
CASES = {
    "same": (OLD, "", "", "unchanged"),
    "optional": (OLD + 'variable "more" { default = 1 }\n', "", "", "unchanged"),
    "renamed": (RENAMED, "", "", "destroys"),
    "renamed_off": (RENAMED, "count = 0", "", "unchanged"),
    "renamed_each": (RENAMED, 'for_each = toset(["x", "y"])', "", "destroys"),
    "moved": (RENAMED + MOVED, "", "", "changes"),
    "default": (OLD.replace('"a"', '"b"'), "", "", "changes"),
    "default_set": (OLD.replace('"a"', '"b"'), 'name = "own"', "", "unchanged"),
    "fewer": (OLD.replace("= 2", "= 1"), "", "", "destroys"),
    "more": (OLD.replace("= 2", "= 3"), "", "", "changes"),
    "forced": (OLD.replace("v1", "v2"), "", "", "destroys"),
    "output": (OLD.replace("value = var.name", 'value = "z"'), "", READS, "destroys"),
    "output_unread": (UNLABELLED, "", "", "unchanged"),
    "output_read": (UNLABELLED, "", READS, "breaks"),
    "output_idle": (UNLABELLED, "", IDLE_READER % "module.CALL.label", "breaks"),
    "output_splat": (UNLABELLED, "count = 0", SHOWS.replace(".%s", "[*].label"), "breaks"),
    "output_keyed": (
        UNLABELLED,
        "count = 1",
        IDLE_READER % "module.CALL[count.index].label",
        "breaks",
    ),
    "output_tried": (UNLABELLED, "", IDLE_READER % "try(module.CALL.label, 1)", "unchanged"),
    "output_shown": (
        OLD.replace("value = var.name", 'value = "z"'),
        "",
        SHOWS % "label",
        "changes",
    ),
    "output_same": (OLD, "", SHOWS % "id", "unchanged"),
    "dropped": (OLD.replace('"size"', '"n"').replace(".size", ".n"), "size = 1", "", "breaks"),
    "required_off": (OLD + REQUIRED, "count = 0", "", "breaks"),
    "invalid": (OLD.replace('variable "name" { default = "a" }', VALIDATED), "", "", "breaks"),
    "too_new": (OLD + 'terraform { required_version = ">= 99" }', "", "", "breaks"),
}
PLANNED = [name for name, case in CASES.items() if case[3] != "breaks"]


def caller(names, ref):
    files = {"main.tf": 'terraform {\n backend "local" {}\n required_version = "< 2"\n}\n'}
    for name in names:
        _, arguments, more, _ = CASES[name]
        call = f'module "{name}" {{\n source = "{SOURCE}//{name}?ref={ref}"\n {arguments}\n}}\n'
        files[f"{name}.tf"] = call + more.replace("CALL", name)
    return files


@pytest.fixture
def verdicts(monkeypatch):
    old = {f"{name}/main.tf": OLD for name in CASES}
    repo = checkout("m.git", old).resolve()
    git(repo, "tag", "v1")
    commit(repo, {f"{name}/main.tf": case[0] for name, case in CASES.items()})
    git(repo, "tag", "v2")
    settings = {"COUNT": "1", "KEY_0": f"url.{repo.as_uri()}.insteadOf", "VALUE_0": SOURCE[5:]}
    for name, value in settings.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    write_tree("old", old)
    write_tree("caller", caller(CASES, "v1"))
    flags = ("--to", repo, "--replace", f"{SOURCE}=old", "--format", "json")
    calls = json.loads(tffacts("impact", SOURCE, "caller", *flags).stdout)["calls"]
    return {each["address"].removeprefix("module."): each["verdict"] for each in calls}


def verdict_of_plan(plan, name):
    own = [
        each
        for each in plan["resource_changes"]
        if each["name"] == f"of_{name}"
        or each.get("module_address", "").partition("[")[0] == f"module.{name}"
    ]
    actions = {action for each in own for action in each["change"]["actions"]}
    actions.update(plan["output_changes"].get(f"of_{name}", {}).get("actions", ()))
    is_changed = actions - {"no-op"} or any("previous_address" in each for each in own)
    return "destroys" if "delete" in actions else "changes" if is_changed else "unchanged"


def test_verdicts_equal_real_plans(verdicts):
    assert verdicts == {name: case[3] for name, case in CASES.items()}
    root = write_tree("real", caller(PLANNED, "v1"))
    run(root, "init")
    run(root, "apply", "-auto-approve")
    run(write_tree(root, caller(PLANNED, "v2")), "init")
    plan = real_plan(root)
    real = {name: verdict_of_plan(plan, name) for name in PLANNED}
    for name in CASES.keys() - PLANNED:
        shutil.rmtree("broken", ignore_errors=True)
        root = write_tree(Path("broken"), caller([name], "v2"))
        steps = (run(root, step, check=False) for step in ("init", "plan"))
        error = next((done.stderr for done in steps if done.returncode), None)
        real[name] = "breaks" if error and b"download" not in error else error
    assert verdicts == real
