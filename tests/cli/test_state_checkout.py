"""`tffacts state --path`, which compares a state with the instances that the code gives."""

import json
import os
import subprocess

import pytest

from scanner.cli.app import build_app
from scanner.errors import InputError
from tests.harness import checkout, program, tffacts, write_tree
from tests.schema import assert_valid

SECRET = "hunter2-planted-9f3K"


def data(name, body=""):
    return f'resource "terraform_data" "{name}" {{\n{body}\n}}\n'


def call(name, source, body=""):
    return f'module "{name}" {{\nsource = "{source}"\n{body}\n}}\n'


def each(*keys):
    return f"for_each = toset({json.dumps(keys)})"


def moved(old, new):
    return f"moved {{\nfrom = terraform_data.{old}\nto = terraform_data.{new}\n}}\n"


def terraform(directory, *args):
    command = [program("terraform"), *args]
    return subprocess.run(command, cwd=directory, capture_output=True, check=True).stdout


def holding(*addresses):
    """Write a state, from addresses such as `module.m.x` or `("x", "key")`."""
    resources = []
    for address, *key in ((a,) if isinstance(a, str) else a for a in addresses):
        module, _, name = address.rpartition(".")
        instance = {"attributes": {"password": SECRET}} | ({"index_key": key[0]} if key else {})
        resources.append(
            {"mode": "managed", "module": module, "type": "terraform_data", "name": name}
            | {"instances": [instance]}
        )
    text = json.dumps({"version": 4, "resources": resources})
    return write_tree("work", {"terraform.tfstate": text}) / "terraform.tfstate"


def state(*args):
    """Run the command line in this process, which is several times faster."""
    build_app(["state"])(["state", *map(str, args)], standalone_mode=False)


@pytest.fixture
def report(capsys):
    def run_state(*args):
        state(*args, "--format", "json")
        shown = capsys.readouterr()
        assert "hunter2" not in shown.out + shown.err
        document = json.loads(shown.out)
        assert_valid(document, "state")
        return document

    return run_state


def rows(document):
    return {
        (change["action"], address.replace("terraform_data.", ""))
        for change in document["changes"]
        for address in change["instances"] or [change["address"]]
    }


def planned(plan):
    """Give a real plan in the words of `rows`."""
    found = set()
    for resource in plan["resource_changes"]:
        change, address = resource["change"], resource.get("previous_address", resource["address"])
        actions = [a for a in change["actions"] if a in ("create", "delete", "forget")]
        actions = ["destroy"] if "delete" in actions else actions
        actions += ["import"] * ("importing" in change)
        actions += ["move"] * ("previous_address" in resource and actions != ["destroy"])
        found.update((action, address.replace("terraform_data.", "")) for action in actions)
    return found


COMMON = (
    'variable "n" {}\n'
    + f'variable "password" {{\nsensitive = true\ndefault = "{SECRET}"\n}}\n'
    + data("counted", "count = var.n\ninput = var.password")
    + data("by_workspace", "for_each = toset([terraform.workspace])")
    + data("tainted", "count = 2")
    + call("hidden", "./.parts")
    + call("ignored", "../examples/bin")
    + call("linked", "./link")
)
OLD = {
    "live/main.tf": COMMON
    + data("keyed", each("a", 'q"x'))
    + data("a", each("x", "y"))
    + data("gains_count")
    + data("adopted", each("held"))
    + call("many", "../plain", each("a", "b")),
    "live/prod.tfvars": "n = 3\n",
    "live/staging.tfvars": "n = 1\n",
    "live/.parts/main.tf": data("x", "count = 2"),
    "examples/bin/main.tf": data("x", each("a")),
    "real/main.tf": data("x") + data("old"),
    "plain/main.tf": data("x"),
}
NEW = {
    "live/main.tf": COMMON
    + data("keyed", each("a", "c"))
    + data("b", each("x"))
    + moved("a", "b")
    + data("gains_count", "count = 2")
    + data("adopted", each("held", "found", "new"))
    + 'import {\nto = terraform_data.adopted["found"]\nid = "1"\n}\n'
    + 'import {\nto = terraform_data.adopted["held"]\nid = "2"\n}\n'
    + call("many", "../plain", each("b", "c")),
    "live/prod.tfvars": "n = 2\n",
    "live/.parts/main.tf": data("x", "count = 0"),
    "examples/bin/main.tf": data("x", each("b")),
    "real/main.tf": data("x"),
}


def test_every_instance_agrees_with_the_real_plan(report):
    repo = checkout("repo", OLD)
    live = repo / "live"
    os.symlink("../real", live / "link")
    terraform(live, "init")
    terraform(live, "workspace", "new", "blue")
    terraform(live, "apply", "-auto-approve", "-var-file=prod.tfvars")
    terraform(live, "taint", "terraform_data.tainted[1]")
    write_tree(repo, NEW)
    terraform(live, "plan", "-out=plan", "-var-file=prod.tfvars")
    expected = planned(json.loads(terraform(live, "show", "-json", "plan")))
    assert len(expected) == 17

    found = report(live, "--path", repo, "--module", "live", "--env", "prod")
    assert rows(found) == expected
    assert (found["module"], found["environment"]) == ("live", "prod")
    given = ("--var", "n=9", "--var-file", live / "prod.tfvars", "--workspace", "blue")
    assert rows(report(live / "plan", "--path", live, *given)) == expected


def test_without_a_checkout_a_module_that_the_facts_lack_is_not_analysed(report):
    repo = write_tree("repo", OLD)
    os.symlink("../real", repo / "live/link")
    tffacts("scan", repo)
    held = holding("module.hidden.old", "module.ignored.old", "module.linked.old")
    found = rows(report(held, "--repo", "repo", "--module", "live"))
    assert {address for action, address in found if action == "not_analysed"} == {
        "module.hidden",
        "module.ignored",
        "module.linked",
    }


REMOTE = "git::https://example.com/r.git"
REPLACED = ("--replace", f"{REMOTE}=package")
CODE = {
    "remote/main.tf": call("r", REMOTE),
    "unsure/main.tf": 'variable "n" {}\n' + data("a", "count = var.n") + data("b", "count = var.n"),
    "unsure/more.tf": call("r", REMOTE) + data("wrong", "input = var.nothing"),
    "source/main.tf": 'variable "n" {}\n' + data("a", "count = var.n"),
    "unit/terragrunt.hcl": 'terraform {\nsource = "../source"\n}\ninputs = { n = 1 }\n',
    "unit/more.tf": data("own"),
    "far/terragrunt.hcl": f'terraform {{\nsource = "{REMOTE}"\n}}\n',
}
# The root and more options, what the state holds, and the rows.
CASES = {
    "remote-at-hand": (
        ["remote", *REPLACED],
        ["module.r.kept", "module.r.old"],
        {("destroy", "module.r.old"), ("create", "module.r.new")},
    ),
    "unknown-and-wrong": (
        ["unsure"],
        [("a", 5), "module.r.x", "wrong", "gone"],
        {("undecided", "a"), ("create", "b"), ("undecided", "module.r")}
        | {("invalid", "wrong"), ("destroy", "gone")},
    ),
    "unit": (["unit"], [("a", 0), ("a", 1), "own"], {("destroy", "a[1]")}),
    "unit-not-at-hand": (["far"], ["kept"], {("not_analysed", "")}),
    "unit-at-hand": (
        ["far", *REPLACED],
        ["kept", "old"],
        {("destroy", "old"), ("create", "new")},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_changes(name, report):
    options, held, expected = CASES[name]
    write_tree("repo", CODE)
    write_tree("package", {"main.tf": data("kept") + data("new") + moved("ancient", "kept")})
    found = report(holding(*held), "--path", "repo", "--module", *options)
    assert rows(found) == expected
    if "--replace" in options:  # A block for a remote module would do nothing in the repo.
        assert not any(change["paste_in"] for change in found["changes"])


def test_a_key_that_is_a_secret_is_not_shown(report):
    keys = "for_each = nonsensitive(toset([var.token]))"
    code = f'variable "token" {{\nsensitive = true\ndefault = "{SECRET}"\n}}\n'
    code += data("rotated", keys) + data("b", keys) + moved("a", "b") + data("single")
    write_tree("repo", {"main.tf": code})
    held = holding(("rotated", "hunter2-before"), ("a", SECRET), ("single", SECRET))
    found = report(held, "--path", "repo")
    assert rows(found) == {("move", "a")} | {
        (action, name) for action in ("create", "destroy") for name in ("rotated", "single")
    }
    assert [change["is_template"] for change in found["changes"] if change["paste_in"]] == [True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--path repo/live", "has several environments: prod, staging. Name the one"),
        ("--path repo --module live --env qa", "live has no environment qa. It has prod, staging."),
        ("--path repo", "repo has no Terraform files. Name the root's directory"),
        ("--path repo/live --env prod --var pasword=1", "Did you mean password?"),
        ("--path repo/plain --workspace blue", "has the workspace default selected"),
        ("--repo repo --module live --env prod", "go with --path"),
        ("", "give its directory with --path DIR"),
        ("--repo repo", "--repo needs --module"),
        ("--module live", "--module needs --path DIR"),
    ],
)
def test_bad_usage(options, message):
    write_tree("repo", OLD)
    with pytest.raises(InputError) as raised:
        state(holding().parent, *options.split())
    assert message in str(raised.value)
