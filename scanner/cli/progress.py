"""A progress bar on standard error, shown only on a terminal."""

import os
import sys
import threading
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_DRAWS = 0.1


class ProgressBar:
    """Counts items, and parts of items. It draws when told to, and so needs no thread."""

    def __init__(self, label: str, total: int) -> None:
        wanted = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
        self._bar = _new_bar(label, total) if wanted else None
        self._under_way: dict[str, float] = {}
        self._finished = 0
        self._drawn_at = 0.0
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def advance(self, item: str, share: float) -> None:
        if self._bar and time.monotonic() - self._drawn_at > _SECONDS_BETWEEN_DRAWS:
            with self._lock:
                self._under_way[item] = share
                self._draw(self._bar)

    def finish(self, item: str) -> None:
        if self._bar:
            with self._lock:
                self._under_way.pop(item, None)
                self._finished += 1
                self._draw(self._bar)

    def show(self, finished: int, total: int) -> None:
        """For work whose amount grows as it is done."""
        if self._bar:
            with self._lock:
                self._finished = finished
                self._bar.update(self._bar.task_ids[0], total=total)
                self._draw(self._bar)

    def _draw(self, bar: "Progress") -> None:
        now = time.monotonic()
        due = now - self._drawn_at > _SECONDS_BETWEEN_DRAWS
        bar.update(bar.task_ids[0], completed=self._finished + sum(self._under_way.values()))
        if due:
            self._drawn_at = now
            bar.refresh()


def _new_bar(label: str, total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    bar = Progress(
        label,
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True, markup=False, highlight=False, emoji=False),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # Else results would move to standard error.
    )
    bar.add_task(label, total=total)
    return bar
