"""Expand units: their inputs, files, dependencies and remote sources."""

import json
from pathlib import Path

import pytest

from scanner.expansion.masking import as_data
from scanner.expansion.run import ExpansionOptions
from scanner.expansion.terragrunt import unit
from scanner.expansion.terragrunt.units import MAX_CHAIN, Units
from scanner.lang.values import Marked
from scanner.loader.packages import Package
from scanner.repos.checkout import open_checkout
from tests.expansion.terragrunt.running import expand, read_cases, summary
from tests.harness import checkout, scan, tffacts, write_tree

CASES = read_cases("units")
MODULE = {
    "mod/main.tf": 'variable "a" {}\nresource "terraform_data" "x" { input = var.a }\n'
    'output "a" { value = var.a }\n'
}
GIT = "git::https://git.acme.example/mods.git"


def source(text, *settings):
    return "\n".join(["terraform {", f'source = "{text}"', *settings, "}\n"])


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    files, expected = CASES[name]
    roots = expand(write_tree(".", files))
    assert summary(roots) == expected
    assert "PLANTED" not in json.dumps(roots)
    assert not list(Path().rglob("ran"))


def test_a_flag_overrides_an_input():
    files = {"u/terragrunt.hcl": source("../mod") + 'inputs = { a = "input" }\n'}
    repo = checkout("repo", MODULE | files)
    done = tffacts("expand", repo / "u", "--var", "a=flag", "--format", "json")
    [root] = json.loads(done.stdout)["roots"]
    assert summary({"u": root}) == ['u: mod/main.tf:2 x = "flag"']


def test_what_a_remote_source_brings_is_shown_at_the_source():
    broken = {"bad/main.tf": '\nresource "terraform_data" "y" { input = var.nope }\n'}
    catalog = {"unit/terragrunt.hcl": source(f"{GIT}//mod") + "inputs = values\n"}
    write_tree("mods", MODULE | broken | catalog)
    files = {
        "git/terragrunt.hcl": source(f"{GIT}//mod?ref=v1") + 'inputs = { a = "git" }\n',
        "git/own.tf": 'resource "terraform_data" "own" { input = fileexists("../bad/main.tf") }\n',
        "registry/terragrunt.hcl": source("tfr:///acme/mods/aws//bad", 'version = "~> 1.0"'),
        "away/terragrunt.hcl": source("git::https://ci:PLANTED@git.acme.example/away.git"),
        "terragrunt.stack.hcl": f'unit "u" {{\npath = "u"\nsource = "{GIT}//unit"\n'
        'values = { a = "stack" }\n}\n',
    }
    roots = expand(write_tree("repo", files), replace=[f"{GIT}=mods", "acme/mods/aws=mods"])
    away = "git::https://ci:***@git.acme.example/away.git, which is not in the cache"
    assert summary(roots) == [
        '.terragrunt-stack/u: terragrunt.stack.hcl:3 x = "stack"',
        f"away: away/terragrunt.hcl:2 unit? its source is {away}",
        "git: git/own.tf:1 own = true",
        'git: git/terragrunt.hcl:2 x = "git"',
        'registry: registry/terragrunt.hcl:2 y = "(unknown)"',
        "registry: problem registry/terragrunt.hcl:2 y: "
        "at bad/main.tf:2 of the module, var.nope is not declared.",
    ]


def test_a_long_chain_ends_and_expands_each_unit_once(monkeypatch):
    expanded, expand_root = [], unit.expand_root
    monkeypatch.setattr(unit, "expand_root", lambda *a: expanded.append(a) or expand_root(*a))
    files = {"u00/terragrunt.hcl": source("../mod") + 'inputs = { a = "first" }\n'}
    for number in range(1, MAX_CHAIN + 2):
        files[f"u{number:02}/terragrunt.hcl"] = (
            source("../mod")
            + f'dependency "d" {{ config_path = "../u{number - 1:02}" }}\n'
            + "inputs = { a = dependency.d.outputs.a }\n"
        )
    # The units come in order of their paths, so this one asks before any other is expanded.
    files["a/terragrunt.hcl"] = files[f"u{MAX_CHAIN:02}/terragrunt.hcl"]
    inputs = [line.partition(" = ")[2] for line in summary(expand(write_tree(".", MODULE | files)))]
    assert inputs == ['"first"'] * (MAX_CHAIN + 2) + ['"(unknown)"']
    assert len(expanded) == len(files)


def test_a_commit_gives_the_paths_read_and_the_inputs_of_a_module_not_at_hand():
    files = {
        "root.hcl": 'locals { token = "PLANTED-1a2b3c" }\n'
        'inputs = { org = yamldecode(file("org.yaml")).name, copy = local.token }\n',
        "org.yaml": "name: acme\n",
        "live/net/terragrunt.hcl": source("../../mod") + 'inputs = { a = "net" }\n',
        "live/app/terragrunt.hcl": source(GIT)
        + 'include { path = find_in_parent_folders("root.hcl") }\n'
        + 'dependency "net" { config_path = "../net" }\n'
        + 'inputs = { net = dependency.net.outputs.a, more = fileexists("absent.txt") }\n',
        "live/other/terragrunt.hcl": "",
    }
    tree = open_checkout(checkout("repo", MODULE | files), 60).as_committed().tree
    units = Units(Package(tree, opentofu=False), lambda directory: ExpansionOptions())
    results = units.expand("live/app", (), None)
    named = dict(results.named)
    assert isinstance(named.pop("copy"), Marked)
    assert {n: as_data(v) for n, v in named.items()} == {"org": "acme", "net": "net", "more": False}
    absent = {"live/root.hcl", "live/app/absent.txt"}
    assert {*files, *absent, "mod"} - results.paths_read == {"live/other/terragrunt.hcl"}


@pytest.mark.parametrize(
    ("written", "file"),
    [('""', "u/own.tf"), ("local.none", "mod/main.tf"), ('"../other//.?ref=v1"', "other/main.tf")],
)
def test_a_source_that_is_empty_null_or_local_with_a_query(written, file):
    own = f"""include {{ path = "../root.hcl" }}
        locals {{ none = null }}
        terraform {{ source = {written} }}"""
    files = {"root.hcl": source("../mod"), "u/terragrunt.hcl": own}
    files |= {"other/main.tf": MODULE["mod/main.tf"], file: MODULE["mod/main.tf"]}
    repo = checkout("repo", MODULE | files)
    root = expand(repo / "u")["u"]
    assert [each["file"] for each in root["instances"]] == [file]
    assert root["undecided"] == root["problems"] == []
    [facts] = scan(repo)["details"]["terragrunt_units"]
    called = facts["module_call"]["address"] if "module_call" in facts else "u"
    assert called == Path(file).parent.name
