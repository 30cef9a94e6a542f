"""The commands of `.pre-commit-hooks.yaml`, run by git as its hooks."""

import shlex
import subprocess

import pytest
import yaml

from tests.cli.test_diff import DATABASE, root
from tests.harness import COMMAND, PROJECT, checkout, commit, git, write_tree

FILES = {"main.tf": root("a"), "db.tf": DATABASE.format("x")}


def install_hooks(repo):
    for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_bytes()):
        script = repo / ".git/hooks" / hook["stages"][0]
        script.write_text(f"#!/bin/sh\n{hook['entry'].replace('tffacts', shlex.join(COMMAND))}\n")
        script.chmod(0o755)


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


def test_a_push_is_checked_against_the_default_branch(tmp_path):
    git(".", "clone", "--quiet", checkout("origin", FILES), "clone")
    repo = tmp_path / "clone"
    commit(repo, {"db.tf": ""})
    commit(repo)
    install_hooks(repo)
    assert "aws_db_instance.x" in refusal(repo, "push", "origin", "HEAD:topic")
