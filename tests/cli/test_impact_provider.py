"""`tffacts impact` for a provider, with real providers' schemas and Terraform's own verdicts."""

import csv
import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness import checkout, program, provider_mirror, tffacts, write_tree
from tests.schema import assert_valid

KEY = 'resource "tls_private_key" "k" {\n  algorithm = "RSA"\n%s\n}\n'
CSR = 'resource "tls_cert_request" "%s" {\n  private_key_pem = "x"\n%s\n}\n'
RELEASE = 'resource "helm_release" "r" {\n  name = "a"\n  chart = "b"\n%s\n}\n'
CERTIFICATE = 'data "tls_certificate" "c" { url = "https://127.0.0.1" }\n'
DYNAMIC = 'dynamic "%s" {\n  for_each = [1]\n  content { %s }\n}'


def output(expression):
    return f'output "o" {{\n  value = {expression}\n  sensitive = true\n}}\n'


def in_json(**body):
    return json.dumps({"resource": {"tls_cert_request": {"j": {"private_key_pem": "x", **body}}}})


# Each case has its files, and the subject that breaks, if any.
CASES = {
    "meta": (
        KEY % "count = 1\nprovider = tls\ndepends_on = []\nlifecycle { ignore_changes = all }",
        None,
    ),
    "type": ('resource "tls_gone" "a" {}', "tls_gone"),
    "data_type": ('data "tls_private_key" "a" {}', "data.tls_private_key"),
    "argument": (KEY % "gone = 1", "tls_private_key.gone"),
    "read_only": (KEY % 'public_key_pem = "a"', "tls_private_key.public_key_pem"),
    "read_only_null": (KEY % "public_key_pem = null", None),
    "required": ('resource "tls_private_key" "k" {}', "tls_private_key.algorithm"),
    "no_timeouts": (KEY % "timeouts {}", "tls_private_key.timeouts"),
    "escaped": ('resource "tls_private_key" "k" {\n_ { algorithm = "RSA" }\n}', None),
    "nested": (CSR % ("a", 'subject { country = "a" }'), None),
    "nested_gone": (CSR % ("a", "subject { gone = 1 }"), "tls_cert_request.subject.gone"),
    "dynamic": (CSR % ("a", DYNAMIC % ("subject", 'country = "a"')), None),
    "dynamic_gone": (CSR % ("a", DYNAMIC % ("gone", "")), "tls_cert_request.gone"),
    "dynamic_content": (
        CSR % ("a", DYNAMIC % ("subject", "gone = 1")),
        "tls_cert_request.subject.gone",
    ),
    "block_as_argument": (CSR % ("a", "subject = []"), "tls_cert_request.subject"),
    "argument_as_block": (RELEASE % 'set { name = "a" }', "helm_release.set"),
    "nested_argument": (RELEASE % 'set = [{ name = "a", value = "b" }]', None),
    "provider_block": ('provider "tls" { gone = 1 }\n' + KEY % "", "provider.tls.gone"),
    "ignored": (KEY % "lifecycle { ignore_changes = [gone] }", "tls_private_key.gone"),
    "ignored_kept": (KEY % "lifecycle { ignore_changes = [rsa_bits] }", None),
    "read": (KEY % "" + output("tls_private_key.k.gone"), "tls_private_key.gone"),
    "read_in_try": (KEY % "" + output("try(tls_private_key.k.gone, 1)"), "tls_private_key.gone"),
    "indexed_in_try": (
        KEY % "count = 1" + output("try(tls_private_key.k[0].gone, 1)"),
        "tls_private_key.gone",
    ),
    "splat": (KEY % "count = 1" + output("tls_private_key.k[*].gone"), "tls_private_key.gone"),
    "key": (KEY % "for_each = { a = 1 }" + output('tls_private_key.k["a"].id'), None),
    "loop": (
        KEY % "count = 1" + output("[for k in tls_private_key.k : k.gone]"),
        "tls_private_key.gone",
    ),
    "shadowed": (
        KEY % "" + output("[for tls_private_key in [{ k = { a = 1 } }] : tls_private_key.k.a]"),
        None,
    ),
    "local": (
        KEY % "" + "locals { k = tls_private_key.k }\n" + output("local.k.gone"),
        "tls_private_key.gone",
    ),
    "local_map": (
        KEY % "for_each = { a = 1 }"
        + "locals { k = tls_private_key.k }\n"
        + output("local.k.a.id"),
        None,
    ),
    "object": (CERTIFICATE + output("data.tls_certificate.c.certificates[0].issuer"), None),
    "object_gone": (
        CERTIFICATE + output("data.tls_certificate.c.certificates[0].gone"),
        "data.tls_certificate.certificates.gone",
    ),
    "into_map": (
        'resource "random_id" "i" { byte_length = 1 }\n' + output("random_id.i.keepers.any"),
        None,
    ),
    "no_longer_a_list": (
        RELEASE % "" + output("helm_release.r.metadata[0].name"),
        "helm_release.metadata",
    ),
    "local_name": (
        'terraform {\nrequired_providers {\nother = { source = "HashiCorp/tls" }\n}\n}\n'
        + KEY % "provider = other\ngone = 1",
        "tls_private_key.gone",
    ),
    "overridden": (
        {"main.tf": CSR % ("a", "subject { gone = 1 }"), "override.tf": CSR % ("a", "subject {}")},
        None,
    ),
    "required_in_override": (
        {"main.tf": 'resource "tls_private_key" "k" {}', "override.tf": KEY % ""},
        "tls_private_key.algorithm",
    ),
    "json": ({"main.tf.json": in_json(subject=[{"country": "a"}], count=1, **{"//": "a"})}, None),
    "json_nested": (
        {"main.tf.json": in_json(subject={"gone": 1})},
        "tls_cert_request.subject.gone",
    ),
    "json_dynamic": (
        {"main.tf.json": in_json(dynamic={"subject": {"for_each": [1], "content": {"gone": 1}}})},
        "tls_cert_request.subject.gone",
    ),
    "json_ignored": (
        {"main.tf.json": in_json(lifecycle={"ignore_changes": ["gone"]})},
        "tls_cert_request.gone",
    ),
}
PROVIDERS = ("tls", "helm", "random")


def report(*args, **options):
    return json.loads(tffacts("impact", *args, "--format", "json", **options).stdout)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Give the directory of the cases, and each one's row."""
    top = tmp_path_factory.mktemp("cases")
    for name, (files, _) in CASES.items():
        write_tree(top / "code" / name, files if isinstance(files, dict) else {"main.tf": files})
    pytest.importorskip("grpc")
    binaries = [
        path for name in PROVIDERS for path in provider_mirror().glob(f"*/hashicorp/{name}")
    ]
    tffacts("providers", *binaries, "--snapshots", top)
    rows = {}
    for each in json.loads((top / "providers.json").read_bytes())["providers"]:
        found = report(each["address"], top / "code", "--to", each["version"], "--snapshots", top)
        assert_valid(found, "provider-impact")
        rows |= {root["module"]: root for root in found["roots"]}
    return top / "code", rows


@pytest.mark.parametrize("name", CASES)
def test_verdicts(cases, name):
    row, subject = cases[1][name], CASES[name][1]
    assert [each["subject"] for each in row["problems"]] == ([subject] if subject else [])
    assert row["verdict"] == ("breaks" if subject else "unchanged")


def test_terraform_refuses_the_same_cases(cases):
    """One root calls them all, as each run of Terraform starts the providers anew."""
    shutil.copytree(cases[0], "root")
    terraform = [program("terraform"), "-chdir=root"]

    def refused(command, names):
        calls = "".join(f'module "{name}" {{ source = "./{name}" }}\n' for name in names)
        write_tree("root", {"main.tf": calls})
        subprocess.run([*terraform, "init", f"-plugin-dir={provider_mirror()}"], check=True)
        said = subprocess.run([*terraform, command, "-no-color"], capture_output=True, text=True)
        return set(re.findall(r"Error: .*\n\n(?: +with .*\n)? +on (\w+)[/\\]", said.stderr))

    # Only a plan knows what a counted resource holds.
    found = refused("validate", CASES) | refused("plan", ["splat", "loop", "key", "local_map"])
    assert found == {name for name, row in cases[1].items() if row["verdict"] == "breaks"}


RULE = ["set", ["object", {"port": "number"}]]
THING = {
    "attributes": {
        "arn": {"type": "string", "computed": True},
        "rule": {"type": RULE, "optional": True},
        "any": {"type": "dynamic", "optional": True},
        "by_name": {"type": ["map", RULE[1]], "computed": True},
    },
    "block_types": {
        "timeouts": {"nesting_mode": "single", "block": {"attributes": {"create": {}}}}
    },
}
LOCK = 'provider "registry.terraform.io/acme/x" {\n  version = "%s"\n}\n'
TO = ("--to", "2.0.0")


def module(body="", version=">= 1", source="acme/x"):
    entry = f'x = {{ source = "{source}", version = "{version}" }}'
    return (
        f'terraform {{\nrequired_providers {{\n{entry}\n}}\n}}\nresource "x_a" "a" {{\n{body}\n}}\n'
    )


def record(version="2.0.0"):
    schemas = {"registry.terraform.io/acme/x": {"resource_schemas": {"x_a": {"block": THING}}}}
    Path("schema.json").write_text(
        json.dumps({"format_version": "1.0", "provider_schemas": schemas})
    )
    tffacts("providers", "schema.json", "--as", f"acme/x@{version}")


def places(obstacles):
    return [(each["kind"], each["file"], each["line"]) for each in obstacles]


def test_roots_units_and_remote_modules():
    record()
    remote = 'module "m" { source = "github.com/acme/%s?ref=v1" }\n'
    contents = 'provider "x" { version = "1.1.0" }'
    generate = f'generate "g" {{\npath = "g.tf"\ncontents = <<E\n{contents}\nE\n}}\n'
    reads = "[x_a.a.any.b.c, x_a.a.by_name.web.port, x_a.a.timeouts.create]"
    files = {
        "fine/main.tf": module('rule { port = 1 }\ntimeouts { create = "1m" }') + output(reads),
        "fine/.terraform.lock.hcl": LOCK % "2.0.0",
        "blocked/main.tf": 'module "c" { source = "../child" }\n',
        "blocked/.terraform.lock.hcl": LOCK % "1.2.0",
        "child/main.tf": module(version="~> 1.0"),
        "other_namespace/main.tf": module("gone = 1", source="other/x"),
        "at_hand/main.tf": "\n" + remote % "old",
        "not_at_hand/main.tf": remote % "absent",
        "maybe_null/main.tf": module("arn = var.arn"),
        "guarded/main.tf": module("count = 1") + output("try(x_a.a[*].gone, 1)"),
        "broken/main.tf": module("gone = 1") + "resource {",
        "unit/terragrunt.hcl": 'terraform { source = "github.com/acme/old?ref=v1" }\n' + generate,
    }
    write_tree("old", {"main.tf": module("gone = 1", "< 2")})
    args = ("acme/x", checkout("repo", files), *TO, "--replace", "github.com/acme/old=old")
    rows = {root["module"]: root for root in report(*args)["roots"]}
    assert {name: row["verdict"] for name, row in rows.items()} == {
        **dict.fromkeys(["fine", "blocked"], "unchanged"),
        **dict.fromkeys(["at_hand", "unit"], "breaks"),
        **dict.fromkeys(["not_at_hand", "maybe_null", "guarded", "broken"], "unknown"),
    }
    assert rows["fine"]["blockers"] == []
    assert places(rows["blocked"]["blockers"]) == [
        ("constraint", "child/main.tf", 3),
        ("lock", "blocked/.terraform.lock.hcl", 2),
    ]
    assert places(rows["at_hand"]["problems"]) == [("argument", "at_hand/main.tf", 2)]
    assert places(rows["unit"]["blockers"]) == [
        ("constraint", "unit/terragrunt.hcl", n) for n in (1, 2)
    ]
    for name in ("at_hand", "unit"):
        assert rows[name]["problems"][0]["inside"].startswith("main.tf:7 of github.com/acme/old")
    text = tffacts("impact", *args, "--fail-on", "error", "--format", "markdown", code=1).stdout
    assert text.startswith("8 roots in 1 repo: **2 breaks**, 4 unknown, 2 unchanged.")
    table = csv.DictReader(io.StringIO(tffacts("impact", *args, "--format", "csv").stdout))
    assert {row["module"]: row["verdict"] for row in table} == {
        n: r["verdict"] for n, r in rows.items()
    }


def test_a_snapshot_without_arguments_is_never_clean():
    schema = {
        "address": "registry.terraform.io/acme/x",
        "version": "2.0.0",
        "resources": {"x_a": {}},
        "data_sources": {},
    }
    write_tree(
        "facts/meta", {"providers.json": json.dumps({"schema_version": 1, "providers": [schema]})}
    )
    write_tree(
        "repo", {"a/main.tf": module("gone = 1"), "b/main.tf": module() + 'resource "x_b" "b" {}'}
    )
    assert [root["verdict"] for root in report("acme/x", "repo", *TO)["roots"]] == [
        "unknown",
        "breaks",
    ]
    assert "Record it again" in tffacts("impact", "acme/x", "repo", *TO).stdout


def test_a_version_that_was_not_recorded():
    write_tree("repo", {"main.tf": module()})
    assert "tffacts providers" in tffacts("impact", "acme/x", "repo", *TO, code=2).stderr
    record("1.9.0")
    refused = tffacts("impact", "acme/x", "repo", *TO, code=2)
    assert "The nearest recorded versions: 1.9.0." in refused.stderr
    assert "It has acme/x." in tffacts("impact", "x", "repo", *TO, code=2).stderr
    assert "such as" in tffacts("impact", "acme/x", "repo", "--to", "latest", code=2).stderr


def test_explain_says_that_it_checks_only_types():
    record()
    tffacts("scan", write_tree("repo", {"main.tf": module("gone = 1", "~> 1.0")}))
    said = " ".join(tffacts("explain", "facts", "--all").stdout.split())
    assert "were not checked: run tffacts impact acme/x --to 2.0.0" in said
