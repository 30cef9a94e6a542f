"""Signals and time-outs end git with its children, and leave no temporary repo."""

import os
import select
import signal
import subprocess
from types import SimpleNamespace

import pytest

from tests.harness import COMMAND, checkout, tffacts, write_tree

URLS = [f"ssh://127.0.0.1/acme/{name}" for name in "ab"]
REF = ("--ref", "1" * 40)


@pytest.fixture
def stuck(tmp_path, monkeypatch):
    """Stand in for ssh with a program that hangs, and holds a pipe open while it lives."""
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    temporary = write_tree(tmp_path / "temporary", {})
    monkeypatch.setenv("GIT_SSH_VARIANT", "simple")
    monkeypatch.setenv("GIT_SSH_COMMAND", f"exec 9>{tmp_path}/pipe; echo $$ >&9; exec sleep 90 #")
    monkeypatch.setenv("TMPDIR", str(temporary))

    def read():
        assert select.select([pipe], [], [], 30)[0]
        return os.read(pipe, 100)

    def wait_for_end():
        while read():
            pass

    yield SimpleNamespace(read=read, wait_for_end=wait_for_end, temporary=temporary)
    os.close(pipe)


@pytest.mark.parametrize(("number", "urls"), [(signal.SIGINT, URLS[:1]), (signal.SIGTERM, URLS)])
def test_a_signal(stuck, number, urls):
    command = [*COMMAND, "scan", *urls, *REF, "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert stuck.read()
        process.send_signal(number)
        assert (process.wait(30), process.stderr.read().strip()) == (130, b"")
    stuck.wait_for_end()
    assert not list(stuck.temporary.iterdir())


def test_a_time_out(stuck):
    write_tree(".", {"tffacts.toml": "[scan]\ntimeout_seconds = 1\n"})
    assert "scan.timeout_seconds" in tffacts("scan", URLS[0], *REF, code=3).stderr
    stuck.wait_for_end()
    assert not list(stuck.temporary.iterdir())


def test_only_a_dead_runs_repo_is_swept(stuck, tmp_path):
    url = checkout(tmp_path / "infra", {"main.tf": ""}).as_uri()
    with subprocess.Popen([*COMMAND, "scan", URLS[0], *REF]) as process:
        ssh = int(stuck.read())
        tffacts("scan", url)
        process.kill()
    os.kill(ssh, signal.SIGKILL)
    assert len(list(stuck.temporary.iterdir())) == 1
    tffacts("scan", url, "--no-cache")
    assert not list(stuck.temporary.iterdir())
