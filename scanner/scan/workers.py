"""Worker processes that start on first use, stop when told to and never outlive the command."""

import contextlib
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from scanner.runtime.memory import has_room_for_workers, stop_watching_memory, watch_memory

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Result = TypeVar("Result")

_MAX_WINDOWS_JOBS = 61
# A terminal sends its signals to the workers too. They ignore them, since only the command knows
# whether to stop, as under `nohup`. It then tells them with a signal that has no other meaning.
if sys.platform == "win32":
    _FROM_TERMINAL, _STOP = (signal.SIGINT,), signal.SIGTERM
else:
    _FROM_TERMINAL, _STOP = (signal.SIGINT, signal.SIGHUP), signal.SIGUSR1
_HANDLED = {*_FROM_TERMINAL, _STOP, signal.SIGTERM}
# A thread takes each answer from a pipe in pieces, and waits this long for its turn at each
# while the main thread is busy. With Python's 5 ms, the worker would stand still meanwhile.
_SECONDS_PER_TURN = 0.0002

_received: list[int] = []
"""In a worker: the signals that have told it to stop."""


class Workers:
    """This process is one of the jobs, so there is one worker fewer. Any thread may submit."""

    def __init__(self, jobs: int) -> None:
        jobs = min(jobs, _MAX_WINDOWS_JOBS) if sys.platform == "win32" else jobs
        self.count = jobs - 1 if has_room_for_workers() else 0
        self.reserved = 0
        """How many are kept busy with whole repos."""
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    @property
    def have_started(self) -> bool:
        return self._pool is not None

    def submit(self, task: Callable[[], Result]) -> "Future[Result] | None":
        """Give None if no worker can take it."""
        with self._lock:
            if not self.count:
                return None
            try:
                self._pool = self._pool or _start_pool(self.count)
                with _signals_held():
                    return self._pool.submit(_run_task, task)
            except (OSError, NotImplementedError, RuntimeError):
                self.count = 0  # No processes can be had here, or one has died.
                return None

    def interrupt(self) -> None:
        """End the tasks, those that wait too. Killing a worker could jam the pool."""
        workers = self._pool._processes if self._pool else None  # There is no public list.
        for pid in list(workers or ()):
            with contextlib.suppress(OSError):
                os.kill(pid, _STOP)

    def close(self, at_once: bool) -> None:
        self.count = 0
        if at_once:
            self.interrupt()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start_pool(workers: int) -> "ProcessPoolExecutor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Forking saves each worker the imports, but is safe only on Linux and with no other thread.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    sys.setswitchinterval(_SECONDS_PER_TURN)
    with _signals_held():  # Else a hang-up would kill the resource tracker that `spawn` starts.
        return ProcessPoolExecutor(workers, context, _start_worker)


@contextlib.contextmanager
def _signals_held() -> Iterator[None]:
    """Workers and threads inherit this.

    A worker that is interrupted while it starts would print a traceback. A thread that took a
    signal would leave the main thread, which handles it, asleep.
    """
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, _HANDLED)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    for number in _FROM_TERMINAL:
        signal.signal(number, signal.SIG_IGN)
    _set_idle_signals()
    gc.freeze()
    gc.set_threshold(200_000)
    with _signals_held():
        threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _HANDLED)


def _set_idle_signals() -> None:
    signal.signal(_STOP, _note)  # Dying between tasks would break the pool.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A fork inherits the command's handler.


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_task(task: Callable[[], Result]) -> Result:
    """A signal unwinds the task, so that it stops its git and removes a half-written file."""
    try:
        try:
            signal.signal(signal.SIGTERM, _unwind)
            signal.signal(_STOP, _unwind)
            if _received:
                raise KeyboardInterrupt
            watch_memory()
            return task()
        finally:
            stop_watching_memory()
            _set_idle_signals()
    finally:
        if signal.SIGTERM in _received:
            os._exit(1)


def _note(number: int, _: object) -> None:
    _received.append(number)


def _unwind(number: int, _: object) -> None:
    _received.append(number)
    if len(_received) == 1:  # A second signal would cut the cleaning up short.
        raise KeyboardInterrupt
