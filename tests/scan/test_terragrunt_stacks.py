"""Facts of Terragrunt's stack files, generated backends and file functions."""

import pytest

from tests.harness import checkout, scan, write_tree

GIT = "git::https://git.quarry.example/catalog.git"
ROOT = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'


def generate(backend, *settings, if_exists="overwrite"):
    lines = "\n".join(settings)
    contents = f'<<-EOT\nterraform {{\nbackend "{backend}" {{\n{lines}\n}}\n}}\nEOT'
    return (
        f'generate "state" {{\npath = "state.tf"\nif_exists = "{if_exists}"\n'
        f"contents = {contents}\n}}\n"
    )


def block(type, name, source, *settings):
    lines = [f'source = "{source}"', f'path = "{name}"', *settings]
    return "\n".join([f'{type} "{name}" {{', *lines, "}\n"])


FILES = {
    "CODEOWNERS": "* @acme/all\n/remote/ @acme/remote\n",
    ".gitignore": "private.yaml\n",
    "root.hcl": generate("local", 'path = "/srv/states/${path_relative_to_include()}/one.tfstate"'),
    "names.yaml": "bucket: quarry\n",
    "mods/kiln/main.tf": 'resource "terraform_data" "oven" {}\n',
    "live/kiln/terragrunt.hcl": ROOT + 'terraform {\n  source = "../../mods//kiln"\n}\n',
    "live/read/terragrunt.hcl": generate(
        "s3",
        'bucket = "${yamldecode(file(find_in_parent_folders("names.yaml"))).bucket}"',
        'key = "${try(file("private.yaml"), "k")}"',
        'region = "${get_env("REGION")}"',
        "use_lockfile = true",
    ),
    "live/machine/terragrunt.hcl": generate("local", 'path = "${get_terragrunt_dir()}/state"'),
    "live/opaque/terragrunt.hcl": generate("s3", 'bucket = "b"', '${run_cmd("./settings")}'),
    "live/completed/terragrunt.hcl": generate("s3", 'bucket = "b"', 'key = "overridden"')
    + 'remote_state {\n  backend = "s3"\n  config = { key = "k" }\n}\n',
    "live/yields/terragrunt.hcl": generate("local", if_exists="skip"),
    "live/yields/state.tf": "",
    "live/pinned/terragrunt.hcl": 'terraform {\nsource = "tfr:///a/b/aws"\nversion = "~> 1.2"\n}\n',
    "remote/terragrunt.stack.hcl": block("unit", "kiln", f"{GIT}//units/kiln?ref=main")
    + block("stack", "yard", f"{GIT}//stacks/yard?ref=v2.0.0"),
    "local/terragrunt.stack.hcl": block("unit", "kiln", "../catalog/kiln", 'values = { v = "3" }'),
    "catalog/kiln/terragrunt.hcl": ROOT
    + f'terraform {{\n  source = "{GIT}//kiln?ref=v${{values.v}}.0.0"\n}}\n',
    "broken/terragrunt.stack.hcl": 'unit "a" {\n',
}
STATES = {
    "live/kiln": ("local", {"path": "/srv/states/live/kiln/one.tfstate"}, "on"),
    "live/read": ("s3", {"bucket": "quarry", "key": "k"}, "on"),
    "live/machine": ("local", {"unresolved": "path"}, "on"),
    "live/opaque": ("", {}, "unknown"),
    "live/completed": ("s3", {"bucket": "b", "key": "k"}, "off"),
    "live/yields": ("", {}, "unknown"),
    "local/.terragrunt-stack/kiln": (
        "local",
        {"path": "/srv/states/local/.terragrunt-stack/kiln/one.tfstate"},
        "on",
    ),
}
CATALOG = "git.quarry.example/catalog"
CALLS = {
    "live/kiln": ("mods/kiln", "", "live/kiln/terragrunt.hcl"),
    "live/pinned": ("registry.terraform.io/a/b/aws", "~> 1.2", "live/pinned/terragrunt.hcl"),
    "local/.terragrunt-stack/kiln": (f"{CATALOG}//kiln", "v3.0.0", "catalog/kiln/terragrunt.hcl"),
    "remote/.terragrunt-stack/kiln": (
        f"{CATALOG}//units/kiln",
        "main",
        "remote/terragrunt.stack.hcl",
    ),
    "remote/.terragrunt-stack/yard": (
        f"{CATALOG}//stacks/yard",
        "v2.0.0",
        "remote/terragrunt.stack.hcl",
    ),
}


def units_of(facts):
    return {unit["path"]: unit for unit in facts["details"]["terragrunt_units"]}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return checkout(tmp_path_factory.mktemp("live"), FILES)


@pytest.fixture(scope="module")
def units(repo):
    facts = scan(repo)
    assert not facts["details"].get("dirty")
    return units_of(facts)


@pytest.mark.parametrize("path", STATES)
def test_a_generated_backend(units, path):
    unit, state = units[path], units[path]["state"]
    assert (unit.get("backend", ""), state.get("settings", {}), state["locking"]) == STATES[path]


def test_a_stack_gives_units_and_their_template_is_none(units):
    calls = {path: unit["module_call"] for path, unit in units.items() if "module_call" in unit}
    assert {path: (c["address"], c["version"], c["file"]) for path, c in calls.items()} == CALLS
    assert units["remote/.terragrunt-stack/kiln"]["owners"] == ["acme/remote"]
    assert units["live/kiln"]["backend_location"] == "root.hcl:1"
    broken = [path for path, unit in units.items() if "diagnostics" in unit]
    assert broken == ["broken/.terragrunt-stack"]


def test_a_url_gives_the_same_units(repo, units):
    assert units_of(scan(repo.as_uri())) == units


def test_a_repo_with_only_a_stack_file_has_units():
    stack = {"terragrunt.stack.hcl": FILES["remote/terragrunt.stack.hcl"]}
    calls = [unit["module_call"] for unit in units_of(scan(write_tree("r", stack))).values()]
    assert [(c["source_kind"], c["version"]) for c in calls] == [("git", "main"), ("git", "v2.0.0")]


def test_a_file_that_a_function_looks_for_counts_for_dirty(tmp_path):
    repo = checkout(tmp_path, FILES | {"live/names.yaml": "bucket: nearer\n"})
    (repo / "live/names.yaml").unlink()
    assert scan(repo)["details"]["dirty"]


def test_a_file_that_git_ignores_is_not_read(tmp_path):
    repo = write_tree(checkout(tmp_path, FILES), {"live/read/private.yaml": "PLANTED"})
    assert units_of(scan(repo))["live/read"]["state"]["settings"] == {"bucket": "quarry"}
