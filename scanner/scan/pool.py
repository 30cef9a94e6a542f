"""Spread the reading of modules over processes, once there is enough of it to repay them."""

import contextlib
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Self

import msgspec

from scanner.errors import IncompleteError
from scanner.facts.model import Module
from scanner.memory import has_room_for_workers, stop_watching_memory, watch_memory
from scanner.repos.stopping import raise_if_stopping, stoppable
from scanner.scan.module import ModuleFiles, read_module
from scanner.scan.settings import Settings

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

_BATCH_BYTES = 400_000
_BATCHES_PER_WORKER = 3
_BYTES_BEFORE_POOL = 2_000_000
_MAX_WINDOWS_WORKERS = 61


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ModuleReader:
    """Shared by all the scans of a run, from any thread."""

    def __init__(self, settings: Settings, jobs: int) -> None:
        self.settings = settings
        self._jobs = min(jobs, _MAX_WINDOWS_WORKERS) if sys.platform == "win32" else jobs
        if not has_room_for_workers():
            self._jobs = 1
        self._bytes_seen = 0
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._jobs = 1
        if failure:
            self._interrupt_workers()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def read(self, directories: Iterable[ModuleFiles], count: int) -> Iterator[Module]:
        """Give modules in any order. This process is one of the jobs: it reads a batch itself
        whenever the workers have enough waiting, so only a few are held at a time."""
        running: deque[Future[bytes]] = deque()
        for batch, size in _batches(directories):
            raise_if_stopping()
            while running and running[0].done():
                yield from self._collect(running.popleft())
            count -= len(batch)
            # Near the end, a full queue would leave this process waiting with nothing to do.
            share = min(_BATCHES_PER_WORKER, 1 + count // len(batch))
            has_room = len(running) < share * (self._jobs - 1)
            if has_room and (submitted := self._submit(batch, size)):
                running.append(submitted)
            else:
                yield from [read_module(directory, self.settings) for directory in batch]
        while running:
            yield from self._collect(running.popleft())

    def _submit(self, batch: list[ModuleFiles], size: int) -> "Future[bytes] | None":
        with self._lock:
            self._bytes_seen += size
            if self._jobs == 1 or self._bytes_seen < _BYTES_BEFORE_POOL:
                return None
            try:
                self._pool = self._pool or _start_pool(self._jobs - 1)
                interruptible = signal.getsignal(signal.SIGINT) != signal.SIG_IGN
                with _interrupts_held():
                    return self._pool.submit(_read_batch, batch, self.settings, interruptible)
            except (OSError, NotImplementedError, RuntimeError):
                self._jobs = 1  # No processes can be had here, or one has died.
                return None

    def _collect(self, future: "Future[bytes]") -> list[Module]:
        from concurrent.futures import BrokenExecutor

        try:
            with stoppable(self._interrupt_workers):
                return msgspec.msgpack.decode(future.result(), type=list[Module])
        except BrokenExecutor:
            cure = "It may have run out of memory: try a lower --jobs."
            raise IncompleteError(f"a worker process died. {cure}") from None

    def _interrupt_workers(self) -> None:
        """Unlike Ctrl-C, SIGTERM reaches only this process. A killed worker could jam the pool."""
        workers = self._pool._processes if self._pool else None  # There is no public list.
        for pid in list(workers or ()):
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGINT)


def _batches(directories: Iterable[ModuleFiles]) -> Iterator[tuple[list[ModuleFiles], int]]:
    batch: list[ModuleFiles] = []
    size = 0
    for directory in directories:
        batch.append(directory)
        size += sum(len(data) for data in directory.contents.values() if isinstance(data, bytes))
        if size >= _BATCH_BYTES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _start_pool(workers: int) -> "ProcessPoolExecutor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Forking saves each worker the imports, but is safe only on Linux and with no other thread.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    return ProcessPoolExecutor(workers, context, _start_worker)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this. Interrupted while it starts, it would print a traceback."""
    _mask_interrupts(True)
    try:
        yield
    finally:
        _mask_interrupts(False)


def _mask_interrupts(masked: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if masked else signal.SIG_UNBLOCK, [signal.SIGINT])


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Dying between batches would break the pool.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A fork inherits the command's handler.
    _mask_interrupts(False)
    gc.freeze()
    gc.set_threshold(200_000)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read_batch(batch: list[ModuleFiles], settings: Settings, interruptible: bool) -> bytes:
    """Answer in MessagePack, which is several times cheaper than pickling the records."""
    try:
        if interruptible:  # Else Ctrl-C would wait for a huge file to be read.
            signal.signal(signal.SIGINT, signal.default_int_handler)
        watch_memory()
        return msgspec.msgpack.encode([read_module(directory, settings) for directory in batch])
    finally:
        stop_watching_memory()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
