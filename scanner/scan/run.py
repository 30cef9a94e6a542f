"""Run many scans, so that one that fails or waits holds up no other."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from queue import SimpleQueue
from typing import TypeVar

from scanner.repos.stopping import stopping

Job = TypeVar("Job")
Result = TypeVar("Result")

_SECONDS_TO_STOP = 3


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], threads: int
) -> Generator[Result, None, None]:
    """Give results as they come. The threads wait for git while processes parse.

    An interruption, a failure or closing the generator stops the work that is under way.
    """
    if min(threads, len(jobs)) <= 1:
        yield from map(work, jobs)
        return
    waiting = deque(jobs)
    results: SimpleQueue[tuple[Result] | BaseException] = SimpleQueue()
    # Daemons, as one that waits for a server or reads a huge file must not hold up the exit.
    workers = [
        threading.Thread(target=_serve, args=(work, waiting, results), daemon=True)
        for _ in range(min(threads, len(jobs)))
    ]
    try:
        for worker in workers:
            worker.start()
        for _ in jobs:
            result = results.get()
            if isinstance(result, BaseException):
                raise result
            yield result[0]
    except BaseException:
        waiting.clear()
        _stop(workers)
        raise


def _serve(
    work: Callable[[Job], Result],
    waiting: deque[Job],
    results: SimpleQueue[tuple[Result] | BaseException],
) -> None:
    while True:
        try:
            job = waiting.popleft()
        except IndexError:
            return
        try:
            results.put((work(job),))
        except BaseException as error:
            results.put(error)


def _stop(workers: Sequence[threading.Thread]) -> None:
    deadline = time.monotonic() + _SECONDS_TO_STOP
    with stopping():
        for worker in filter(threading.Thread.is_alive, workers):
            worker.join(max(0, deadline - time.monotonic()))
