"""Roots, units, versions and interfaces, and what can't be analysed."""

import json

import pytest

from tests.analysis.changes.reviewing import (
    block,
    brief,
    call,
    changes,
    resource,
    review,
    scan_cases,
)
from tests.harness import tffacts

A, B = resource("t.a"), resource("t.b")
BROKEN = 'resource "t" "a" {'
NOT_ANALYSED = ["not_analysed warning"]
RISKY, SAFE = ["upgrade warning module.m"], ["upgrade note module.m"]
REPOINTED = ["state error backend"]


def backend(kind, *lines):
    return block("terraform", block(f'backend "{kind}"', *lines))


def s3(key, *lines):
    return backend("s3", 'bucket = "acme-state"', f'key = "{key}"', *lines)


def registry(version):
    return call("m", *([f'version = "{version}"'] if version else []), source="acme/net/aws")


def tagged(ref):
    return call("m", source=f"git::https://git.example/m.git?ref={ref}")


def provider(constraint):
    entry = f'aws = {{ source = "hashicorp/aws", version = "{constraint}" }}'
    return block("terraform", block("required_providers", entry))


def locked(version):
    lock = block('provider "registry.terraform.io/hashicorp/aws"', f'version = "{version}"')
    return {"main.tf": provider(">= 4"), ".terraform.lock.hcl": lock}


def child(text):
    return {"main.tf": call("m"), "m/main.tf": text}


def unit(ref, key):
    source = block("terraform", f'source = "git::https://git.example/m.git?ref={ref}"')
    config = f'config = {{ bucket = "acme-units", key = "{key}" }}'
    return {"terragrunt.hcl": source + block("remote_state", 'backend = "s3"', config)}


def doubling(depth):
    calls = {n: call("a", source=f"../{n + 1}") + call("b", source=f"../{n + 1}") for n in depth}
    return {f"{n}/main.tf": text for n, text in calls.items()}


CASES = {
    "root moves with its state": ({"a/main.tf": s3("1") + A}, {"b/main.tf": s3("1") + A}, []),
    "roots swap paths": (
        {"a/main.tf": s3("2") + A, "b/main.tf": s3("3") + B},
        {"b/main.tf": s3("2") + A, "a/main.tf": s3("3") + B},
        [],
    ),
    "another key": (s3("4") + A, s3("5") + B, REPOINTED),
    "another backend": (s3("6"), backend("gcs", 'bucket = "acme-state"'), REPOINTED),
    "locking turned on": (s3("7"), s3("7", "use_lockfile = true"), []),
    "backend made partial": (s3("8"), backend("s3"), []),
    "root dropped": (s3("9") + A, {}, ["drop_root warning"]),
    "root added": ({}, s3("10") + A, ["create note t.a"]),
    "minor": (registry("1.2.0"), registry("1.3.0"), SAFE),
    "major": (registry("1.2.0"), registry("2.0.0"), RISKY),
    "downgrade": (registry("1.2.0"), registry("1.1.0"), RISKY),
    "looser": (registry("1.2.0"), registry("~> 1.2"), RISKY),
    "unpinned": (registry("~> 1.2"), registry(""), RISKY),
    "tighter": (registry("~> 1.2"), registry("1.4.0"), SAFE),
    "respelled": (registry("1.2.0"), registry("= 1.2.0"), []),
    "major tag": (tagged("v1.0.0"), tagged("v2.0.0"), RISKY),
    "patch tag": (tagged("v1.0.0"), tagged("v1.0.1"), SAFE),
    "tag to branch": (tagged("v1.0.0"), tagged("main"), RISKY),
    "another source": (tagged("v1.0.0"), registry("1.0.0"), RISKY),
    "provider major": (provider("~> 5.0"), provider("~> 6.0"), ["upgrade warning provider.aws"]),
    "provider minor": (provider("~> 5.0"), provider("~> 5.9"), ["upgrade note provider.aws"]),
    "provider opened": (provider("~> 5.0"), provider(">= 5.0"), ["upgrade warning provider.aws"]),
    "lock major": (locked("5.1.0"), locked("6.0.0"), ["upgrade warning provider.aws"]),
    "terraform": (
        block("terraform", 'required_version = ">= 1.5"'),
        block("terraform", 'required_version = ">= 1.9"'),
        ["upgrade note terraform"],
    ),
    "output lost": (
        child(A + block('output "o"', "value = 1")),
        child(A),
        ["interface warning module.m.output.o"],
    ),
    "variable lost": (child(A + 'variable "v" {}'), child(A), ["interface warning module.m.var.v"]),
    "required": (child(A), child(A + 'variable "v" {}'), ["interface warning module.m.var.v"]),
    "optional": (child(A), child(A + 'variable "v" { default = 1 }'), []),
    "a root has no interface": (s3("11"), s3("11") + 'variable "v" {}', []),
    "unit upgraded": (unit("v1.0.0", 1), unit("v2.0.0", 1), ["upgrade warning terraform.source"]),
    "unit repointed": (unit("v1.0.0", 2), unit("v1.0.0", 3), REPOINTED),
    "unit dropped": (unit("v1.0.0", 4), {}, ["drop_root warning"]),
    "unit broken": (unit("v1.0.0", 5), {"terragrunt.hcl": "terraform {"}, NOT_ANALYSED),
    "new side broken": (A + B, BROKEN, NOT_ANALYSED),
    "old side broken": (BROKEN, B, NOT_ANALYSED),
    "child broken": (child(A), child(BROKEN), NOT_ANALYSED),
    "caller broken": (child(A), {"main.tf": BROKEN, "m/main.tf": A}, NOT_ANALYSED),
    "cycle": (child(A), child(call("up", source="../")), NOT_ANALYSED),
    "explosion": ({"0/main.tf": A}, doubling(range(60)), NOT_ANALYSED),
}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("compare")


@pytest.fixture(scope="module")
def found(directory):
    return review(directory, CASES)


@pytest.mark.parametrize("name", CASES)
def test_change(found, name):
    assert brief(found["terraform", name]) == CASES[name][2]


@pytest.mark.usefixtures("found")
def test_facts_do_not_differ_from_themselves(directory):
    assert changes(directory, "diff", directory / "new-facts", directory / "new-facts") == []


def test_unlike_settings_are_not_compared(tmp_path):
    old = scan_cases(tmp_path, "old", {"root": A})
    scan_cases(tmp_path, "new", {"root": B})
    (tmp_path / "tofu.toml").write_text("[scan]\nopentofu = true\n")
    tffacts("scan", "new", "--out", "tofu-facts", "--config", "tofu.toml")
    [row] = changes(tmp_path, "diff", old, "tofu-facts")
    assert (row["action"], "different settings" in row["message"]) == ("not_analysed", True)


def test_facts_without_details_are_not_compared(tmp_path):
    old, new = scan_cases(tmp_path, "old", {"root": A}), scan_cases(tmp_path, "new", {"root": B})
    [file] = new.glob("*.json")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"details": None}))
    [row] = changes(tmp_path, "diff", old, new)
    assert (row["action"], "didn't write" in row["message"]) == ("not_analysed", True)
