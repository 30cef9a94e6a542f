"""`diff --base`: which two sides it takes from git, and what it says when it can't."""

from pathlib import Path

from tests.cli.test_diff import DATABASE, call, diff, root
from tests.harness import checkout, commit, git, tffacts, write_tree


def rows(*args, **options):
    return {(c["module"], c["address"], c["action"]) for c in diff(*args, **options)["changes"]}


def branched(files, changes):
    repo = checkout("repo", files).resolve()
    git(repo, "switch", "--quiet", "--create", "topic")
    commit(repo, changes)
    return repo


def contents(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_the_merge_base_is_compared_with_the_work_tree_or_the_head():
    kept = {"main.tf": root("k"), "gone.tf": DATABASE.format("a")}
    repo = branched(kept, {"new.tf": 'resource "a_b" "committed" {}\n'})
    git(repo, "switch", "--quiet", "main")
    commit(repo, {"later.tf": DATABASE.format("later")})
    git(repo, "switch", "--quiet", "topic")
    write_tree(repo, {"untracked.tf": 'resource "a_b" "untracked" {}\n'})
    (repo / "gone.tf").unlink()
    before = contents(repo)
    committed = {(".", "a_b.committed", "create")}
    assert rows("--base", "main", "--head", "topic", "--path", repo) == committed
    assert rows("--base", "main", cwd=repo) == committed | {
        (".", "a_b.untracked", "create"),
        (".", "aws_db_instance.a", "destroy"),
    }
    assert contents(repo) == before


def test_a_change_behind_a_symlink_or_in_a_lock_file_is_seen():
    lock = 'provider "registry.terraform.io/hashicorp/aws" {{\n  version = "{}"\n}}\n'.format
    files = {"a/main.tf": root("a"), "db.txt": DATABASE.format("x"), "b/main.tf": root("b")}
    repo = checkout("repo", files | {"b/.terraform.lock.hcl": lock("5.0.0")})
    (repo / "a/db.tf").symlink_to("../db.txt")
    commit(repo)
    write_tree(repo, {"db.txt": "", "b/.terraform.lock.hcl": lock("6.0.0")})
    assert rows("--base", "HEAD", cwd=repo) == {
        ("a", "aws_db_instance.x", "destroy"),
        ("b", "provider.aws", "upgrade"),
    }


def test_a_path_narrows_the_report_and_calls_still_leave_it():
    files = {f"{name}/main.tf": root(name, call("db", "../db")) for name in ("a", "ab")}
    repo = branched(files | {"db/main.tf": DATABASE.format("x")}, {"db/main.tf": ""})
    lost = "module.db.aws_db_instance.x", "destroy"
    assert rows("--base", "main", "--path", repo / "a") == {("a", *lost)}
    assert rows("--base", "main", cwd=repo / "db") == {("a", *lost), ("ab", *lost)}


def test_the_config_comes_from_the_base_and_is_not_trusted():
    repo = branched(
        {"main.tf": 'resource "a_b" "c" {}\n', "tffacts.toml": '[diff]\nstateful_types = ["a_*"]'},
        {"main.tf": "", "tffacts.toml": '[github]\napi_url = "http://127.0.0.1:1"'},
    )
    gate = "diff", "--base", "main", "--fail-on", "error"
    tffacts(*gate, cwd=repo, code=1)
    tffacts(*gate, "--config", "tffacts.toml", cwd=repo)
    assert "--config" in tffacts("diff", "--base", "topic", cwd=repo, code=2).stderr


def test_what_git_lacks_is_named_with_its_cure():
    repo = branched({"a/main.tf": DATABASE.format("a")}, {"a/main.tf": DATABASE.format("b")})
    git(repo, "config", "uploadpack.allowFilter", "true")

    def refusal(clone, base, *options, code=2):
        git(".", "clone", "--quiet", *options, repo.as_uri(), clone)
        return tffacts("diff", "--base", base, "--path", clone, code=code).stderr

    assert "Did you mean origin/main?" in refusal("whole", "main")
    message = refusal("one", "origin/main", "--depth=1")
    assert "git fetch origin main:refs/remotes/origin/main" in message and "--unshallow" in message
    assert "lacks the merge base" in refusal(
        "all", "origin/main", "--depth=1", "--no-single-branch"
    )
    assert "--refetch" in refusal("partial", "origin/main", "--filter=blob:none", code=3)
    assert "--refetch" in refusal("treeless", "origin/main", "--filter=tree:0", code=3)
    assert "sparse checkout lacks a/main.tf" in refusal("sparse", "origin/main", "--sparse")
    assert "no work tree" in refusal("bare", "main", "--bare")
    Path("plain").mkdir()
    plain = tffacts("diff", "--base", "main", "--path", "plain", code=2)
    assert "not in a git checkout" in plain.stderr

    git("partial", "fetch", "--quiet", "--refetch", "--no-filter")
    git("one", "fetch", "--quiet", "--deepen=1")
    for clone in ("partial", "one"):
        assert len(rows("--base", "HEAD^1", "--head", "HEAD", "--path", clone)) == 2
