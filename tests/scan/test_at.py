"""`scan --at`, and which of two facts for one repo is the later."""

import json
from pathlib import Path

import pytest

from tests.builders import DETAILS, module, repo, write_facts
from tests.git_server import serving
from tests.harness import commit, git, scan, tffacts, write_tree

FACTS = Path("past/local__infra.json")


def commit_on(top, moment, files=None, merging=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", moment)
        patch.setenv("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
        if merging:
            git(top, "merge", "--no-ff", "--no-commit", merging)
        return commit(top, files)


def buckets(count):
    bucket = f'resource "aws_s3_bucket" "a" {{ count = {count} }}\n'
    return {"main.tf": 'provider "aws" { region = "x" }\n' + bucket}


@pytest.fixture(scope="module")
def infra(tmp_path_factory):
    """A branch is written in April, and merged in July."""
    top = write_tree(tmp_path_factory.mktemp("at") / "acme" / "infra", {})
    git(top, "init", "--quiet", "--initial-branch", "main")
    git(top, "config", "uploadpack.allowFilter", "true")
    made = {"january": commit_on(top, "2024-01-10T12:00:00Z", buckets(1))}
    made["march"] = commit_on(top, "2024-03-01T02:00:00+02:00", buckets(2))
    git(top, "switch", "--create", "side")
    made["april"] = commit_on(top, "2024-04-10T12:00:00Z", {"side/main.tf": ""})
    git(top, "switch", "main")
    made["july"] = commit_on(top, "2024-07-10T12:00:00Z", merging="side")
    write_tree(top, {"uncommitted/main.tf": ""})
    return top, made


def at(target, date, *args, code=0):
    return tffacts("scan", target, "--at", date, "--out", "past", *args, code=code)


@pytest.mark.parametrize(
    ("date", "ref", "expected", "scanned_at"),
    [
        ("2024-03-01", (), "january", "2024-03-01T00:00:00Z"),
        (" 2024-03-01T01:00:01+01:00", (), "march", "2024-03-01T00:00:01Z"),
        ("2024-06-01", (), "march", "2024-06-01T00:00:00Z"),
        ("2024-06-01", ("--ref", "side"), "april", "2024-06-01T00:00:00Z"),
    ],
)
def test_it_reads_the_last_first_parent_before_the_date(infra, date, ref, expected, scanned_at):
    top, made = infra
    with serving(top.parent.parent) as server:
        for target in (top, f"{server.url}/acme/infra"):
            facts = scan(target, "--at", date, *ref)
            assert (facts["commit"], facts["scanned_at"]) == (made[expected], scanned_at)
            assert "uncommitted" not in [each["path"] for each in facts["modules"]]


def test_every_kind_of_scan_records_the_committers_time(infra):
    top, _ = infra
    for args in ([top], [top, "--ref", "main"], [top.as_uri()]):
        details = scan(*args)["details"]
        assert (details["committed_at"], "backdated" in details) == ("2024-07-10T12:00:00Z", False)
    assert "committed_at" not in scan(write_tree("plain", buckets(1)))["details"]


def test_one_directory_serves_a_loop_in_any_order(infra):
    top, _ = infra
    assert "2 instances\n" in at(top, "2024-05-01", "--values").stdout
    assert "2 instances (cached)" in at(top, "2024-04-01", "--values").stdout
    assert json.loads(FACTS.read_bytes())["scanned_at"] == "2024-04-01T00:00:00Z"
    assert "1 instance\n" in at(top, "2024-02-01", "--values").stdout
    done = at(top, "2023-01-01", code=3)
    assert "has no commit before 2023-01-01" in done.stderr
    assert [path for path in Path("past").rglob("*") if path.is_file()] == []


def test_a_repo_that_did_not_exist_yet_fails_nothing(infra):
    git(write_tree("unborn", {}), "init", "--quiet")
    done = at(infra[0], "2024-02-01", "unborn")
    assert "local/unborn: it has no commit before 2024-02-01" in done.stderr
    assert list(Path("past").iterdir()) == [FACTS]


def test_current_facts_are_never_replaced(infra):
    top, _ = infra
    assert "--out a directory of its own" in tffacts("scan", top, "--at=2024-05-01", code=2).stderr
    assert not Path("facts").exists()
    at(top, "2024-08-01")
    assert "(cached)" in tffacts("scan", top, "--ref", "main", "--out", "past").stdout
    current = FACTS.read_bytes()
    assert "past holds current facts" in at(top, "2024-05-01", code=2).stderr
    assert FACTS.read_bytes() == current


def test_a_shallow_clone_serves_only_the_dates_that_it_holds(infra):
    git(".", "clone", "--depth=1", infra[0].as_uri(), "infra")
    at("infra", "2024-08-01")
    for target in ("infra", Path("infra").resolve().as_uri()):
        assert "git fetch --unshallow" in at(target, "2024-05-01", code=3).stderr
    assert FACTS.is_file()


def test_a_plain_directory_has_no_history():
    assert (
        "is not in a git repo" in at(write_tree("plain", buckets(1)), "2024-05-01", code=3).stderr
    )


@pytest.mark.parametrize(
    ("date", "cause"),
    [("01/02/2024", "Write it as"), ("2024-02-30", "Write it as"), ("", "Write it as"),
     ("0001-01-01", "since 1970"), ("2999-01-01", "in the future")],
)  # fmt: skip
def test_a_bad_date(date, cause):
    assert cause in at(".", date, code=2).stderr


@pytest.mark.parametrize(
    ("commits_and_scans", "used"),
    [
        ([(8, 8), (5, 9)], 0),
        ([(8, 8), (8, 9)], 1),
        ([(8, 8), (None, 9)], 1),
        ([(None, 8), (5, 9)], 1),
        ([(None, 1), (5, 9), (8, 8)], 2),
    ],
)
def test_the_later_commit_wins_or_else_the_later_scan(commits_and_scans, used):
    for index, (made, scanned) in enumerate(commits_and_scans):
        details = DETAILS | ({"committed_at": f"2024-0{made}-01T00:00:00Z"} if made else {})
        facts = repo(
            "acme/a", module("."), scanned_at=f"2024-0{scanned}-02T00:00:00Z", details=details
        )
        write_facts(facts, directory=str(index))
    done = tffacts("aggregate", *range(len(commits_and_scans)), "--sink", "json")
    assert f"left out: {used}/acme__a.json holds" in done.stderr
