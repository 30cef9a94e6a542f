"""CODEOWNERS: where it is, which lines count and what its patterns match."""

import itertools
import subprocess

import pytest

from scanner.repos.codeowners import MAX_BYTES, read_codeowners
from scanner.repos.codeowners.github import GitHubRules
from scanner.repos.worktree import WorkTree
from tests.harness import checkout, program, write_tree


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("*", ["a", "./a", "a/b/c"], []),
        ("/*", ["a"], ["a/b"]),
        ("docs/*", ["docs/a"], ["docs/a/b", "x/docs/a"]),
        ("apps/", ["apps/a", "x/apps/y/a"], ["apps", "Apps/a"]),
        ("/apps/", ["apps/x/a"], ["x/apps/a"]),
        (r"my\ dir/", ["my dir/a"], ["my/a"]),
        (r"\[id\]/a\*", ["[id]/a*"], ["i/a*", "[id]/ab"]),
        ("[ab]", [], ["a", "[ab]"]),
        ("!a", [], ["a", "!a"]),
        (r"\#a", [], ["#a"]),
        ("*a" * 100 + "b", ["a" * 200 + "b"], ["a" * 200]),
        ("**/a/" * 50 + "b", ["a/" * 100 + "b"], ["a/" * 100 + "c"]),
    ],
)
def test_patterns(pattern, matched, unmatched):
    owners = GitHubRules(f"{pattern} @a")
    assert [path for path in matched + unmatched if owners.owners_of(path)] == matched


def test_patterns_agree_with_gitignore(tmp_path):
    root = checkout(tmp_path, {})
    paths = [
        "/".join([*directories, "ab.tf"])
        for depth in range(4)
        for directories in itertools.product(["a", "ab", "b"], repeat=depth)
    ]
    patterns = "a a/b /a/*/ */ ** **/ a/** a/**/ a/**/b **/b/*.tf *.tf /*.tf a? /*/b a*/*b* /a**"
    for pattern in patterns.split():
        write_tree(root, {".gitignore": pattern})
        command = [program("git"), "check-ignore", *paths]
        ignored = subprocess.run(command, capture_output=True, text=True).stdout.split()
        owners = GitHubRules(f"{pattern} @a")
        assert [path for path in paths if owners.owners_of(path)] == ignored, pattern


def test_the_last_valid_line_wins():
    owners = GitHubRules("# @no\n/a/b/ @x\n /a/ @z me@example.com # @no\n/a/free\n/a/ no-at-sign")
    assert owners.owners_of("a/b/main.tf") == ["me@example.com", "z"]
    assert owners.owners_of("a/free/main.tf") == []
    assert owners.owners_of("main.tf") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("* @old\n* @acme/b @acme/a\n/x @c", ["acme/a", "acme/b"]),
        ("/** @a\n/x @c", ["a"]),
        ("/* @b\n/x @a @b", ["a", "b"]),
        ("*\n/x @a", ["a"]),
        ("# nobody", []),
    ],
)
def test_repo_owners(text, expected):
    assert GitHubRules(text).repo_owners() == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings(tmp_path, encoding):
    write_tree(tmp_path, {"CODEOWNERS": "* @a\r\n/x @b\r\n".encode(encoding)})
    assert read_codeowners(WorkTree(tmp_path)).repo_owners() == ["a"]


def test_the_first_location_is_used_alone(tmp_path):
    assert read_codeowners(WorkTree(tmp_path)) is None
    for number, path in enumerate(["docs/CODEOWNERS", "CODEOWNERS", ".github/CODEOWNERS"]):
        write_tree(tmp_path, {path: f"/x @team{number}"})
        assert read_codeowners(WorkTree(tmp_path)).repo_owners() == [f"team{number}"]
    write_tree(tmp_path, {".github/CODEOWNERS": "* @a".ljust(MAX_BYTES + 1)})
    assert read_codeowners(WorkTree(tmp_path)) is None


def test_too_many_rules_to_compile_are_as_a_file_that_is_too_large(tmp_path, monkeypatch):
    write_tree(tmp_path, {"CODEOWNERS": "".join(f"/{n}/{'?' * 50} @a\n" for n in range(100))})
    assert read_codeowners(WorkTree(tmp_path)).repo_owners() == ["a"]
    monkeypatch.setattr("scanner.repos.codeowners.expressions._MOST_BYTES_COMPILED", 10_000)
    assert read_codeowners(WorkTree(tmp_path)) is None


def test_the_root_itself_belongs_to_the_catch_all():
    assert GitHubRules("* @acme/all\n/docs/ @acme/docs\n").owners_of(".") == ["acme/all"]
