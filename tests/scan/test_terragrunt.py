"""Terragrunt units and computed sources, through the command line."""

import json
import os
import subprocess

import pytest

from tests.harness import checkout, program, scan, tffacts, write_tree

ROOT = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'
GIT = "git::https://git.acme.example/mods.git"


def source(expression):
    return f"terraform {{\n  source = {expression}\n}}\n"


def common(*settings):
    path = 'path = "${get_repo_root()}/common/db.hcl"'
    return "\n".join(['include "db" {', path, *settings, "}\n"])


SOUND = {
    "root.hcl": """
locals {
  env = read_terragrunt_config(find_in_parent_folders("env.hcl", "none.hcl"), { locals = {} })
}
remote_state {
  backend = "s3"
  config = {
    bucket = "acme-${try(local.env.locals.name, "shared")}"
    key    = "${path_relative_to_include()}/tf.tfstate"
    region = get_env("REGION", "eu-west-1")
  }
}
""",
    "live/env.hcl": "locals {\n  name = basename(get_terragrunt_dir())\n}\n",
    "common/db.hcl": f'locals {{\n  url = "{GIT}//db"\n}}\n' + source('"${local.url}?ref=v1.0.0"'),
    "live/inherits/terragrunt.hcl": ROOT + common(),
    "live/exposed/terragrunt.hcl": ROOT
    + common("expose = true")
    + source('"${include.db.locals.url}?ref=v2.0.0"'),
    "live/unmerged/terragrunt.hcl": ROOT + common('merge_strategy = "no_merge"'),
    "live/own/terragrunt.hcl": ROOT.replace("}", 'merge_strategy = "deep"\n}')
    + 'remote_state {\n  backend = "s3"\n  config = { key = "own" }\n}\n',
    "live/local/terragrunt.hcl": ROOT + source('"${get_path_to_repo_root()}/modules//vpc"'),
    "other/registry/terragrunt.hcl": ROOT + source('"tfr:///acme/vpc/aws//sub?version=5.1.0"'),
    "old/terragrunt.hcl": source('"${path_relative_from_include()}/../modules//vpc"'),
    "old/a/terragrunt.hcl": "include {\n  path = find_in_parent_folders()\n}\n",
}
ODD = {
    "CODEOWNERS": "* @acme/all\n/live/ @acme/live\n",
    "odd/absolute/terragrunt.hcl": source('"${get_terragrunt_dir()}/../../modules//vpc"'),
    "odd/machine/terragrunt.hcl": source('"./${basename(get_repo_root())}"'),
    "odd/bare/terragrunt.hcl": source('"acme/vpc/aws"'),
    "odd/env/terragrunt.hcl": source(f'"{GIT}?ref=${{get_env("REF", "v1.0.0")}}"')
    + 'remote_state {\n  backend = "s3"\n  config = { bucket = get_env("B"), key = "k" }\n}\n',
    "odd/loop/terragrunt.hcl": 'locals {\n  a = read_terragrunt_config(".").locals.a\n}\n'
    + source("local.a"),
    "odd/broken/terragrunt.hcl": common() + 'terraform {\n  source = "x\n}\n',
    "odd/outside/terragrunt.hcl": 'include {\n  path = "../../../root.hcl"\n}\n',
    "odd/json/terragrunt.hcl.json": json.dumps(
        {
            "include": {"root": {"path": '${find_in_parent_folders("root.hcl")}'}},
            "terraform": {"source": "tfr://tf.acme.example/acme/vpc/aws"},
        }
    ),
    "live/local/.terragrunt-cache/x/terragrunt.hcl": ROOT,
    "examples/terragrunt.hcl": ROOT,
}
CALLS = {
    "live/exposed": ("git", "git.acme.example/mods//db", "v2.0.0"),
    "live/inherits": ("git", "git.acme.example/mods//db", "v1.0.0"),
    "live/local": ("local", "modules/vpc", ""),
    "live/own": None,
    "live/unmerged": None,
    "odd/absolute": ("local", "modules/vpc", ""),
    "odd/bare": ("local", "odd/bare/acme/vpc/aws", ""),
    "odd/broken": None,
    "odd/env": ("unknown", GIT + '?ref=${get_env("REF", "v1.0.0")}', ""),
    "odd/json": ("private_registry", "tf.acme.example/acme/vpc/aws", ""),
    "odd/loop": ("unknown", "local.a", ""),
    "odd/machine": ("unknown", "./${basename(get_repo_root())}", ""),
    "odd/outside": None,
    "old/a": ("local", "modules/vpc", ""),
    "other/registry": ("registry", "registry.terraform.io/acme/vpc/aws//sub", "5.1.0"),
}


def brief(call):
    return call and (call["source_kind"], call["address"], call["version"])


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return checkout(tmp_path_factory.mktemp("live"), SOUND | ODD)


@pytest.fixture(scope="module")
def units(repo):
    return {unit["path"]: unit for unit in scan(repo)["details"]["terragrunt_units"]}


def test_each_unit_has_its_call(units):
    assert {path: brief(unit.get("module_call")) for path, unit in units.items()} == CALLS
    call = units["live/inherits"]["module_call"]
    assert (call["name"], call["file"], call["line"]) == ("inherits", "common/db.hcl", 4)
    assert units["live/inherits"]["owners"] == ["acme/live"]


def test_an_unknown_setting_leaves_the_others(units):
    assert units["odd/env"]["state"] == {"settings": {"key": "k"}, "locking": "unknown"}
    settings = {"bucket": "acme-shared", "key": "odd/json/tf.tfstate"}
    assert units["odd/json"]["state"] == {"settings": settings, "locking": "off"}


def test_only_broken_units_have_diagnostics(units):
    found = {path: d["severity"] for path, u in units.items() for d in u.get("diagnostics", [])}
    assert found == {"odd/broken": "error", "odd/outside": "warning"}


def test_a_url_gives_the_same_units(repo, units):
    details = scan(repo.as_uri())["details"]
    assert details["terragrunt_units"] == list(units.values())
    assert details["skipped_dirs"] == ["examples"]


def test_a_new_shared_file_makes_the_facts_dirty(tmp_path):
    repo = write_tree(checkout(tmp_path, SOUND), {"other/env.hcl": ""})
    assert scan(repo)["details"]["dirty"]


def test_units_are_counted(repo, tmp_path):
    done = tffacts("scan", repo, "--out", tmp_path)
    assert f": {len(CALLS)} Terragrunt units, errors in 1 file" in done.stdout + done.stderr


def test_literal_sources_load_no_parser_and_no_evaluator():
    write_tree("r", {"main.tf": 'module "m" { source = "git@host:a.git?ref=v1" }\n'})
    imports = tffacts("scan", "r", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "scanner.scan.calls" in imports
    assert "scanner.lang" not in imports and "scanner.hcl.parser" not in imports


@pytest.mark.parametrize("path", ["live/exposed", "live/own", "live/unmerged", "other/registry"])
def test_terragrunt_agrees(repo, units, path):
    rendered = subprocess.run(
        [program("terragrunt"), "render", "--json", "--non-interactive"],
        cwd=repo / path,
        env={**os.environ, "CHECKPOINT_DISABLE": "1", "AWS_EC2_METADATA_DISABLED": "true"},
        capture_output=True,
        check=True,
    )
    theirs, unit = json.loads(rendered.stdout), units[path]
    config = theirs["remote_state"]["config"]
    assert unit["state"]["settings"] == {k: config[k] for k in ("bucket", "key") if k in config}
    their_version = ((theirs.get("terraform") or {}).get("source") or "").partition("=")[2]
    assert unit.get("module_call", {}).get("version", "") == their_version


def test_sources_are_computed_from_locals(tmp_path):
    files = {
        "main.tf": """
locals {
  password = "PLANTED"
  release  = "0.1.0"
  tier     = true ? 1 : "x"
}
variable "release" { default = "9.9.9" }
module "a" {
  source = "git::https://ci:${local.password}@git.acme.example/a.git?ref=v${local.release}"
}
module "b" {
  source  = "acme/b/aws"
  version = local.release == "" ? null : local.release
}
module "c" { source = "hg::${local.password}" }
module "d" { source = "./${var.release}" }
module "e" { source = "./old" }
module "f" { source = local.tier == "1" ? "./converted" : "./number" }
""",
        "override.tf.json": json.dumps(
            {"locals": {"release": "1.2.0"}, "module": {"e": {"source": './${lower("NEW")}'}}}
        ),
    }
    facts = scan(write_tree(tmp_path, files))
    calls = facts["modules"][0]["module_calls"]
    assert list(map(brief, calls)) == [
        ("git", "git.acme.example/a", "v1.2.0"),
        ("registry", "registry.terraform.io/acme/b/aws", "1.2.0"),
        ("unknown", "hg::${local.password}", ""),
        ("unknown", "./${var.release}", ""),
        ("local", "new", ""),
        ("local", "converted", ""),
    ]
    assert calls[0]["source"].endswith("?ref=v${local.release}")
    assert "PLANTED" not in json.dumps(facts)
