"""A git that is too old for remote repos is named as the cause."""

import os
import shlex

import pytest

from tests.harness import checkout, program, tffacts, write_tree
from tests.lookups.running import releases, use
from tests.registry_server import registry


@pytest.fixture
def old_git(tmp_path):
    """Before 2.31, git takes no settings from its environment."""
    script = f"""#!/bin/sh
        case "$*" in *version) echo "git version 2.30.2 (Apple Git-1)"; exit;; esac
        unset GIT_CONFIG_COUNT
        exec {shlex.quote(program("git"))} "$@"
    """
    (write_tree("bin", {"git": script}) / "git").chmod(0o755)
    return {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def test_only_remote_repos_need_a_newer_git(tmp_path, old_git):
    repo = checkout(tmp_path / "acme/vpc", {"main.tf": ""})
    assert tffacts("scan", repo, "--out", "local", env=old_git).stderr == ""
    scanned = tffacts("scan", repo.as_uri(), env=old_git, code=3)
    use("github.com/acme/vpc")
    with registry() as server:
        looked_up = releases(server, env=old_git, mirrors={"github.com": tmp_path.as_uri()})
    for said in (scanned.stderr + scanned.stdout, looked_up.err):
        assert "git 2.30 is too old for remote repos. Install git 2.31" in " ".join(said.split())
