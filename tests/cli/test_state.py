"""`tffacts state`, on states and plans that Terraform and OpenTofu write."""

import json
import os
import re
import subprocess

import pytest

from tests.harness import program, tffacts, write_tree
from tests.schema import assert_valid

SECRET = "hunter2-planted"


def resource(name, body=""):
    return f'resource "terraform_data" "{name}" {{\n{body}\n}}\n'


def call(name, body="", source="./child"):
    return f'module "{name}" {{\nsource = "{source}"\n{body}\n}}\n'


def moved(old, new, kind="terraform_data."):
    return f"moved {{\nfrom = {kind}{old}\nto = {kind}{new}\n}}\n"


def replaced_first(trigger, more=""):
    body = f"triggers_replace = {trigger}\nlifecycle {{ create_before_destroy = true }}\n{more}"
    return resource("deposed", body)


KEPT = (
    resource("tainted", "count = 2")
    + call("m", r'for_each = toset(["a.b", "q\"$${x}"])')
    + f'output "o" {{ value = "{SECRET}" }}\n'
)
OLD = KEPT + "".join(
    [
        resource("a", f'input = "{SECRET}"'),
        resource("gone", 'for_each = toset(["x", "y"])'),
        resource("forgotten"),
        resource("rekeyed", "count = 2"),
    ]
)
NEW = KEPT + "".join(
    [
        resource("b", f'input = "{SECRET}"') + moved("a", "b") + moved("ancient", "a"),
        resource("imported") + f'import {{\nto = terraform_data.imported\nid = "{SECRET}"\n}}\n',
        "removed {\nfrom = terraform_data.forgotten\nlifecycle { destroy = false }\n}\n",
        resource("rekeyed", 'for_each = toset(["x", "y"])'),
        replaced_first(2),
    ]
)


def run(directory, tool, *args, check=True):
    env = {**os.environ, "CHECKPOINT_DISABLE": "1"}
    command = [program(tool), *args]
    return subprocess.run(command, cwd=directory, env=env, capture_output=True, check=check).stdout


def scanned(tmp_path, files):
    root = write_tree(tmp_path / "repo", files)
    tffacts("scan", root, "--repo", "acme/infra", "--out", tmp_path / "facts")
    return root


def state(tmp_path, file, *args, module=".", **options):
    done = tffacts(
        "state", file, "--repo", "infra", "--module", module, *args, cwd=tmp_path, **options
    )
    assert SECRET not in done.stdout + done.stderr
    return done


def report(tmp_path, file, **options):
    document = json.loads(state(tmp_path, file, "--format", "json", **options).stdout)
    assert_valid(document, "state")
    return document


def rows(document):
    changes = document["changes"]
    return sorted((c["action"], c["address"].replace("terraform_data.", "")) for c in changes)


def holding(*addresses):
    resources = []
    for address in addresses:
        module, _, name = address.rpartition(".")
        instance = {"attributes": {"password": SECRET}, "private": SECRET}
        resources.append(
            {"mode": "managed", "module": module, "type": "terraform_data", "name": name}
            | {"instances": [instance]}
        )
    data = {"mode": "data", "type": "t", "name": "read", "instances": [{}]}
    checks = [{"objects": [{"failure_messages": [SECRET]}]}]
    return json.dumps({"version": 4, "resources": [*resources, data], "check_results": checks})


@pytest.mark.parametrize("tool", ["terraform", "tofu"])
def test_every_form_of_a_real_state_agrees_with_the_plan(tmp_path, tool):
    files = {"main.tf": OLD + replaced_first(1), "child/main.tf": resource("x")}
    root = write_tree(tmp_path / "repo", files)
    run(root, tool, "init")
    run(root, tool, "workspace", "new", "blue")
    run(root, tool, "apply", "-auto-approve")
    failing = 'provisioner "local-exec" { command = "exit 1" }'
    write_tree(root, {"main.tf": OLD + replaced_first(2, failing)})
    run(root, tool, "apply", "-auto-approve", check=False)
    run(root, tool, "untaint", "terraform_data.deposed", check=False)
    run(root, tool, "taint", "terraform_data.tainted[1]")
    pulled, shown = run(root, tool, "state", "pull"), run(root, tool, "show", "-json")
    scanned(tmp_path, {"main.tf": NEW, "child/main.tf": resource("y") + moved("x", "y")})
    run(root, tool, "plan", "-out", "../plan.zip")
    plan = run(root, tool, "show", "-json", "../plan.zip")
    write_tree(tmp_path, {"shown.json": shown, "plan.json": plan})

    found = report(tmp_path, "-", input=pulled.decode())
    assert rows(found) == [
        ("create", "rekeyed"),
        *(("destroy", name) for name in ("deposed", "gone", "rekeyed", "tainted")),
        ("forget", "forgotten"),
        ("import", "imported"),
        ("move", "a"),
        ("move", "module.m.x"),
        ("unneeded", "ancient"),
    ]
    [template] = [each["fix"] for each in found["changes"] if each["is_template"]]
    assert 'to   = terraform_data.rekeyed["KEY"]' in template
    planned = json.loads(plan)["resource_changes"]
    deleted = {each["name"] for each in planned if "delete" in each["change"]["actions"]}
    assert deleted == {name for action, name in rows(found) if action == "destroy"}
    for key in ("serial", "lineage", "terraform_version"):
        assert found["state"][key] == json.loads(pulled)[key]
    for form in ("repo", "shown.json", "plan.json", "plan.zip"):
        assert report(tmp_path, form)["changes"] == found["changes"], form
    text = " ".join(state(tmp_path, "repo", "--fail-on", "error", code=1).stdout.split())
    for part in (found["state"]["lineage"], "1 tainted, 1 deposed", 'Instances: ["x"], ["y"].'):
        assert part in text


COUNT, EACH = "count = 2", 'for_each = toset(["0", "1"])'
# The code of two instances, the new code, and the two ends of the template.
REKEYED = {
    "in-place": (resource("a", COUNT), resource("a", EACH), 'a[0] a["KEY"]'),
    "to-count": (resource("a", EACH), resource("a", COUNT), 'a["KEY"] a[0]'),
    "renamed": (resource("a", COUNT), resource("b", EACH), 'a[0] b["KEY"]'),
    "call": (call("m", COUNT), call("m", EACH), 'module.m[0] module.m["KEY"]'),
    "call-renamed": (call("m", COUNT), call("n", EACH), 'module.m[0] module.n["KEY"]'),
    "out-of-a-call": (call("m", COUNT), resource("x", COUNT), "module.m[0].x x[0]"),
}


@pytest.mark.parametrize("name", REKEYED)
def test_a_template_filled_in_for_each_instance_keeps_them_all(tmp_path, name):
    old, new, ends = REKEYED[name]
    root = write_tree(tmp_path / "repo", {"main.tf": old, "child/main.tf": resource("x")})
    run(root, "terraform", "init")
    run(root, "terraform", "apply", "-auto-approve")
    scanned(tmp_path, {"main.tf": new})
    found = report(tmp_path, "repo")
    [destroy] = [each for each in found["changes"] if each["action"] == "destroy"]
    assert destroy["severity"] == "error" and destroy["is_template"] and not found["shares_nothing"]
    fix = destroy["fix"]
    assert re.findall("= (.+)", fix.replace("terraform_data.", "")) == ends.split()
    filled = (fix.replace("[0]", f"[{key}]").replace("KEY", key) for key in "01")
    write_tree(root, {destroy["paste_in"]: new + "\n".join(filled) + "\n"})
    run(root, "terraform", "init")
    assert b"0 to add, 0 to change, 0 to destroy" in run(root, "terraform", "plan", "-no-color")


def test_encrypted_files_are_refused(tmp_path):
    encryption = f"""terraform {{
      encryption {{
        key_provider "pbkdf2" "k" {{
          passphrase = "{SECRET}-long-enough"
          iterations = 200000
        }}
        method "aes_gcm" "m" {{ keys = key_provider.pbkdf2.k }}
        state {{ method = method.aes_gcm.m }}
        plan {{ method = method.aes_gcm.m }}
      }}
    }}
    """
    root = scanned(tmp_path, {"main.tf": encryption + resource("a")})
    run(root, "tofu", "plan", "-out", "plan")
    run(root, "tofu", "apply", "plan")
    for file in ("repo", "repo/plan"):
        assert "is encrypted by OpenTofu" in state(tmp_path, file, code=2).stderr
    assert rows(report(tmp_path, "-", input=run(root, "tofu", "state", "pull").decode())) == []


REMOTE = call("r", source="git::https://example.com/r.git")
ROOTS = {
    "chain": (
        resource("c") + moved("a", "b") + moved("b", "c"),
        ["b"],
        [("move", "b"), ("unneeded", "a")],
    ),
    "holds-back-an-implied-move": (
        resource("b", "count = 1") + moved("a", "b"),
        ["b"],
        [("create", "b"), ("destroy", "b")],
    ),
    "one-call-needs-it": (
        call("m", source="../child") + call("n", source="../child"),
        ["module.m.y", "module.n.x"],
        [("move", "module.n.x")],
    ),
    "no-call-needs-it": (
        call("m", source="../child") + call("n", source="../child"),
        ["module.m.y", "module.n.y"],
        [("unneeded", "module.m.x")],
    ),
    "remote": (
        REMOTE + resource("b") + moved("module.r.terraform_data.a", "terraform_data.b", ""),
        ["b", "module.r.module.deep.anything"],
        [],
    ),
    "broken": ('resource "terraform_data" {', ["a"], [("not_analysed", "")]),
}


@pytest.fixture(scope="module")
def roots(tmp_path_factory):
    directory = tmp_path_factory.mktemp("roots")
    files = {f"{name}/main.tf": code for name, (code, _, _) in ROOTS.items()}
    files["child/main.tf"] = resource("y") + moved("x", "y")
    files["unit/terragrunt.hcl"] = 'terraform { source = "../child" }'
    scanned(directory, files)
    return directory


@pytest.mark.parametrize("name", ROOTS)
def test_changes(roots, name):
    _, held, expected = ROOTS[name]
    found = report(roots, "-", module=name, input=holding(*held))
    assert rows(found) == expected
    assert not found["shares_nothing"]


def test_a_unit_is_compared_with_its_local_source(roots):
    assert rows(report(roots, "-", module="unit", input=holding("x"))) == [("move", "x")]


def test_a_wrong_module_or_pair_is_pointed_out(roots):
    assert "Did you mean chain?" in state(roots, "-", module="chian", input="", code=2).stderr
    done = state(roots, "-", "--format", "markdown", module="chain", input=holding("p", "q"))
    assert "probably another root's state" in done.stdout
