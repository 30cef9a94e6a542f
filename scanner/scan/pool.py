"""Spread the reading of modules over processes, once there is enough of it to repay them."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Self

import msgspec

from scanner.errors import IncompleteError
from scanner.facts.model import Module
from scanner.repos.stopping import raise_if_stopping, stoppable
from scanner.scan.module import ModuleFiles, read_module
from scanner.scan.settings import Settings
from scanner.scan.workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Future

_BATCH_BYTES = 400_000
_BATCHES_PER_WORKER = 3
_BYTES_BEFORE_POOL = 2_000_000


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ModuleReader:
    """Shared by all the scans of a run, from any thread."""

    def __init__(self, settings: Settings, jobs: int) -> None:
        self.settings = settings
        self.workers = Workers(jobs)
        self._bytes_seen = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.workers.close(at_once=bool(failure))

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
            has_room = len(running) < share * (self.workers.count - self.workers.reserved)
            if has_room and (submitted := self._submit(batch, size)):
                running.append(submitted)
            else:
                yield from [read_module(directory, self.settings) for directory in batch]
        while running:
            yield from self._collect(running.popleft())

    def _submit(self, batch: list[ModuleFiles], size: int) -> "Future[bytes] | None":
        self._bytes_seen += size
        if self._bytes_seen < _BYTES_BEFORE_POOL and not self.workers.have_started:
            return None
        return self.workers.submit(partial(_read_batch, batch, self.settings))

    def _collect(self, future: "Future[bytes]") -> list[Module]:
        from concurrent.futures import BrokenExecutor

        try:
            with stoppable(self.workers.interrupt):
                return msgspec.msgpack.decode(future.result(), type=list[Module])
        except BrokenExecutor:
            cure = "It may have run out of memory: try a lower --jobs."
            raise IncompleteError(f"a worker process died. {cure}") from None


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


def _read_batch(batch: list[ModuleFiles], settings: Settings) -> bytes:
    """Answer in MessagePack, which is several times cheaper than pickling the records."""
    return msgspec.msgpack.encode([read_module(directory, settings) for directory in batch])
