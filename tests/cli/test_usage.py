"""What every command does with a repeated option, `-` as an output, and an early Ctrl-C."""

import os
import subprocess
import sys
import tomllib

import pytest

from tests.harness import PROJECT, tffacts, write_tree

# Sends Ctrl-C when a module is first asked for, in a way that the caller chooses.
INTERRUPTED_IMPORT = """
import pkgutil, signal, sys, time
entry, module, way = sys.argv[1:]
sys.argv[1:] = ["scan", "."]
def send(*_): signal.raise_signal(signal.SIGINT)
class Lost: __del__ = send
class Named: __set_name__ = send
class Finder:
    def find_spec(name, *_):
        if name == module:
            exec(way)
sys.meta_path.insert(0, Finder)
pkgutil.resolve_name(entry)()
"""


@pytest.mark.parametrize(
    ("module", "way"),
    [
        ("typer", "send()"),
        ("scanner.workflows.scan.run", "type('Wrapped', (), {'a': Named()})"),
        ("scanner.workflows.scan.run", "Lost(); time.sleep(20)"),
    ],
)
def test_ctrl_c_during_start_up(module, way):
    entry = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["scripts"]["tffacts"]
    command = [sys.executable, "-c", INTERRUPTED_IMPORT, entry, module, way]
    done = subprocess.run(command, capture_output=True, text=True, timeout=10)
    assert (done.returncode, done.stderr.strip()) == (130, "")


def test_only_an_option_that_takes_one_value_warns_when_repeated():
    done = tffacts("scan", write_tree("a", {"main.tf": ""}), "--out=x", "--out", "facts")
    assert done.stderr == "warning: --out is given 2 times, and only the last is used.\n"
    args = "--baseline gone --baseline facts --sink json --sink csv --skip-invalid --skip-invalid"
    done = tffacts("aggregate", *args.split())
    assert done.stderr == "warning: --baseline is given 2 times, and only the last is used.\n"


@pytest.mark.parametrize(
    "line", ["scan . --out", "org a --out", "aggregate --out", "aggregate --history"]
)
def test_a_dash_is_no_directory(line):
    assert "can't be standard output" in tffacts(*line.split(), "-", code=2).stderr
    assert not os.path.exists("-")
