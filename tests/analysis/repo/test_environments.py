"""What a root's environments mean for its state: findings, reports and pairing."""

import json

import pytest

from scanner.analysis.changes.root_pairs import pair_roots
from scanner.analysis.changes.state_changes import state_change, state_changes_by_environment
from scanner.analysis.findings.engine import all_findings
from scanner.analysis.repo.environments import locking
from scanner.analysis.repo.view import RepoView
from scanner.analysis.review.review import Review
from scanner.config.model import DEFAULT_WEIGHTS, Config
from scanner.repos.checkout import open_checkout
from scanner.scan.pool import ModuleReader
from scanner.scan.repo import scan_repo
from scanner.scan.settings import Settings
from tests.harness import tffacts, write_tree
from tests.schema import assert_valid


def backend(type, *lines):
    opening = "cloud" if type == "cloud" else f'backend "{type}"'
    return "\n".join(["terraform {", opening + " {", *lines, "}", "}", ""])


def entry(*lines, roots="**", names='["dev", "prod"]'):
    lines = ["[[environments]]", f"roots = '{roots}'", f"names = {names}", *lines]
    return {"tffacts.toml": "\n".join(lines)}


def conventional(root, **backends):
    files = {f"{root}/{name}.tfvars": "" for name in backends}
    return files | {f"{root}/{name}.tfbackend": text for name, text in backends.items() if text}


PARTIAL = {"a/main.tf": backend("s3", 'bucket = "acme"')}
WHOLE = {"a/main.tf": backend("s3", 'bucket = "acme"', 'key = "k"')}
COPY = {"b/main.tf": WHOLE["a/main.tf"]}
TAGGED = {"a/main.tf": backend("cloud", 'organization = "o"', 'workspaces { tags = ["t"] }')}
BY_KEY = "backend.key = '{env}'"
BY_FILE = "backend_files = ['{env}.hcl']"
BY_WORKSPACE = "workspace = '{env}'"
LOCKED = 'use_lockfile = true\nkey = "k"'

SHARING = {
    "one key": (PARTIAL | entry("backend.key = 'k'"), {"a": "s3://acme/k"}),
    "a key each": (WHOLE | entry(BY_KEY), {}),
    "a workspace each": (WHOLE | entry(BY_WORKSPACE), {}),
    "one workspace": (WHOLE | entry("workspace = 'w'"), {"a": "s3://acme/k in the workspace w"}),
    "nothing that differs": (WHOLE | entry(), {"a": "s3://acme/k"}),
    "still partial": (PARTIAL | entry(), {}),
    "backend files that CI writes": (WHOLE | entry(BY_FILE), {}),
    "a backend file that changes nothing": (
        WHOLE | entry(BY_FILE) | {"dev.hcl": ""},
        {"a": "s3://acme/k"},
    ),
    "a workspace apart from a plain root": (WHOLE | COPY | entry(BY_WORKSPACE, roots="a"), {}),
    "completed to a plain root's": (
        PARTIAL | COPY | entry(BY_KEY, roots="a", names='["k"]'),
        dict.fromkeys("ab", "s3://acme/k"),
    ),
    "convention": (PARTIAL | conventional("a", dev=LOCKED, prod=LOCKED), {}),
    "variable files alone": (WHOLE | conventional("a", dev="", prod=""), {}),
    "a copied block": (
        WHOLE | COPY | conventional("a", dev="") | conventional("b", dev=LOCKED),
        dict.fromkeys("ab", "s3://acme/k"),
    ),
    "a copied block, overridden": (WHOLE | COPY | conventional("a", dev='key = "dev"'), {}),
    "a block that names its workspace": (
        {"a/main.tf": backend("cloud", 'organization = "o"', 'workspaces { name = "w" }')}
        | entry(),
        {},
    ),
    "a prefix": (
        {"a/main.tf": backend("remote", 'organization = "o"', 'workspaces { prefix = "p" }')}
        | entry(),
        {},
    ),
    "tags": (TAGGED | entry(), {}),
    "tags, a workspace each": (TAGGED | entry(BY_WORKSPACE), {}),
    "tags, one workspace": (
        TAGGED | entry("workspace = 'w'"),
        {"a": "remote://app.terraform.io/o/w"},
    ),
}

LOCKING = {
    "locked by config": (WHOLE | entry("backend.dynamodb_table = 'x'"), "on", []),
    "completed": (PARTIAL | entry(BY_KEY), "off", ["s3://acme/dev", "s3://acme/prod"]),
    "workspaces": (WHOLE | entry(BY_WORKSPACE), "off", ["s3://acme/k"]),
    "still partial": (PARTIAL | entry(), "unknown", []),
    "variable files alone": (WHOLE | conventional("a", dev=""), "off", ["s3://acme/k"]),
    "one is off": (PARTIAL | conventional("a", x=LOCKED, y='key = "y"'), "off", ["s3://acme/y"]),
    "one is unknown": (WHOLE | conventional("a", dev=LOCKED, prod=""), "unknown", []),
}

SAME = {"dev": None, "prod": None}
CHANGES = {
    "one key": (
        PARTIAL | conventional("a", dev='key = "d"', prod='key = "p"', old=""),
        PARTIAL | conventional("a", dev='key = "d"', prod='key = "q"', new=""),
        {"dev": None, "prod": ("s3://acme/p", "s3://acme/q")},
    ),
    "a key that is overridden": (WHOLE | entry(BY_KEY), PARTIAL | entry(BY_KEY), SAME),
    "a workspace": (
        PARTIAL | entry("workspace = 'dev'"),
        PARTIAL | entry(BY_WORKSPACE),
        {"dev": None, "prod": ("the workspace dev", "the workspace prod")},
    ),
    "a workspace newly named": (WHOLE | entry(), WHOLE | entry(BY_WORKSPACE), SAME),
    "a key newly given": (WHOLE, WHOLE | entry("backend.key = 'x'", names="[]"), {None: None}),
    "the block, under a new entry": (
        WHOLE,
        {"a/main.tf": WHOLE["a/main.tf"].replace('"k"', '"x"')} | entry(names="[]"),
        {None: ("s3://acme/k", "s3://acme/x")},
    ),
}


@pytest.fixture
def view(tmp_path_factory):
    def scanned(files):
        top = write_tree(tmp_path_factory.mktemp("repo"), files)
        with ModuleReader(Settings(Config()), 1) as reader:
            return RepoView(scan_repo("o/r", open_checkout(top, 60), reader), DEFAULT_WEIGHTS)

    return scanned


def findings(repo, rule):
    return [each for each in all_findings([repo], Config().findings) if each.rule == rule]


@pytest.mark.parametrize(("files", "expected"), SHARING.values(), ids=SHARING)
def test_a_state_is_shared_only_where_that_is_known(view, files, expected):
    found = findings(view(files), "state-shared")
    assert [(each.module, each.subject) for each in found] == list(expected.items())


@pytest.mark.parametrize(("files", "expected", "unlocked"), LOCKING.values(), ids=LOCKING)
def test_locking_follows_the_completed_backend(view, files, expected, unlocked):
    repo = view(files)
    assert locking(repo.roots[0]) == expected
    assert [each.subject for each in findings(repo, "state-unlocked")] == unlocked


@pytest.mark.parametrize(("dev", "ending"), [(LOCKED, "state in prod."), ('key = "d"', "state.")])
def test_an_unlocked_environment_is_named_unless_all_are_unlocked(view, dev, ending):
    found = findings(view(PARTIAL | conventional("a", dev=dev, prod='key = "p"')), "state-unlocked")
    assert {each.message for each in found} == {f"The s3 backend does not lock its {ending}"}


@pytest.mark.parametrize(("before", "after", "expected"), CHANGES.values(), ids=CHANGES)
def test_a_state_changes_only_where_that_is_proved(view, before, after, expected):
    old, new = view(before), view(after)
    sides = old, old.roots[0], new, new.roots[0]
    assert state_changes_by_environment(*sides) == expected
    assert bool(state_change(*sides)) == all(expected.values())


def test_a_root_that_moves_is_known_by_any_completed_state(view):
    old = view(PARTIAL | entry(BY_KEY))
    new = view({"b/main.tf": PARTIAL["a/main.tf"]} | entry(BY_KEY, names='["prod", "qa"]'))
    assert [(was.path, now.path) for was, now in pair_roots(old, new)] == [("a", "b")]


def test_renaming_a_broken_roots_environment_shares_no_state(view):
    review, broken = Review(Config()), WHOLE | {"a/broken.tf": "resource {"}
    review.add(view(broken), view(broken | entry(names='["prod"]')))
    assert review.result().findings.new == []


def test_reports_show_environments():
    reader = """data "terraform_remote_state" "a" {
        backend = "s3"
        config  = { bucket = "acme", key = "k" }
    }"""
    settings = entry("backend = { key = 'k', use_lockfile = true }", "workspace = 'w'", roots="a")
    tffacts("scan", write_tree("infra", PARTIAL | settings | {"b/main.tf": reader}))
    text = " ".join(tffacts("explain", "--module", "a").stdout.split())
    assert "Environments: 2, from config - dev State s3://acme/k, workspace w, locking on" in text
    assert "2 environments write the state s3://acme/k in the workspace w" in text
    assert "local/infra:a (dev) and local/infra:a (prod)" in text
    explanation = json.loads(tffacts("explain", "--format", "json").stdout)
    assert_valid(explanation, "explain")
    [root] = explanation["repos"][0]["roots"]
    assert [each["name"] for each in root["environments"]] == ["dev", "prod"]
    [use] = json.loads(tffacts("who-uses", "infra:a", "--format", "json").stdout)["uses"]
    assert (use["module"], use["written_by"]) == ("b", ["local/infra:a"])
