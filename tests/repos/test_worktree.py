"""Listing and reading a directory on disk, whatever it holds."""

import os
from pathlib import Path

import pytest

from scanner.repos.tree import Listing, Unread
from scanner.repos.worktree import WorkTree
from tests.harness import write_tree

LINKS = {
    "plain": ("real/a.tf", b"a"),
    "chain": ("./plain", b"a"),
    "through": ("down/../a.tf", b"a"),
    "up": ("../outside/secret", Unread.LINK_LEAVES_REPO),
    "out_and_back": ("../repo/real/a.tf", Unread.LINK_LEAVES_REPO),
    "by_parent": ("out/secret", Unread.LINK_LEAVES_REPO),
    "into_git": ("real/../.git/config", Unread.LINK_LEAVES_REPO),
    "into_nested": ("nested/n.tf", Unread.LINK_LEAVES_REPO),
    "dangling": ("nothing", Unread.LINK_DANGLES),
    "under_file": ("real/a.tf/", Unread.LINK_DANGLES),
    "loop": ("loop", Unread.LINK_DANGLES),
    "to_fifo": ("fifo", Unread.NOT_A_FILE),
}


@pytest.fixture
def tree(tmp_path):
    write_tree(tmp_path, {"outside/secret": "secret"})
    files = {"real/a.tf": "a", "real/deep/\udcff": "", ".git/config": "", "nested/.git": ""}
    root = write_tree(tmp_path / "repo", {**files, "nested/n.tf": "n"})
    os.mkfifo(root / "fifo")
    targets = {name: target for name, (target, _) in LINKS.items()}
    for name, target in {**targets, "down": "real/deep", "out": tmp_path / "outside"}.items():
        os.symlink(target, root / name)
    return WorkTree(root)


def test_listing(tree):
    files = sorted([*LINKS, "fifo", "out"])
    assert tree.listing(".") == Listing(files, ["real"], ["down", "nested"])
    assert tree.listing("real/deep").files == ["\udcff"]
    assert tree.listing("out") is Unread.LINK_LEAVES_REPO
    assert tree.listing("nothing") is Unread.MISSING


@pytest.mark.parametrize("listed", [False, True])
def test_reading(tree, listed):
    if listed:
        tree.listing(".")
    expected = {name: content for name, (_, content) in LINKS.items()} | {
        "real/deep/\udcff": b"",
        "fifo": Unread.NOT_A_FILE,
        "real": Unread.NOT_A_FILE,
        "nothing": Unread.MISSING,
        "out/secret": Unread.LINK_LEAVES_REPO,
    }
    assert dict(zip(expected, tree.read(list(expected), 1), strict=True)) == expected
    assert list(tree.read(["real/a.tf"], 0)) == [Unread.TOO_LARGE]


def test_no_permission(tmp_path, monkeypatch):
    write_tree(tmp_path, {"a.tf": "", "shut/b.tf": ""})
    tree = WorkTree(tmp_path)
    tree.listing(".")
    if os.geteuid() == 0:  # Root may read anything.

        def refuse(*_):
            raise PermissionError

        monkeypatch.setattr(os, "open", refuse)
        monkeypatch.setattr(os, "scandir", refuse)
    Path("a.tf").chmod(0)
    Path("shut").chmod(0)
    results = [*tree.read(["a.tf"], 1), tree.listing("shut")]
    monkeypatch.undo()
    (tmp_path / "shut").chmod(0o700)
    assert results == [Unread.UNREADABLE] * 2
