"""Workers take whole repos, give the same facts, and stop when they are told to."""

import os
import select
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from scanner.scan import workers
from tests.harness import COMMAND, checkout, tffacts, write_tree

NAMES = ["a", "large", "b", "c"]


def test_a_worker_that_was_interrupted_between_tasks_starts_no_other():
    pool = workers.Workers(jobs=2)
    interval = sys.getswitchinterval()
    try:
        assert pool.submit(int).result(30) == 0
        pool.interrupt()
        assert isinstance(pool.submit(int).exception(30), KeyboardInterrupt)
    finally:
        pool.close(at_once=False)
        sys.setswitchinterval(interval)


@pytest.fixture(scope="module")
def repos(tmp_path_factory):
    """Long names make git's index large enough for workers to start."""
    top = tmp_path_factory.mktemp("repos")
    padding = {f"{n:0200}": "" for n in range(400)}
    return [
        checkout(top / name, {"main.tf": f'variable "{name}" {{}}\n'} | (padding if large else {}))
        for name, large in zip(NAMES, (False, True, False, False), strict=True)
    ]


def with_git_that_first_runs(script):
    """Give an environment in which `script` runs as repo `a` is opened, which a worker does."""
    wrapper = f'case "$*" in */a/.git*ls-files*) {script};; esac; exec {shutil.which("git")} "$@"'
    directory = write_tree(Path("bin").resolve(), {"git": f"#!/bin/sh\n{wrapper}\n"})
    (directory / "git").chmod(0o755)
    return {"PATH": f"{directory}{os.pathsep}{os.environ['PATH']}"}


def test_the_facts_and_their_order_are_those_of_one_job(repos):
    def scan(jobs):
        Path("facts/local__b.json/in-the-way").mkdir(parents=True)
        done = tffacts("scan", *repos, "--jobs", jobs, code=3, env={"SOURCE_DATE_EPOCH": "0"})
        facts = {path.name: path.read_bytes() for path in Path("facts").iterdir() if path.is_file()}
        shutil.rmtree("facts")
        return done.stdout, done.stderr, facts

    alone = scan(1)
    assert len(alone[2]) == 3
    assert scan(2) == scan(3) == alone


def test_a_dead_workers_repo_is_scanned_again(repos):
    env = with_git_that_first_runs("mkdir killed && kill -KILL $PPID")
    assert "4 repos" in tffacts("scan", *repos, "--jobs", 2, env=env).stdout
    assert Path("killed").exists()


def ignoring(names, repos):
    """Give a scan that starts with signals ignored: HUP under `nohup`, INT after a script's `&`."""
    script = "".join(f"trap '' {name}; " for name in names) + 'exec "$@"'
    return ["sh", "-c", script, "sh", *COMMAND, "scan", *repos, "--jobs", "2"]


def test_workers_ignore_the_signals_that_the_scan_does(repos):
    env = with_git_that_first_runs("kill -INT $PPID; kill -HUP $PPID; echo >>opened")
    command = ignoring(["INT", "HUP"], repos)
    subprocess.run(command, env=os.environ | env, check=True, capture_output=True, timeout=60)
    assert Path("opened").read_text() == "\n"


@pytest.mark.parametrize(
    ("send", "number", "ignored"),
    [
        (os.kill, signal.SIGINT, []),
        (os.kill, signal.SIGTERM, []),
        (os.kill, signal.SIGTERM, ["INT"]),
        (os.killpg, signal.SIGINT, []),
        (os.killpg, signal.SIGTERM, []),
        (os.killpg, signal.SIGHUP, []),
    ],
)
def test_a_signal_ends_a_workers_git(repos, send, number, ignored):
    os.mkfifo("pipe")
    # `cat` ends once the worker has finished starting git, and waits for it.
    env = os.environ | with_git_that_first_runs("cat; exec 9>pipe; echo >&9; exec sleep 90")
    command = ignoring(ignored, repos)
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, env=env, start_new_session=True) as scan,
        open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe,
    ):
        assert select.select([pipe], [], [], 30)[0]
        assert pipe.read(1)
        send(scan.pid, number)
        assert (scan.wait(30), scan.stderr.read().strip()) == (130, b"")
        assert select.select([pipe], [], [], 30)[0]
        assert pipe.read(1) == b""
    assert not Path("facts/local__a.json").exists()
