"""Run the command in a process forked from one that has done its imports, which cost the most."""

import atexit
import contextlib
import io
import os
import signal
import subprocess
import sys
import time
from collections import defaultdict, deque
from multiprocessing.connection import Pipe, wait
from multiprocessing.reduction import send_handle
from pathlib import Path

from scanner.cli.app import COMMANDS

# Python, the loader or a library reads these only once, before the fork.
_READ_AT_START = ("PYTHON", "PATH", "LANG", "LC_", "TZ", "LD_", "TYPER_")
# Forks share their server's hash seed. Servers take turns, so that two runs in a row still
# differ if the order of a set reaches the output.
_SERVERS_PER_COMMAND = 2
_idle = defaultdict(deque)


def _start_up_settings(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}


_SETTINGS = _start_up_settings(os.environ)


def can_fork(args, env, options):
    """Whether a fork would behave as a new process with these options of `subprocess.run`."""
    return (
        sys.platform == "linux"
        and any(name in COMMANDS for name in args[:1])
        and options.keys() <= {"cwd"}
        and _start_up_settings(env) == _SETTINGS
    )


def run_forked(command, env, timeout, cwd=None):
    """Stand in for `subprocess.run` of `python -m scanner ...`, with both outputs captured."""
    name, deadline = command[3], time.monotonic() + timeout
    idle = _idle[name]
    server = idle.popleft() if len(idle) >= _SERVERS_PER_COMMAND else _start_server(name)
    os.umask(umask := os.umask(0o022))
    server.send((command, env, os.path.abspath(cwd or "."), umask))
    with _pipe_from(server) as stdout, _pipe_from(server) as stderr:
        pid = server.recv()
        try:
            outputs = _read_to_end([stdout, stderr], deadline)
            _ready([server], deadline)
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            raise
    code = server.recv()
    idle.append(server)
    return subprocess.CompletedProcess(command, code, *outputs)


def _start_server(name):
    ours, theirs = Pipe()
    script = Path(__file__).with_name("fork_server.py")
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", script, name, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            cwd=script.parent,
            env=_SETTINGS,
            pass_fds=[theirs.fileno()],
        )
    atexit.register(process.wait)
    atexit.register(process.kill)
    return ours


def _pipe_from(server):
    reader, writer = os.pipe()
    send_handle(server, writer, None)
    os.close(writer)
    return open(reader, "rb", buffering=0)


def _ready(files, deadline):
    ready = wait(files, deadline - time.monotonic())
    if not ready or time.monotonic() > deadline:
        raise TimeoutError("The command did not end in time.")
    return ready


def _read_to_end(pipes, deadline):
    received = {pipe: bytearray() for pipe in pipes}
    while unfinished := [pipe for pipe in pipes if not pipe.closed]:
        for pipe in _ready(unfinished, deadline):
            if chunk := pipe.read(65536):
                received[pipe] += chunk
            else:
                pipe.close()
    # As in `subprocess`, text has universal newlines.
    return [io.TextIOWrapper(io.BytesIO(data), "utf-8").read() for data in received.values()]
