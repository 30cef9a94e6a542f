"""The example workflow deploys the dashboard only on request, and only to a private site."""

import os
import subprocess

import pytest
import yaml

from tests.harness import PROJECT, program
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
