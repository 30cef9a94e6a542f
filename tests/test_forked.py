"""A forked run of the command can't be told from one in a new interpreter."""

import os
import sys
from pathlib import Path

import pytest

from tests.forked import can_fork, run_forked
from tests.harness import COMMAND, tffacts, write_tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Runs are forked only on Linux.")


@pytest.mark.parametrize(("target", "code"), [("dépôt", 0), ("absent", 2)])
def test_both_ways_print_and_write_the_same(target, code):
    def outcome(directory, fresh):
        write_tree(directory, {"dépôt/main.tf": 'resource "a" "b" {}\n'})
        env = {"SOURCE_DATE_EPOCH": "0"}
        done = tffacts("scan", target, code=code, cwd=directory, env=env, fresh=fresh)
        files = Path(directory).glob("facts/*.json")
        return done.stdout, done.stderr, [(f.name, f.stat().st_mode, f.read_bytes()) for f in files]

    assert outcome("forked", fresh=False) == outcome("new", fresh=True)


def test_what_a_fork_cannot_honour_gets_a_new_interpreter():
    assert can_fork(["scan"], os.environ | {"TFFACTS_CONFIG": "a"}, {"cwd": "."})
    assert not can_fork(["--version"], os.environ, {})
    assert not can_fork(["scan"], os.environ, {"input": ""})
    for name in ("PATH", "LC_ALL", "PYTHONPATH", "PYTHONHASHSEED"):
        assert not can_fork(["scan"], os.environ | {name: "other"}, {})


def test_a_run_that_hangs_is_stopped():
    os.mkfifo("pipe")
    with pytest.raises(TimeoutError):
        run_forked([*COMMAND, "validate", "pipe"], dict(os.environ), timeout=0.1)
