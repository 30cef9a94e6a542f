"""No secret, and nothing from a file that is not the repo's code, reaches any format."""

import os
from pathlib import Path

import pytest

from scanner.config.model import Config
from scanner.output.expand import expansion_document
from scanner.output.formats import markdown
from scanner.output.formats.json_files import indented
from scanner.workflows.expand import ExpandJob, ExpandRequest
from tests.expansion.running import UNKNOWN, expand, problems, read_cases, values
from tests.harness import checkout, git, write_tree

PLANTED = "Zq7planted9Xv"


def all_shown(path="."):
    """The text format renders the same document as Markdown does."""
    job = ExpandJob(ExpandRequest(Path(path)), Config())
    expansion = job.expansion(lambda _: None)
    page = markdown.render(expansion_document(expansion, show_all=True), 65_536)
    return page + (indented(expansion) + indented(job.plan()[0])).decode()


@pytest.mark.parametrize("case", read_cases("secrets"), ids=lambda case: case.name)
def test_a_secret_is_in_no_format(case):
    files = {name: text.replace("SECRET", PLANTED) for name, text in case.files.items()}
    root = expand(files)
    assert PLANTED.lower() not in all_shown().lower()
    told = f"{values(root)} {root['undecided']} {problems(root)}"
    assert case.expected and all(words in told for words in case.expected), told


def test_only_the_secret_part_is_masked():
    root = expand("""
        resource "t" "r" {
          list = ["a", sensitive("b")]
          map  = { user = "app", password = "c" }
        }""")
    [instance] = root["instances"]
    assert instance["values"] == {"list": ["a", None], "map": {"user": "app"}}
    assert instance["sensitive"] == {"list": [False, True], "map": {"password": True}}


def test_tf_var_is_not_read(monkeypatch):
    monkeypatch.setenv("TF_VAR_a", PLANTED)
    monkeypatch.setenv("TF_WORKSPACE", PLANTED)
    root = expand('variable "a" {}\nresource "t" "r" { a = [var.a, terraform.workspace] }')
    assert values(root) == {"t.r": {"a": [UNKNOWN, UNKNOWN]}}


@pytest.fixture
def repo(tmp_path):
    """A checkout, with a planted text wherever the code must not look."""
    code = f'resource "t" "{PLANTED}" {{}}\n'
    write_tree("outside", {"s.txt": PLANTED, PLANTED: "", "main.tf": code})
    write_tree(Path.home(), {"s.txt": PLANTED})
    ignore = "*.key\nprivate/\nlocal.tfvars\nforced.txt\n"
    top = checkout("repo", {".gitignore": ignore, "live/own.txt": "own", "forced.txt": "forced"})
    git(top, "config", "planted.value", PLANTED)
    ignored = ["a.key", "private/s.txt", "new/deep/b.key", f"new/{PLANTED}.key", "inner/c.key"]
    write_tree(top, dict.fromkeys([*ignored, ".terraform/s.txt", "inner/s.txt"], PLANTED))
    write_tree(top, {"new/untracked.txt": "untracked", f"private/{PLANTED}": ""})
    git(top / "inner", "init", "--quiet")
    links = {
        "out": "../outside",
        "out.txt": "../outside/s.txt",
        "absolute.txt": tmp_path / "outside/s.txt",
        "git": ".git",
        "config.txt": ".git/config",
        "key.txt": "a.key",
        "hop.txt": "key.txt",
        "dir": "private",
        "state": ".terraform",
        "own.txt": "live/own.txt",
    }
    for name, target in links.items():
        os.symlink(target, top / name)
    return top


FORBIDDEN = """
    ../../outside/s.txt  ${path.cwd}/../../outside/s.txt  TMP/outside/s.txt  ~/s.txt
    TMP/repo/../outside/s.txt  TMP/repo//../outside/s.txt  ../out/s.txt  ../out.txt  ../absolute.txt
    ../.git/config  TMP/repo/.git/config  ../git/config  ../config.txt  ../.terraform/s.txt
    ../state/s.txt  ../a.key  TMP/repo/a.key  ../key.txt  ../hop.txt  ../private/s.txt  ../dir/s.txt
    ../new/deep/b.key  ../new/../a.key  ../gone.key  ../private/gone  ../../outside/gone
    ../inner/c.key  ../inner/.git/config
"""


def test_file_functions_give_unknown_for_what_is_not_the_repos_code(repo, tmp_path):
    paths = FORBIDDEN.replace("TMP", str(tmp_path)).split()
    calls = ["file(%s)", "filebase64(%s)", "filemd5(%s)", "fileexists(%s)", "templatefile(%s, {})"]
    calls = ", ".join([*calls, 'try(file(%s), "")']).replace("%s", "each.key")
    listed = ", ".join(f'"{path}"' for path in paths)
    root = expand(
        f'resource "t" "r" {{\nfor_each = toset([{listed}])\na = [{calls}]\n}}', path=repo / "live"
    )
    assert problems(root) == []
    assert len(root["instances"]) == len(paths)
    assert {key: each for key, each in values(root).items() if each["a"] != [UNKNOWN] * 6} == {}


def test_file_functions_read_the_rest_of_the_repo(repo):
    names = '["own.txt", "../own.txt", "../forced.txt", "../new/untracked.txt", abspath("own.txt")]'
    code = f'resource "t" "r" {{ a = [[for n in {names} : file(n)], fileexists("gone")] }}'
    found = values(expand(code, path=repo / "live"))
    assert found == {"t.r": {"a": [["own", "own", "forced", "untracked", "own"], False]}}


def test_fileset_names_nothing_that_is_not_the_repos_code(repo, tmp_path):
    asked = [("..", "**"), ("..", "*/*"), (".", "../../outside/*"), ("../new", "*")]
    asked += [(place, "*") for place in ("../out", "../dir", "../git", tmp_path / "outside")]
    calls = ", ".join(f'fileset("{place}", "{pattern}")' for place, pattern in asked)
    root = expand(
        f'resource "t" "r" {{ a = [{calls}, fileset(".", "*.txt")] }}', path=repo / "live"
    )
    assert values(root) == {"t.r": {"a": [*[UNKNOWN] * len(asked), ["own.txt"]]}}


@pytest.mark.parametrize("source", ["../../outside", "../out", "TMP/outside", "../.git"])
def test_a_module_outside_the_repo_is_undecided(repo, tmp_path, source):
    code = f'module "m" {{ source = "{source.replace("TMP", str(tmp_path))}" }}'
    root = expand(code, path=repo / "live")
    assert ([each["address"] for each in root["undecided"]], problems(root)) == (["module.m"], [])
    assert PLANTED not in all_shown(repo / "live")


@pytest.mark.parametrize("name", ["linked.tf", "terraform.tfvars"])
@pytest.mark.parametrize("target", ["../../outside/given", "../private/given", "../.git/given"])
def test_code_is_not_read_through_a_link_to_what_is_not_code(repo, name, target):
    text = f'a = "{PLANTED}"' if name.endswith("vars") else f'resource "t" "{PLANTED}" {{}}'
    (repo / "live" / target).write_text(text)
    os.symlink(target, repo / "live" / name)
    root = expand('variable "a" {}\nresource "t" "r" { a = var.a }', path=repo / "live")
    assert (values(root), problems(root)) == ({"t.r": {"a": UNKNOWN}}, [])
    assert PLANTED not in all_shown(repo / "live")


@pytest.mark.parametrize("source", ["../inner", "../inner/m"])
def test_a_module_in_another_checkout_is_undecided_and_no_problem(repo, source):
    write_tree(repo / "inner", {"main.tf": "", "m/main.tf": ""})
    root = expand(f'module "m" {{ source = "{source}" }}', path=repo / "live")
    assert "submodule" in root["undecided"][0]["reason"] and problems(root) == []


def test_a_link_inside_the_code_is_followed_and_a_roots_own_ignored_variables_are_read(repo):
    write_tree(repo, {"shared.tf": 'variable "a" {}', "live/.gitignore": "*.tfvars"})
    os.symlink("../shared.tf", repo / "live/shared.tf")
    files = {"main.tf": 'resource "t" "r" { a = var.a }', "terraform.tfvars": "a = 1"}
    assert values(expand(files, path=repo / "live")) == {"t.r": {"a": 1}}
