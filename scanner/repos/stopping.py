"""End a run's child processes from one place, since a signal reaches only the main thread."""

import contextlib
import threading
from collections.abc import Callable, Iterator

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
