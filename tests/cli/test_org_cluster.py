"""`org --scheduler` on a real Dask cluster on loopback."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.cli.org_runs import CHANGED, FILES, add, configure, org, started, stored, until
from tests.cli.org_runs import hub as hub
from tests.github_server import HANG
from tests.gitlab_server import TOKEN as GITLAB_TOKEN
from tests.gitlab_server import gitlab_server
from tests.harness import tffacts

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WORKER_TOKEN = "ghp_onlyTheWorkersHaveThis"


class Cluster:
    """Each process runs in a directory of its own, so none can see the facts."""

    def __init__(self):
        self.processes = []
        self.address = ""

    def start_scheduler(self):
        file = Path("scheduler.json").resolve()
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, *args):
        return self._start("worker", self.address, "--no-nanny", "--nthreads", "2", *args)

    def _start(self, *args):
        home = tempfile.mkdtemp(dir=Path.cwd())
        env = os.environ | {"GITHUB_TOKEN": WORKER_TOKEN, "TMPDIR": home, "TFFACTS_CONFIG": ""}
        with Path(home, "log").open("w") as log:
            command = [sys.executable, "-m", "dask", *args, *LOOPBACK]
            self.processes.append(subprocess.Popen(command, cwd=home, env=env, stderr=log))
        return self.processes[-1]


@pytest.fixture
def cluster(hub):
    hub.issue(WORKER_TOKEN, "acme", expires=float("inf"))
    cluster = Cluster()
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def test_a_killed_workers_jobs_are_redone_with_the_workers_own_token(hub, cluster):
    add(hub, *range(4))
    hub.add("acme/new")
    _check_refusals(hub, cluster)
    doomed = cluster.add_worker()
    hub.add(
        "acme/root", {"main.tf": 'provider "aws" { region = "x" }\nresource "aws_vpc" "a" {}\n'}
    )
    org("--out", "alone", "--values")
    hub.requests.clear()
    hub.fail(HANG, on="git", repo="acme/3", times=1)
    with started("--scheduler", cluster.address, "--strict", "--values") as run:
        until(lambda: any(request.subject == "acme/3" for request in hub.requests))
        cluster.add_worker()
        doomed.kill()
        assert run.wait(90) == 0, run.stderr.read()
    assert stored() == stored("alone")
    instances = "instances/acme__root.jsonl.gz"
    assert Path("facts", instances).read_bytes() == Path("alone", instances).read_bytes()
    assert {hub.token_in(each) for each in hub.requests if each.kind == "git"} == {WORKER_TOKEN}

    hub.requests.clear()
    hub.fail(HANG, on="git")
    hub.push("acme/0", CHANGED)
    configure(hub.config(), "[scan]\ntimeout_seconds = 3")
    with started("--scheduler", cluster.address) as run:
        until(lambda: hub.count("git"))
        cluster.scheduler.kill()
        errors = run.communicate(timeout=60)[1]
    assert (run.returncode, "Traceback" in errors) == (3, False), errors
    assert "stopped answering" in errors
    assert {each.subject for each in hub.requests if each.kind == "git"} == {"acme/0"}
    assert stored() == stored("alone")


def _check_refusals(hub, cluster):
    configure(hub.config(), "[scan]\ntimeout_seconds = 2")
    assert "has had no worker" in org("--scheduler", cluster.address, code=3).stderr
    configure(hub.config())
    old = cluster.add_worker("--preload", "import scanner; scanner.__version__ = '0.0.0'")
    assert "has tffacts 0.0.0" in org("--scheduler", cluster.address, code=3).stderr
    assert hub.count("git") == 0
    old.kill()


def test_a_scheduler_that_is_not_there_is_reported(hub):
    add(hub, "a")
    configure(hub.config(), "[scan]\ntimeout_seconds = 1")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert "No Dask scheduler answered" in org("--scheduler", address, code=3).stderr
    assert "is not an address" in org("--scheduler", "tcp://127.0.0.1:x", code=2).stderr


def test_workers_use_their_own_credentials_for_gitlab_and_for_a_list(hub, cluster, monkeypatch):
    with gitlab_server() as lab:
        lab.add("acme/sub/a", FILES | {"CODEOWNERS": "[All] @ops\n*\n"})
        configure(lab.config())
        monkeypatch.setenv("GITLAB_TOKEN", GITLAB_TOKEN)
        cluster.add_worker()
        org("--forge", "gitlab", "--scheduler", cluster.address)
        url = lab.url.replace("//", f"//oauth2:{GITLAB_TOKEN}@")
        Path("repos.txt").write_text(f"{url}/acme/sub/a.git")
        tffacts("org", "--from", "repos.txt", "--out", "listed", "--scheduler", cluster.address)
    for out in ("facts", "listed"):
        assert [json.loads(each)["owners"] for each in stored(out).values()] == [["ops"]]
