"""Scanning a commit from a URL or a local repo, and the cache."""

import json
import pickle
from pathlib import Path

import pytest

from scanner.config.model import Config
from scanner.facts.store import read_repo
from scanner.scan.cache import update
from scanner.scan.pool import ModuleReader
from scanner.scan.remote import Access, ScanJob
from scanner.scan.settings import Settings
from tests.harness import checkout, commit, git, scan, tffacts, write_tree

TF = 'variable "a" {}\n'
FILES = {
    "main.tf": 'module "m" {\n  source = "./sub"\n}\n',
    "live/é/main.tf": TF,
    "examples/main.tf": TF,
    "shared/text": 'output "o" {\n  value = 1\n}\n',
    "shared/CODEOWNERS": "* @acme/all\n/live/ @acme/live\n",
    "old.tfstate": "{}",
    "video.bin": "not Terraform",
}
LINKS = {
    ".github": "shared",
    "live/linked.tf": "../.github/text",
    "live/out.tf": "../../x",
    "live/loop.tf": "loop.tf",
    "live/dir.tf": "../shared",
}
NAME = ("--repo", "acme/infra")
FACTS = Path("facts/acme__infra.json")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    top = checkout(tmp_path / "infra", FILES)
    for path, target in LINKS.items():
        (top / path).symlink_to(target)
    (top / "sub").mkdir()
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},sub")
    commit(top)
    git(top, "config", "uploadpack.allowFilter", "true")
    return top


def step(repo, config=None, **fields):
    job = pickle.loads(pickle.dumps(ScanJob("acme/infra", repo.as_uri(), **fields)))
    with ModuleReader(Settings(config or Config()), 1) as reader:
        return update(job, Path("facts"), Access("", lambda: None, 60), reader, None, True)


def test_a_commit_gives_the_facts_of_its_checkout(repo):
    expected = scan(repo, *NAME)
    assert (expected["owners"], len(expected["modules"])) == (["acme/all"], 3)
    fetched = expected | {"details": expected["details"] | {"origin": repo.as_uri()}}
    assert scan(repo.as_uri(), *NAME) == fetched
    git(repo, "config", "uploadpack.allowFilter", "false")
    assert scan(repo.as_uri(), *NAME) == fetched
    inside = scan(repo / "live")
    write_tree(repo, {"main.tf": "changed", "live/new.tf": TF})
    assert scan(repo, "--ref", "main", *NAME) == expected
    assert scan(repo / "live", "--ref", "main") == inside
    git(".", "clone", "--bare", repo, "bare.git")
    assert scan("bare.git", "--ref", "main", *NAME) == expected


def test_a_file_over_the_limit_is_not_read(tmp_path):
    repo = checkout(tmp_path / "big", {"a.tf": b"\n" * ((32 << 20) + 1), "b.tf": TF})
    [module] = scan(repo.as_uri())["modules"]
    assert (module["diagnostics"][0]["summary"], len(module["variables"])) == ("File too large", 1)


def test_cold_fetches_only_what_it_reads_and_warm_nothing(repo, tmp_path):
    def traced(*args):
        trace = write_tree(tmp_path, {"trace": ""}) / "trace"
        env = {"GIT_TRACE": str(trace), "GIT_TRACE_PACKET": str(trace)}
        tffacts("scan", repo.as_uri(), *args, env=env)
        return trace.read_text(errors="replace")

    cold = traced()
    wanted = {path for path in FILES if f"want {git(repo, 'rev-parse', f'HEAD:{path}')}" in cold}
    assert wanted == set(FILES) - {"video.bin", "old.tfstate"}
    assert cold.count("built-in: git fetch") <= 4
    warm = traced()
    assert ("git ls-remote" in warm, "git fetch" in warm, "cat-file" in warm) == (
        True,
        False,
        False,
    )
    assert "git fetch" in traced("--no-cache")


def test_refs(repo):
    first = git(repo, "rev-parse", "HEAD")
    git(repo, "branch", "side")
    git(repo, "tag", "light")
    git(repo, "tag", "-am", "Release", "v1")
    second = commit(repo, {"new/main.tf": TF})
    for ref in ("side", "light", "v1", "refs/tags/v1", first, git(repo, "rev-parse", "v1")):
        assert step(repo, ref=ref).reason == ""
        assert read_repo(FACTS).commit == first
    assert scan(repo, "--ref", "v1")["commit"] == first
    assert "no branch or tag nope" in step(repo, ref="nope").reason
    assert "nope" in tffacts("scan", repo, "--ref", "nope", code=3).stderr
    tffacts("scan", repo, "--ref=--all", code=2)
    assert step(repo, commit="2" * 40).status == "scanned"  # Pushed over since it was listed.
    assert read_repo(FACTS).commit == second


def test_empty_repos(tmp_path):
    repo = write_tree(tmp_path / "new", {})
    assert step(repo, commit="").status == "empty"
    git(repo, "init", "--initial-branch", "main")
    assert step(repo).status == "empty"
    commit(repo, {"README": ""})
    assert [(o.status, o.fetched) for o in (step(repo), step(repo))] == [
        ("empty", True),
        ("empty", False),
    ]
    git(repo, "symbolic-ref", "HEAD", "refs/heads/gone")
    assert "default branch" in step(repo).reason


def test_a_hit_refreshes_owners_without_git(tmp_path, monkeypatch):
    repo = checkout(tmp_path / "infra", {"main.tf": TF})
    head = git(repo, "rev-parse", "HEAD")
    step(repo)
    monkeypatch.setenv("PATH", "")
    for topics, properties, owners, source in [
        (["team-b", "team-", "aws"], {"owner": " "}, ["b"], "topic"),
        (["team-b"], {"Owner": "@acme/z,a"}, ["a", "acme/z"], "property"),
        ([], {}, ["unowned"], None),
    ]:
        assert step(repo, commit=head, topics=topics, properties=properties).status == "cached"
        facts = read_repo(FACTS)
        assert (facts.owners, facts.details.owners_from) == (owners, source)


def test_what_misses(repo):
    step(repo)
    good = json.loads(FACTS.read_bytes())
    changes = [{"dirty": True}, {"version": 0}, {"scanner": {"version": "0", "settings": ""}}]
    stale = [{**good, "details": good["details"] | change} for change in changes]
    for text in ["{", *map(json.dumps, [*stale, {**good, "details": None}])]:
        FACTS.write_text(text)
        assert step(repo).status == "scanned"


def test_a_work_tree_is_reused_only_if_the_commit_gives_the_same(repo):
    def status_after(path):
        tffacts("scan", path, *NAME)
        return step(repo).status

    assert status_after(repo) == "cached"
    assert status_after(repo / "live") == "scanned"
    git(repo, "sparse-checkout", "set", "--no-cone", "/*", "!/examples/")
    assert status_after(repo) == "scanned"


def test_a_failure_keeps_the_old_facts(repo, tmp_path):
    step(repo)
    before = FACTS.read_bytes()
    assert "not appear to be a git repo" in step(tmp_path / "gone").reason
    assert FACTS.read_bytes() == before
