"""Run `org` against the stand-in for GitHub, and read what it leaves."""

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from tests.github_server import github_server
from tests.harness import COMMAND, tffacts

FILES = {"main.tf": 'resource "aws_s3_bucket" "a" {}\n'}
CHANGED = {"more.tf": 'resource "aws_s3_bucket" "b" {}\n'}


@pytest.fixture
def hub(monkeypatch):
    with github_server() as server:
        configure(server.config())
        monkeypatch.setenv("TFFACTS_CONFIG", str(Path("config.toml").resolve()))
        monkeypatch.setenv("GITHUB_TOKEN", server.token)
        monkeypatch.setenv("SOURCE_DATE_EPOCH", "1767323045")
        yield server


def configure(*tables):
    Path("config.toml").write_text("\n".join(tables))


def add(hub, *names, **fields):
    return [hub.add(f"acme/{name}", FILES, **fields) for name in names]


def org(*args, **options):
    return tffacts("org", "acme", *args, **options)


@contextlib.contextmanager
def started(*args):
    """Start a run in a process group of its own, and leave nothing of the group behind."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "org", "acme", *args], process_group=0, **pipes) as run:
        try:
            yield run
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, 9)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def stored(out="facts"):
    return {path.name: path.read_bytes() for path in Path(out).glob("*.json")}


def facts(name):
    return json.loads(Path(f"facts/acme__{name}.json").read_bytes())


def seed(*names):
    """Store facts for these repos, as copies of those of acme/a."""
    model = facts("a")
    for name in names:
        copy = model | {"repo": name, "org": name.rpartition("/")[0]}
        Path(f"facts/{name.replace('/', '__')}.json").write_text(json.dumps(copy))


def report(out="facts"):
    [path] = Path(out).glob("meta/run.acme.*json")
    return json.loads(path.read_bytes())


def statuses(out="facts"):
    return {run["repo"].partition("/")[2]: run["status"] for run in report(out)["repos"]}
