"""`diff OLD NEW`: pairing repos, new and fixed findings, and the report."""

import json
import re
from pathlib import Path

import pytest

from scanner.analysis.changes.stateful_types import STATEFUL_TYPES
from tests.harness import PROJECT, tffacts, write_tree
from tests.schema import assert_valid

DATABASE = 'resource "aws_db_instance" "{}" {{}}\n'
UNPINNED = 'module "vpc" {\n  source = "acme/vpc/aws"\n}\n'
BROKEN = 'resource "a_b" "c" {\n'


def root(key, rest=""):
    backend = f'backend "s3" {{\nbucket = "states"\nkey = "{key}"\nuse_lockfile = true\n}}'
    return f'terraform {{\nrequired_version = ">= 1.5"\n{backend}\n}}\n{rest}'


def call(name, source):
    return f'module "{name}" {{\n  source = "{source}"\n}}\n'


def scan_sides(old, new):
    for side, repos in (("old", old), ("new", new)):
        trees = [write_tree(f"src-{side}/{name}", files) for name, files in repos.items()]
        tffacts("scan", *trees, "--out", side)


def diff(*args, **options):
    document = json.loads(tffacts("diff", *args, "--format", "json", **options).stdout)
    assert_valid(document, "diff")
    return document


def test_only_findings_that_came_or_went_are_listed():
    sides = {
        "came": ({"main.tf": root("a")}, {"main.tf": root("a", UNPINNED)}),
        "went": ({"main.tf": root("b", UNPINNED)}, {"main.tf": root("b")}),
        "moved": ({"x/main.tf": root("c", UNPINNED)}, {"y/main.tf": root("c", UNPINNED)}),
        "child": ({"x/a.tf": UNPINNED, "x/b.tf": BROKEN}, {"y/a.tf": UNPINNED, "y/b.tf": BROKEN}),
        "broke": ({"main.tf": root("d", UNPINNED)}, {"main.tf": "{"}),
        "mended": ({"main.tf": "{"}, {"main.tf": root("e", UNPINNED)}),
        "sharer": ({"main.tf": root("d")}, {"main.tf": root("d")}),
        "joins": ({"main.tf": root("f")}, {"main.tf": root("a")}),
    }
    old, new = ({name: pair[side] for name, pair in sides.items()} for side in (0, 1))
    old["left"] = {"main.tf": root("b", DATABASE.format("a"))}
    new["zoo"] = {"main.tf": root("z", UNPINNED)}
    scan_sides(old, new)
    found = diff("old", "new")
    listed = {
        kind: {(each["repo"].removeprefix("local/"), each["rule"]) for each in findings}
        for kind, findings in found["findings"].items()
    }
    assert listed == {
        "new": {
            ("came", "module-unpinned"),
            ("came", "state-shared"),
            ("joins", "state-shared"),
            ("broke", "parse-error"),
        },
        "fixed": {("went", "module-unpinned"), ("mended", "parse-error")},
    }
    assert (found["repos"]["only_old"], found["repos"]["only_new"]) == (
        ["local/left"],
        ["local/zoo"],
    )
    assert not {"local/left", "local/zoo", "local/moved"} & {c["repo"] for c in found["changes"]}
    assert "old side, and so not compared: local/left." in tffacts("diff", "old", "new").stdout


def test_single_repos_pair_whatever_their_names_and_new_findings_fail_the_gate():
    scan_sides({"a": {"main.tf": root("k")}}, {"b": {"main.tf": root("k", UNPINNED)}})
    found = diff("old/local__a.json", "new", "--fail-on", "warning", code=1)
    assert [(c["repo"], c["action"]) for c in found["changes"]] == [("local/b", "create")]
    same = tffacts("diff", "new", "new", "--fail-on", "note").stdout
    assert same.startswith("No address, version or state changes")


def test_a_shared_change_is_one_row_and_a_shared_fix_is_shown_once():
    def repo(database, name):
        files = {f"live/{n}/main.tf": root(n, call("db", "../../db")) for n in range(40)}
        return files | {
            "db/main.tf": DATABASE.format(database),
            "app/main.tf": root("app", call(name, "../web")),
            "web/main.tf": 'resource "a_b" "c" {}\nresource "d_e" "f" {}\n',
        }

    scan_sides({"r": repo("old", "web")}, {"r": repo("new", "site")})
    assert sum(c["action"] == "destroy" for c in diff("old", "new")["changes"]) == 42
    text = tffacts("diff", "old", "new", env={"COLUMNS": "80"}).stdout
    assert text.startswith("This change would destroy 42 resources in 41 roots. 42 errors")
    assert text.count("moved {") == 2 and text.count("error destroy:") == 3
    assert "Fix for all 2: Add this to app/main.tf:" in text
    assert "in 40 roots: live/0, live/1, live/10 and 37 more" in " ".join(text.split())
    assert max(map(len, text.splitlines())) <= 80
    everything = tffacts("diff", "old", "new", "--all", "--format", "markdown").stdout
    assert "`live/39`" in everything and everything.count("```hcl") == 2


def test_a_lone_root_at_the_top_is_not_named():
    call = {"main.tf": 'module "m" {\n  source = "./m"\n}\n'}
    old = call | {"m/main.tf": DATABASE.format("a")}
    scan_sides({"r": old}, {"r": call | {"m/main.tf": "locals {}\n"}})
    text = tffacts("diff", "old", "new").stdout
    assert "Its data would be lost." in " ".join(text.split())
    assert "m/main.tf:1\n" in text and "the root" not in text


def test_a_template_is_marked_and_markdown_fits_a_comment():
    many = "".join(f'resource "t{n}_x" "{"a" * 60}" {{}}\n' for n in range(600))
    keyed = 'resource "a_b" "c" {\n  for_each = var.names\n}\n'
    scan_sides({"r": {"main.tf": 'resource "a_b" "c" {}\n' + many}}, {"r": {"main.tf": keyed}})
    short = tffacts("diff", "old", "new", "--format", "markdown").stdout
    assert "Fill in this template" in short and "And 576 more changes" in short
    full = tffacts("diff", "old", "new", "--format", "markdown", "--all").stdout
    assert len(full.encode()) <= 65_536 and "Cut here" in full


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["old"], "Say what to compare. Use --base main"),
        (["old", "new"], "does not exist"),
        (["old", "--base", "main"], "--base takes no OLD or NEW"),
        (["--head", "main"], "Add --base"),
    ],
)
def test_bad_usage(args, message):
    assert message in tffacts("diff", *args, code=2).stderr


def test_the_manual_lists_the_stateful_types():
    page = Path(PROJECT, "docs/reviews.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)_` \| (.*) \|$", page)
    listed = {prefix: re.findall("`(.*?)`", names) for prefix, names in rows}
    assert listed == {prefix: names.split() for prefix, names in STATEFUL_TYPES.items()}
