"""`tffacts bundle` on real plans, on odd changes and on bad input."""

import json
import subprocess
from base64 import b64encode
from pathlib import Path

import pytest

from tests.bundle.plans import bundled, change, plan
from tests.harness import program, provider_mirror, tffacts, write_tree
from tests.schema import assert_valid

ROOT = """
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
    tls    = { source = "registry.terraform.io/hashicorp/tls" }
    local  = { source = "registry.terraform.io/hashicorp/local" }
  }
}
variable "given" { sensitive = true }
variable "brief" {
  ephemeral = true
  default   = "planted-ephemeral"
}
resource "random_password" "p" { length = 20 }
resource "tls_private_key" "k" { algorithm = "ED25519" }
resource "terraform_data" "marked" { input = { a = var.given, b = random_password.p.result } }
resource "terraform_data" "copy" {
  input = {
    plain   = "x${terraform_data.marked.output.a}"
    encoded = base64encode("run ${nonsensitive(random_password.p.result)}")
    json    = jsonencode({ a = nonsensitive(random_password.p.result), b = "kept" })
    key     = base64encode(nonsensitive(tls_private_key.k.private_key_openssh))
    same    = ["planted-ephemeral", "planted-argument", "planted-default", "planted-inner"]
  }
  provisioner "local-exec" { command = "echo planted-command" }
}
resource "terraform_data" "keyed" { for_each = toset([nonsensitive(var.given)]) }
data "local_file" "f" { filename = "note.txt" }
module "m" {
  source = "./m"
  v      = "planted-argument"
}
"""
CHILD = """
variable "v" { sensitive = true }
variable "w" {
  sensitive = true
  default   = "planted-default"
}
variable "e" {
  ephemeral = true
  default   = "planted-inner"
}
"""


@pytest.mark.parametrize("engine", ["terraform", "tofu"])
def test_real_plans_lose_their_secrets(engine):
    def run(*args):
        done = subprocess.run([program(engine), *args], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    write_tree(".", {"main.tf": ROOT, "m/main.tf": CHILD, "note.txt": "hello"})
    run("init", f"-plugin-dir={provider_mirror()}")
    run("apply", "-auto-approve", "-var=given=planted-old")
    run("plan", "-out=tfplan", "-var=given=planted-new", "-replace=tls_private_key.k")
    shown = run("show", "-json", "tfplan")
    done = tffacts("bundle", "-", "--graph", "g.mmd", input=shown)
    text = Path("bundle.json").read_text() + Path("g.mmd").read_text() + done.stdout + done.stderr
    bundle = json.loads(Path("bundle.json").read_bytes())
    assert_valid(bundle, "bundle")
    before = {each["address"]: each["change"] for each in json.loads(shown)["resource_changes"]}
    password = before["random_password.p"]["before"]["result"]
    for secret in ("planted", json.dumps(password)[1:-1], "PRIVATE KEY", "$2a$"):
        assert secret not in text
    assert b64encode(f"run {password}".encode()).decode() not in text
    found = {each["address"]: each for each in bundle["resources"]}
    assert found["terraform_data.copy"]["values"]["input"]["json"] == '{"b":"kept"}'
    assert found["tls_private_key.k"]["actions"] == ["delete", "create"]
    assert found["data.local_file.f"]["values"]["content"] == "hello"
    assert done.stdout.startswith(f"Wrote bundle.json: {len(before) + 1} resources, ")
    assert tffacts("validate", "bundle.json").stdout == "bundle.json: valid bundle\n"


def test_each_instance_has_one_entry_with_known_actions():
    bundle = bundled(
        plan(
            change(name="a", deposed="00000001", actions=["delete"]),
            change({"n": 1}, name="a", actions=["update"]),
            change(name="a", deposed="00000002", actions=["delete"]),
            change(name="b", deposed="00000003", actions=["delete"]),
            change(name="c", before={"n": 1}, actions=["forget"]),
            change({"n": 1}, name="d", actions=["no-op"], importing={"id": "i"}),
        )
    )
    assert [(each["name"], each["actions"], each["values"]) for each in bundle["resources"]] == [
        ("a", ["update"], {"n": 1}),
        ("b", ["delete"], {}),
        ("c", ["no-op"], {}),
        ("d", ["no-op"], {"n": 1}),
    ]


def test_the_summary():
    marked = change({"a": "x", "token": "y", "password": "z"}, after_sensitive={"a": True})
    Path("plan.json").write_text(json.dumps(plan(marked, errored=True)))
    done = tffacts("bundle", "plan.json", "--graph", "g.mmd")
    assert done.stdout.splitlines() == [
        "Wrote bundle.json: 1 resource, 0 references.",
        "Removed 1 sensitive value and 2 values named like a credential.",
        "Wrote g.mmd.",
    ]
    assert done.stderr.startswith("warning: Terraform failed to finish this plan")


def test_utf16_from_powershell():
    Path("plan.json").write_text(json.dumps(plan(change({"a": "é"}))), encoding="utf-16")
    tffacts("bundle", "plan.json")
    assert json.loads(Path("bundle.json").read_bytes())["resources"][0]["values"] == {"a": "é"}


BAD = {
    "is a binary plan": "PK\x03\x04hunter2",
    "is a state": '{"version": 4, "serial": 1, "lineage": "hunter2"}',
    "shows a state": '{"format_version": "1.0", "values": {}}',
    "is the log": '{"@level":"info","@message":"hunter2"}\n{"@level":"info"}\n',
    "JSON format 2": '{"format_version": "2.0", "resource_changes": []}',
    "is not a plan": "hunter2",
    "is cut short": '{"format_version": "1.2", "variables": {"hunter2',
    "does not have the structure": json.dumps(plan(configuration={"root_module": "hunter2"})),
    "20,001 resources": json.dumps(plan(*(change(index=f"[{at}]") for at in range(20_001)))),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_input_is_named_and_never_quoted(message):
    Path("plan.json").write_text(BAD[message])
    done = tffacts("bundle", "plan.json", code=2)
    assert message in done.stderr
    assert "show -json" in done.stderr or message in (
        "does not have the structure",
        "20,001 resources",
    )
    assert "hunter2" not in done.stderr
    assert not Path("bundle.json").exists()


@pytest.mark.parametrize("option", [("--out", "./plan.json"), ("--snapshots", "nowhere")])
def test_options_that_would_lose_something_are_refused(option):
    Path("plan.json").write_text(json.dumps(plan()))
    tffacts("bundle", "plan.json", *option, code=2)
    assert json.loads(Path("plan.json").read_bytes()) == plan()


def test_a_dash_is_standard_output():
    bundle = bundled(plan(change({"a": 1})), "--graph", "wiring.mmd")
    done = tffacts("bundle", "plan.json", "--out", "-")
    assert json.loads(done.stdout)["resources"] == bundle["resources"]
    assert "Wrote to standard output: 1 resource" in done.stderr
    assert tffacts("bundle", "plan.json", "--graph", "-").stdout == Path("wiring.mmd").read_text()
    tffacts("bundle", "plan.json", "--out", "-", "--graph", "-", code=2)
    assert not Path("-").exists()


def test_a_bundle_among_the_facts_is_not_taken_for_newer_facts():
    bundled(plan(change({"a": 1})))
    assert "is JSON but not a facts file" in tffacts("aggregate", "bundle.json", code=2).stderr
