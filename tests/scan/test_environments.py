"""What facts say of environments, and of owners that a variable names."""

import json
from pathlib import Path

import pytest

from scanner.config.model import Config, parse_config
from scanner.repos.checkout import open_checkout
from scanner.repos.commit import open_commit
from scanner.scan.pool import ModuleReader
from scanner.scan.repo import scan_repo
from scanner.scan.settings import Settings
from scanner.scan.sides import scan_sides
from tests.harness import checkout, git, scan, tffacts, write_tree
from tests.schema import assert_valid

PARTIAL = 'terraform {\n  backend "s3" {\n    bucket = "acme-state"\n  }\n}\n'
OWN_CONFIG = """
[[environments]]
roots = "live/{root}"
names = ["prod"]
workspace = "{root}"
vars = { size = "hunter2" }
backend = { key = "{env}/{root}", secret_key = "hunter2" }
backend_files = [".ci/backend.conf"]
"""
FILES = {
    ".gitignore": "mine.*\n",
    "tffacts.toml": OWN_CONFIG,
    ".ci/backend.conf": "use_lockfile = true\n",
    "live/db/main.tf": PARTIAL,
    "live/unit/terragrunt.hcl": "",
    "app/main.tf": PARTIAL,
    "app/env/dev.tfvars": 'size = "hunter2"\n',
    "app/env/qa.tfvars": "",
    "app/env/dev.tfbackend": 'key = "dev"\naccess_key = "hunter2"\n',
    "child/main.tf": "",
    "child/dev.tfvars": "",
}


def facts_of(top, config=""):
    with ModuleReader(Settings(parse_config(config.encode(), "c", True)), 1) as reader:
        return scan_repo("acme/infra", open_checkout(top, 60), reader)


def test_a_work_tree_and_its_commit_record_the_same_and_no_value(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    top = checkout(tmp_path / "infra", FILES)
    git(top, "config", "uploadpack.allowFilter", "true")
    write_tree(top, {"app/mine.tfvars": ""})
    facts = scan(top)
    assert_valid(facts, "facts")
    fetched = scan(top.as_uri())
    assert fetched["details"].pop("origin") == top.as_uri()
    assert fetched == facts
    assert "hunter2" not in json.dumps(facts)
    found = {each["path"]: each.get("details", {}).get("environments") for each in facts["modules"]}
    dev = {"settings": {"bucket": "acme-state", "key": "dev"}, "locking": "off"}
    prod = {"settings": {"bucket": "acme-state", "key": "prod/db"}, "locking": "on"}
    dev_files = ["app/env/dev.tfvars", "app/env/dev.tfbackend"]
    configured = {"name": "prod", "found_by": "config"}
    assert found == {
        "app": [
            {"name": "dev", "found_by": "convention", "files": dev_files, "state": dev},
            {"name": "qa", "found_by": "convention", "files": ["app/env/qa.tfvars"]},
        ],
        "child": None,
        "live/db": [configured | {"workspace": "db", "files": [".ci/backend.conf"], "state": prod}],
    }
    [unit] = facts["details"]["terragrunt_units"]
    assert unit["environments"] == [configured | {"workspace": "unit"}]


def test_each_file_that_shapes_an_environment_makes_facts_dirty(tmp_path):
    files = {name: text for name, text in FILES.items() if "terragrunt" not in name}
    top = checkout(tmp_path / "infra", files)
    for name in ("tffacts.toml", ".ci/backend.conf", "app/env/dev.tfbackend", "app/env/qa.tfvars"):
        (top / name).unlink()
        assert facts_of(top).details.dirty, name
        write_tree(top, {name: FILES[name] + "\n"})
        assert facts_of(top).details.dirty, name
        write_tree(top, {name: FILES[name]})
    assert not facts_of(top).details.dirty
    assert facts_of(write_tree(top, {"app/new.tfvars": ""})).details.dirty


def test_the_new_keys_count_in_the_cache_key():
    configs = [
        "",
        "owners.variable = 'team'",
        "environments = [{ roots = 'a' }]",
        "environments = [{ roots = 'a', backend.key = 'k' }]",
        *(f"owners.variable = 't'\nenvironments = [{{ roots = 'a', vars.t = {n} }}]" for n in "12"),
    ]
    keys = {Settings(parse_config(each.encode(), "c", True)).scanner for each in configs}
    assert len(keys) == len(configs)


def test_a_root_is_shared_between_sides_only_if_its_inputs_are_the_same(tmp_path):
    top = checkout(tmp_path / "infra", FILES)
    write_tree(top, {"app/env/dev.tfbackend": 'key = "other"'})
    with ModuleReader(Settings(Config()), 1) as reader:
        old, new = scan_sides("a/b", open_commit(top, "HEAD", 60), open_checkout(top, 60), reader)
    keys = [side.modules[0].details.environments[0].state.settings["key"] for side in (old, new)]
    assert keys == ["dev", "other"]
    assert old.modules[2] is new.modules[2]


def test_broken_files_are_warnings_and_prove_nothing():
    complete = PARTIAL.replace("  }", '    key = "k"\n  }')
    files = {"main.tf": complete, "a.tfvars": "", "a.tfbackend": 'secret_key = "hunter2\n'}
    write_tree("infra", files | {"tffacts.toml": "[[environments]]\nroots = 1"})
    done = tffacts("scan", "infra", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "tffacts.toml: environments[0].roots must be" in done.stderr
    assert "Backend file not read: a.tfbackend:1" in done.stderr
    assert "scanner.scan.environments" in done.stderr and "scanner.lang" not in done.stderr
    assert "hunter2" not in done.stderr + Path("facts/local__infra.json").read_text()
    [repo] = json.loads(tffacts("explain", "--format", "json").stdout)["repos"]
    assert [each["file"] for each in repo["diagnostics"]] == ["tffacts.toml", "a.tfbackend"]
    assert repo["roots"][0]["locking"] == "unknown"


def team(arguments):
    return {"main.tf": f'{PARTIAL}variable "team" {{\n  {arguments}\n}}\n'}


OWNERS = {
    "default": (team('default = " @acme/data "'), ["acme/data"]),
    "list": (team('default = ["b", "a", 1]'), ["a", "b"]),
    "files": (
        team('default = "a"') | {"terraform.tfvars": 'team = "b"', "z.auto.tfvars": 'team = "c"'},
        ["c"],
    ),
    "environments": (
        team('default = "a"') | {"x.tfvars": 'team = "b"', "y.tfvars": ""},
        ["a", "b"],
    ),
    "no value": (team(""), ["fallback"]),
    "empty": (team('default = ""'), ["fallback"]),
    "placeholder": (team('default = "{{ .Team }}"'), ["fallback"]),
    "sensitive": (team('default = "a"\nsensitive = true'), ["fallback"]),
    "broken file": (team('default = "a"') | {"terraform.tfvars": "team ="}, ["fallback"]),
    "child": ({"main.tf": 'variable "team" { default = "a" }'}, ["fallback"]),
}


@pytest.mark.parametrize(("files", "expected"), OWNERS.values(), ids=OWNERS)
def test_the_variable_names_the_owner_before_codeowners(tmp_path, files, expected):
    files = {f"app/{name}": text for name, text in files.items()}
    top = write_tree(tmp_path / "infra", files | {"CODEOWNERS": "* @all\n/app/ @fallback\n"})
    facts = facts_of(top, "owners.variable = 'team'")
    assert (facts.owners, facts.modules[0].details.owners) == (["all"], expected)


def test_a_variable_that_is_named_like_a_secret_is_no_owner(tmp_path):
    main = PARTIAL + 'variable "db_password" { default = "hunter2" }'
    facts = facts_of(write_tree(tmp_path, {"main.tf": main}), "owners.variable = 'db_password'")
    assert facts.modules[0].details.owners == []


def test_a_misdirected_pattern_and_a_huge_codeowners_are_warnings(tmp_path):
    entry = '[[environments]]\nroots = "live/*"\nnames = ["prod"]\nvar_files = ["{env}.tfvars"]'
    files = {"live/db/main.tf": PARTIAL, "live/db/prod.tfvars": "", "CODEOWNERS": "#" * (3 << 20)}
    found = facts_of(write_tree(tmp_path / "infra", files), entry).details.diagnostics
    assert [(each.summary, each.file) for each in found] == [
        ("Variable file not used", "live/db/prod.tfvars"),
        ("CODEOWNERS not read", "CODEOWNERS"),
    ]
