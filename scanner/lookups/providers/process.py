"""Run a provider without the user's environment, and leave no process or socket behind."""

import contextlib
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from scanner.lookups.providers.protocol import PROTOCOLS
from scanner.lookups.providers.schema import ProviderError
from scanner.repos.scratch import swept_directory
from scanner.repos.stopping import kill_session, stoppable

# Public, and the same for every provider: it only shows that a host meant to start a plugin.
_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
_INHERITED = ("PATH", "SYSTEMROOT")
_DIRECTORIES = ("PLUGIN_UNIX_SOCKET_DIR", "HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP")
# A socket's whole path must fit in about 100 bytes.
_LONGEST_PARENT = 53
_LONGEST_LINE = 4096
_SECONDS_TO_EXIT = 1

Process = subprocess.Popen[bytes]


@contextlib.contextmanager
def running(binary: Path) -> Iterator[Process]:
    with contextlib.ExitStack() as stack:
        try:
            process = _start(binary, stack.enter_context(_private_directory()))
        except OSError as error:
            raise ProviderError(
                f"can't be run: {error.strerror}. Give an executable built for this platform."
            ) from None
        stack.callback(process.wait)
        # A provider ignores SIGINT and has nothing to save. Its children may outlive it.
        stack.callback(kill_session, process)
        with stoppable(lambda: kill_session(process)):
            yield process


def first_line(process: Process, seconds: float) -> bytes:
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_drain, args=(process.stdout, lines), daemon=True).start()
    try:
        with stoppable(lambda: lines.put(b"")):
            line = lines.get(timeout=seconds)
    except queue.Empty:
        raise ProviderError(
            f"gave no plugin handshake in {seconds:g} seconds. "
            "If it is a provider, raise scan.timeout_seconds."
        ) from None
    if not line:
        cause = ending(process) or "closed its output"
        raise ProviderError(f"{cause} before any plugin handshake. Check that it is a provider.")
    return line


def ending(process: Process) -> str | None:
    """Say how the process ended, if it has or is about to."""
    try:
        code = process.wait(_SECONDS_TO_EXIT)
    except subprocess.TimeoutExpired:
        return None
    return f"exited with code {code}" if code >= 0 else f"died of signal {-code}"


def _private_directory() -> contextlib.AbstractContextManager[str]:
    parent = tempfile.gettempdir()
    if sys.platform != "win32" and (len(os.fsencode(parent)) > _LONGEST_PARENT or "|" in parent):
        parent = "/tmp"
    return swept_directory(parent, "tffacts-plugin-")


def _start(binary: Path, directory: str) -> Process:
    environment = {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(_DIRECTORIES, directory),
        "TF_PLUGIN_MAGIC_COOKIE": _COOKIE,
        "PLUGIN_PROTOCOL_VERSIONS": ",".join(PROTOCOLS),
        "CHECKPOINT_DISABLE": "1",
    }
    return subprocess.Popen(
        [binary.absolute()],
        bufsize=0,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=directory,
        env=environment,
        start_new_session=True,
    )


def _drain(output: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    """Read on after the first line, or a talkative provider would block on a full pipe."""
    with output:
        lines.put(output.readline(_LONGEST_LINE))
        while output.read(1 << 16):
            pass
