"""The example workflow keeps its history, and deploys only on request and to a private site."""

import json
import os
import shlex
import subprocess

import pytest
import yaml

from tests.builders import module, repo, write_facts
from tests.harness import COMMAND, PROJECT, checkout, git, program
from tests.servers import refusing, scripted

JOBS = yaml.safe_load((PROJECT / "docs/workflows/nightly.yml").read_bytes())["jobs"]
GUARD, DEPLOY = JOBS["publish"]["steps"]


def run_guard(api):
    program("curl"), program("jq")
    given = {"GITHUB_API_URL": api, "GITHUB_REPOSITORY": "acme/facts", "TOKEN": "t0ken"}
    return subprocess.run(
        [program("bash"), "-e", "-c", GUARD["run"]],
        env={"PATH": os.environ["PATH"], **given},
        capture_output=True,
        text=True,
    )


def test_pages_are_opt_in_and_wait_for_the_guard():
    uploads = {step.get("uses", "").partition("@")[0]: step for step in JOBS["scan"]["steps"]}
    assert "if" not in uploads["actions/upload-artifact"]
    assert JOBS["publish"]["if"] == "vars.TFFACTS_PAGES == 'true'"
    assert DEPLOY["uses"].startswith("actions/deploy-pages@")
    assert not {"if", "continue-on-error"} & {*GUARD, *DEPLOY}


def test_the_history_outlives_each_runner(tmp_path):
    origin = checkout(tmp_path / "origin", {"README.md": ""})
    names = ("Restore the history", "Aggregate", "Save the history")
    steps = [step for step in JOBS["scan"]["steps"] if step.get("name") in names]
    command = f'tffacts() {{ {shlex.join(COMMAND)} "$@"; }}\n'
    for night, day in enumerate(["2026-01-01", "2026-01-02", "2026-01-02"]):
        runner = tmp_path / str(night)
        git(tmp_path, "clone", "--depth=1", origin.as_uri(), runner / "kept")
        facts = repo("acme/infra", module("."), scanned_at=f"{day}T03:17:00Z")
        write_facts(facts, directory=runner / "facts")
        for step in steps:
            subprocess.run(
                [program("bash"), "-e", "-c", command + step["run"]],
                cwd=runner / step.get("working-directory", "."),
                env={**os.environ, "GITHUB_STEP_SUMMARY": str(runner / "summary")},
                check=True,
            )
    kept = json.loads(git(origin, "show", "tffacts-history:history.json"))
    assert kept["days"] == ["2026-01-01", "2026-01-02"]
    assert git(origin, "ls-tree", "--name-only", "tffacts-history") == "history.json"
    assert git(origin, "rev-list", "--count", "tffacts-history") == "2"
    assert JOBS["scan"]["permissions"] == {"contents": "write"}


def test_a_private_site_passes():
    with scripted((200, {}, b'{"public": false}')) as server:
        assert run_guard(server.url).returncode == 0
    [request] = server.seen
    assert request.path == "/repos/acme/facts/pages"
    assert request.headers["Authorization"] == "Bearer t0ken"


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (200, b'{"public": true}', "not private"),
        (200, b'{"public": null}', "not private"),
        (200, b"{}", "not private"),
        (200, b"", "not private"),
        (200, b"<html>", "not private"),
        (404, b'{"message": "Not Found"}', "Can't read"),
        (500, b'{"public": false}', "Can't read"),
    ],
)
def test_any_other_answer_stops_the_job(status, body, cause):
    with scripted((status, {}, body)) as server:
        done = run_guard(server.url)
    assert (done.returncode, cause in done.stdout) == (1, True)


def test_no_answer_stops_the_job():
    with refusing() as address:
        assert run_guard(f"http://{address}").returncode == 1
