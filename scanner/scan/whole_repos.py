"""Hand whole repos to workers, so that git, listing and writing run side by side too."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from scanner.facts.outcomes import Outcome
from scanner.scan.workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Future

# Some 1,000 files. Fewer are scanned before a worker has repaid its start.
_INDEX_BYTES_BEFORE_WORKERS = 100_000


def small_checkouts(places: Sequence[Path], jobs: int) -> list[int]:
    """Give the positions of those that are at most one job's share of the work.

    The size of git's index stands for the work, because it is known before anything is listed.
    """
    sizes = [_index_size(place) for place in places]
    total = sum(sizes)
    if jobs == 1 or total < _INDEX_BYTES_BEFORE_WORKERS:
        return []
    return [position for position, size in enumerate(sizes) if 0 < size * jobs <= total]


def _index_size(place: Path) -> int:
    try:
        return os.path.getsize(place / ".git" / "index")
    except OSError:
        return 0


class WholeRepos:
    """This process scans the large repos first, while each worker takes one small repo at a time.

    Whoever runs out of repos helps: this process with small ones, a worker with a large one's
    modules. A repo is known by its position in `in_worker`, which holds a task for each.
    """

    def __init__(
        self, workers: Workers, in_worker: Sequence[Callable[[], Outcome]], small: Sequence[int]
    ) -> None:
        self._workers, self._in_worker = workers, in_worker
        self._small = deque(small)
        self._large = deque(sorted(set(range(len(in_worker))).difference(small)))
        self._handed_over: dict[int, Future[Outcome]] = {}
        self._lock = threading.Lock()

    def outcomes(self, scan_here: Callable[[int], Outcome]) -> Generator[Outcome, None, None]:
        """Give them in order of position."""
        from concurrent.futures import BrokenExecutor

        self._workers.reserved = self._workers.count
        for _ in range(self._workers.count):
            self._hand_over_next()
        scanned_here: dict[int, Outcome] = {}
        for repo in range(len(self._in_worker)):
            while repo not in scanned_here and (other := self._take_unless_done(repo)) is not None:
                scanned_here[other] = scan_here(other)
            try:
                outcome = scanned_here.pop(repo, None) or self._handed_over.pop(repo).result()
            except BrokenExecutor:  # A worker died, perhaps over another repo.
                outcome = scan_here(repo)
            yield outcome

    def _take_unless_done(self, awaited: int) -> int | None:
        with self._lock:
            if (future := self._handed_over.get(awaited)) and future.done():
                return None
            waiting = self._large or self._small
            return waiting.popleft() if waiting else None

    def _hand_over_next(self) -> None:
        with self._lock:
            future = self._workers.submit(self._in_worker[self._small[0]]) if self._small else None
            if future is None:
                self._workers.reserved -= 1
                return
            self._handed_over[self._small.popleft()] = future
        future.add_done_callback(self._go_on)

    def _go_on(self, finished: "Future[Outcome]") -> None:
        """This runs in the pool's thread, so no worker waits for the main thread."""
        if not (finished.cancelled() or finished.exception()):
            self._hand_over_next()
