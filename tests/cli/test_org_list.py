"""`org --from FILE`."""

import base64
import json
from pathlib import Path

import pytest

from tests.cli.org_runs import FILES, stored
from tests.git_server import serving
from tests.harness import checkout, tffacts


@pytest.fixture
def url(tmp_path):
    """Give a repo's URL on disk. All are one repo, under any name."""
    root = checkout("repo", FILES).resolve()

    def named(name):
        link = tmp_path / "served" / name
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            link.symlink_to(root)
        return link.as_uri()

    return named


def run(lines, *args, file="repos.txt", **options):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("\n".join(lines))
    return tffacts("org", "--from", file, *args, **options)


def statuses():
    report = json.loads(Path("facts/meta/run.repos%2Etxt.json").read_bytes())
    return {each["repo"]: each["status"] for each in report["repos"]}


def names():
    return {name.removeprefix("local__").removesuffix(".json") for name in stored()}


def test_a_list_as_people_save_it(url):
    url("acme/sub/a.git")
    login = "Basic " + base64.b64encode(b"ci:SECRET").decode()
    with serving(Path("served").resolve(), wants=login) as server:
        private = f"http://ci:SECRET@{server.host}/acme/sub/a.git"
        lines = ["\ufeff# Ours\r", "\r", f"  {private}  # the first\r", f"{url('b')}\r", url("b")]
        lines.append(f"{server.url}/ACME/sub/a/")
        done = run(lines)
        assert statuses() == {"acme/sub/a": "scanned", "local/b": "scanned"}
        run(lines)
    assert set(statuses().values()) == {"cached"}
    written = "".join(path.read_text() for path in Path("facts").rglob("*.json"))
    assert "SECRET" not in written + done.stdout + done.stderr


def test_bad_lines_stop_pruning_and_no_other_repo(url):
    run([url("a"), url("b")])
    lines = [url("a"), "https//ci:SECRET@127.0.0.1/x", url("one/c"), url("two/c"), url("d")]
    errors = run([*lines, f"{url('e.git')}, SECRET"], "--prune", code=3).stderr
    assert "On line 6, something follows the URL" in errors
    assert "On line 2, a URL can't be used" in errors and "SECRET" not in errors
    assert "Lines 3 and 4 would both be stored as local/c" in errors
    assert "has no usable URL" in run(["# Nothing"], "--prune", code=2).stderr
    assert names() == {"a", "b", "d"}
    run([url("a")], "--prune")
    assert names() == {"a"}


def test_pruning_removes_only_what_this_list_alone_had(url):
    tffacts("scan", url("by-hand"))
    run([url("both")], file="other.txt")
    run([url("a"), url("both"), url("dropped")])
    run([url("a")])
    missing = Path("missing").resolve().as_uri()
    assert "under a new name" in run([url("a"), missing], "--prune").stderr
    assert "prune local/dropped" in run([url("a")], "--prune", "--dry-run").stdout
    run([url("a")], "--prune")
    assert names() == {"a", "both", "by-hand"}
    for _ in range(2):
        run([url("z")], "--prune", file="elsewhere/repos.txt")
    assert names() == {"a", "both", "by-hand", "z"}


def test_a_list_that_is_cut_short_prunes_nothing(url):
    lines = [url(name) for name in "abcdefg"]
    run(lines)
    assert "the list may be cut short" in run(lines[:1], "--prune").stderr
    assert len(names()) == 7


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "Name an org, or give --from FILE"),
        (["acme", "--from", "x"], "with ORG or --forge"),
        (["--from", "x", "--from", "y"], "takes one file"),
        (["--from", "x", "--topic", "t"], "a URL has no topics"),
        (["--from", "x"], "x does not exist"),
    ],
)
def test_wrong_arguments(args, message):
    assert message in tffacts("org", *args, code=2).stderr
