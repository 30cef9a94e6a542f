"""A replaced file keeps its mode, and the next run removes what a killed one left."""

import os
import signal
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from scanner.lookups.providers.process import running
from tests.harness import tffacts, write_tree

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and locks")

ROOT = {"main.tf": 'provider "aws" { region = "x" }\nresource "aws_vpc" "a" {}\n'}
STALLED_WRITE = """
import pathlib, sys, scanner.files.writing
def content():
    yield bytes(100_000)
    print(flush=True)
    sys.stdin.read()
scanner.files.writing.write_atomic(pathlib.Path("facts/a.json"), content())
"""


def test_every_file_keeps_its_mode():
    def written():
        tffacts("scan", "infra", "--values", "--out", "out/facts")
        tffacts("aggregate", "out/facts", "--out", "out/metrics", "--history", "out/history.json")
        return sorted(path for path in Path("out").rglob("*") if path.is_file())

    write_tree("infra", ROOT)
    for path in (first := written()):
        path.chmod(0o600)
    write_tree("infra", {"more.tf": 'resource "aws_vpc" "b" {}\n'})
    assert written() == first
    assert {stat.S_IMODE(path.stat().st_mode) for path in first} == {0o600}


def test_a_killed_runs_file_is_removed_and_a_living_runs_is_not():
    write_tree("infra", ROOT)
    write_tree("facts", {"mine.tmp": "mine"})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STALLED_WRITE], **pipes) as writer:
        writer.stdout.readline()
        tffacts("scan", "infra")
        assert len(list(Path("facts").glob(".tffacts-*.tmp"))) == 1
        writer.send_signal(signal.SIGKILL)
        writer.wait()
    tffacts("scan", "infra")
    assert sorted(os.listdir("facts")) == ["local__infra.json", "mine.tmp"]


def test_an_edit_removes_one_from_the_work_tree():
    call = 'module "a" {\n  source = "acme/vpc/aws"\n  version = "1.0.0"\n}\n'
    write_tree("infra", {"main.tf": call, ".tffacts-0123456789abcdef.tmp": "half"})
    tffacts("bump", "acme/vpc/aws", "infra", "--to", "1.1.0", "--write")
    assert os.listdir("infra") == ["main.tf"]


def test_a_providers_directory_is_removed(monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as parent:  # A socket needs a short path.
        monkeypatch.setattr(tempfile, "tempdir", parent)
        write_tree(parent, {"tffacts-plugin-killed/socket": "", "tffacts-mine/notes": ""})
        with running(Path(sys.executable)):
            pass
        assert os.listdir(parent) == ["tffacts-mine"]
