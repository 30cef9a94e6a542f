"""End a run's child processes from one place, since a signal reaches only the main thread."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

_lock = threading.Lock()
_stops: list[Callable[[], None]] = []
_stopping = threading.Event()


def raise_if_stopping() -> None:
    if _stopping.is_set():
        raise KeyboardInterrupt


@contextlib.contextmanager
def stoppable(stop: Callable[[], None]) -> Iterator[None]:
    """Have `stop` called if the run is stopped during the block."""
    with _lock:
        _stops.append(stop)
    try:
        raise_if_stopping()
        yield
    finally:
        with _lock:
            _stops.remove(stop)


@contextlib.contextmanager
def stopping() -> Iterator[None]:
    """Stop all that is under way, and let nothing start during the block."""
    _stopping.set()
    try:
        with _lock:
            for stop in _stops:
                stop()
        yield
    finally:
        _stopping.clear()


def kill_session(process: "Popen[bytes]") -> None:
    """Kill a process that has a session of its own, and all that it started."""
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            import subprocess

            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
