"""The commands of `.pre-commit-hooks.yaml`, run by git as its hooks."""

import os
import shlex
import subprocess

import pytest
import yaml

from tests.cli.test_diff import DATABASE, root
from tests.harness import COMMAND, PROJECT, checkout, commit, git, write_tree

FILES = {"main.tf": root("a"), "db.tf": DATABASE.format("x")}
HOOKS = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_bytes())
PUSHED = "read local_ref local_id remote_ref remote_id"
BRANCH = "export PRE_COMMIT_LOCAL_BRANCH=$local_ref"
COMMIT = "export PRE_COMMIT_TO_REF=$local_id"


def install_hooks(repo, variables="", args=()):
    """Like pre-commit, split `entry` into words, and add the user's `args` to them."""
    for hook in HOOKS:
        command = shlex.join([*shlex.split(hook["entry"]), *args])
        given = f"{PUSHED}\n{variables}" if hook["stages"] == ["pre-push"] else ""
        script = repo / ".git/hooks" / hook["stages"][0]
        script.write_text(f"#!/bin/sh\n{given}\n{command}\n")
        script.chmod(0o755)


@pytest.fixture(autouse=True)
def on_path(tmp_path, monkeypatch):
    write_tree("bin", {"tffacts": f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'})
    (tmp_path / "bin/tffacts").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)


def refusal(repo, *args):
    with pytest.raises(subprocess.CalledProcessError) as refused:
        git(repo, *args)
    return refused.value.stdout + refused.value.stderr


def test_commits_are_checked_from_the_first():
    repo = write_tree("repo", FILES | {"bad.tf": "variable {"})
    git(repo, "init", "--quiet")
    install_hooks(repo)
    git(repo, "add", ".")
    assert "bad.tf" in refusal(repo, "commit", "--message", "First")
    (repo / "bad.tf").unlink()
    commit(repo)
    (repo / "db.tf").unlink()
    # With --all, git gives the hook an index of its own.
    assert "aws_db_instance.x" in refusal(repo, "commit", "--all", "--message", "Second")


@pytest.fixture
def clone(tmp_path):
    """It is on a branch that destroys a database."""
    git(".", "clone", "--quiet", checkout("origin", FILES), "clone")
    repo = tmp_path / "clone"
    git(repo, "switch", "--create", "bad")
    commit(repo, {"db.tf": ""})
    commit(repo)
    return repo


def test_the_ids_stay():
    assert [hook["id"] for hook in HOOKS] == ["tffacts-diff", "tffacts-diff-branch"]


@pytest.mark.parametrize("variables", [COMMIT, BRANCH])
def test_what_is_pushed_is_checked_whatever_is_checked_out(clone, variables):
    install_hooks(clone, variables)
    git(clone, "tag", "--annotate", "--message", "Bad", "v1")
    git(clone, "push", "origin", "main:topic")
    git(clone, "switch", "main")
    assert "aws_db_instance.x" in refusal(clone, "push", "origin", "v1")


def test_with_no_variable_head_is_checked_and_args_count(clone):
    install_hooks(clone, args=["--format", "json"])
    assert '"aws_db_instance.x"' in refusal(clone, "push", "origin", "HEAD:topic")
