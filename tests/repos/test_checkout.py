"""What git says of a checkout, in each state that one can be in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scanner.repos.checkout import open_checkout, repo_name
from tests.harness import PROJECT, checkout, commit, git, write_tree

ORIGIN = "git@example.com:acme/infra.git"
FILES = {"main.tf": "a\n", "dos.tf": "a\r\n", "big.tf": "x" * 99, "x/b.tf": "b", "target": "t"}


@pytest.fixture
def repo(tmp_path):
    root = write_tree(tmp_path / "repo", FILES)
    (root / "link.tf").symlink_to("target")
    (root / "loop.tf").symlink_to("loop.tf")
    return checkout(root, {"notes": "t"}, ORIGIN)


def is_dirty(path):
    opened = open_checkout(path, 60)
    assert opened.warning == ""
    names = [name for name in opened.tree.listing(".").files if name.endswith(".tf")]
    list(opened.tree.read(names, 50))
    return opened.is_dirty(lambda path: path.endswith(".tf"))


@pytest.mark.parametrize(
    ("change", "dirty"),
    [
        ("touch main.tf; echo x > notes; echo x > new; git add new", False),
        (r"printf 'a\r\n' > main.tf; printf 'a\n' > dos.tf", False),
        ("echo x > main.tf", True),
        ("echo x > main.tf; git add main.tf", True),
        ("echo x > main.tf; git add main.tf; echo a > main.tf", False),
        ("git rm -q --cached main.tf", False),
        ("git config diff.renameLimit bad", False),
        ("touch x/new.tf; git add --intent-to-add x", True),
        ("echo x > new.tf", True),
        ("echo x > x/new.tf; git add x", True),
        ("echo x > target", True),
        ("rm target", True),
        ("ln -sf notes link.tf", True),
        ("rm link.tf; printf target > link.tf", True),
        ("git rm -q x/b.tf", True),
        ("mv x y; ln -s y x", True),
        ("rm main.tf; mkdir main.tf", True),
        ("mkfifo pipe.tf", True),
        ("cp big.tf main.tf", True),
    ],
)
def test_dirty(repo, change, dirty):
    subprocess.run(change, shell=True, check=True, cwd=repo)
    assert is_dirty(repo) is dirty


def test_sha256(tmp_path):
    git(tmp_path, "init", "--object-format=sha256")
    assert commit(tmp_path, FILES) == open_checkout(tmp_path, 60).commit
    assert not is_dirty(tmp_path)
    assert is_dirty(write_tree(tmp_path, {"main.tf": "changed"}))


def test_a_subdirectory(repo):
    opened = open_checkout(repo / "x", 60)
    assert (opened.commit, opened.tracked()) == (git(repo, "rev-parse", "HEAD"), ["b.tf"])
    assert repo_name(repo / "x", 60) == "local/x"
    assert not is_dirty(repo / "x")


@pytest.mark.parametrize(
    "command",
    [
        "worktree add --detach {copy}",
        "clone --depth=1 file://{repo} {copy}",
        "clone --filter=blob:none file://{repo} {copy}",
    ],
)
def test_other_kinds_of_checkout(repo, tmp_path, command):
    copy = tmp_path / "copy"
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(repo, *(word.format(repo=repo, copy=copy) for word in command.split()))
    git(copy, "remote", "set-url", "origin", ORIGIN)
    assert open_checkout(copy, 60).commit == git(repo, "rev-parse", "HEAD")
    assert (repo_name(copy, 60), is_dirty(copy)) == ("acme/infra", False)


def test_missing_objects_are_not_fetched(repo, tmp_path):
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=tree:0", "--no-checkout", f"file://{repo}", "copy")
    before = git("copy", "count-objects", "-v")
    assert "git failed" in open_checkout(Path("copy"), 60).warning
    assert git("copy", "count-objects", "-v") == before


def test_no_commits(tmp_path):
    git(write_tree(tmp_path, FILES), "init")
    git(tmp_path, "add", "main.tf")
    opened = open_checkout(tmp_path, 60)
    assert (opened.commit, opened.tracked(), is_dirty(tmp_path)) == ("", ["main.tf"], False)


def test_an_uninitialised_submodule_is_closed(repo):
    (repo / "sub").mkdir()
    git(repo, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},sub")
    assert open_checkout(repo, 60).tree.listing(".").closed == ["sub"]


@pytest.mark.parametrize("damaged", ["HEAD", "index", "config", "refs/heads/main"])
def test_a_corrupt_repo_is_still_read(repo, tmp_path, damaged):
    git(tmp_path, "init")
    write_tree(repo / ".git", {damaged: "[damaged"})
    opened = open_checkout(repo, 60)
    assert "git failed" in opened.warning
    assert (opened.commit, list(opened.tree.read(["main.tf"], 9))) == ("", [b"a\n"])


def test_time_out(repo, monkeypatch):
    (repo / ".git/index").unlink()
    os.mkfifo(repo / ".git/index")
    assert "took more than 0.3 seconds" in open_checkout(repo, 0.3).warning


def test_another_users_checkout(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(subprocess.CalledProcessError):
        git(repo, "rev-parse", "HEAD")
    assert (repo_name(repo, 60), is_dirty(repo)) == ("acme/infra", False)


def test_inside_another_repos_hook(repo, tmp_path, monkeypatch):
    other = checkout(tmp_path / "other", {"other.tf": ""})
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
    assert (repo_name(repo, 60), is_dirty(repo)) == ("acme/infra", False)


def test_nothing_in_the_config_runs(repo, tmp_path):
    marker = tmp_path / "ran"
    for key in ("core.fsmonitor", "core.pager", "pager.ls-files", "filter.x.clean"):
        git(repo, "config", key, f"touch {marker}; cat")
    write_tree(repo, {".gitattributes": "* filter=x", "main.tf": "b\n"})
    assert (repo_name(repo, 60), is_dirty(repo)) == ("acme/infra", True)
    assert not marker.exists()


def test_a_plain_directory_needs_no_git(repo):
    shutil.rmtree(repo / ".git")
    code = (
        "import sys, pathlib; from scanner.repos.checkout import *; path = pathlib.Path('repo');"
        "print(repo_name(path, 60), repr(open_checkout(path, 60).commit), 'git' in sys.modules)"
    )
    env = {**os.environ, "PYTHONPATH": str(PROJECT)}
    output = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert output == "local/repo '' False\n"
