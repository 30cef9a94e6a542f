"""Stop just short of a limit on memory, such as `ulimit -v`, while Python can still say why.

Python needs a little memory to pass an exception through a `try` or a `with`. With none left it
tries again for ever, and runs no signal handler meanwhile.
"""

import os
import signal
import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SECONDS_BETWEEN_CHECKS = 0.005
_SPARE_BYTES = 12 << 20
_BYTES_FOR_WORKERS = 1 << 30
_SIZES = "/proc/self/statm"


def _limits() -> dict[int, int]:
    """Give the limits that are set, by the column of /proc/self/statm that each one bounds."""
    if sys.platform != "linux" or not os.path.exists(_SIZES):
        return {}
    import resource

    kinds = {0: resource.RLIMIT_AS, 5: resource.RLIMIT_DATA}
    limits = {column: resource.getrlimit(kind)[0] for column, kind in kinds.items()}
    return {column: limit for column, limit in limits.items() if limit > 0}


def has_room_for_workers() -> bool:
    """A pool has threads, each of which reserves some 70 MiB. It hangs if one can't start."""
    return all(limit >= _BYTES_FOR_WORKERS for limit in _limits().values())


def watch_memory() -> None:
    """Raise `MemoryError` in the main thread when this process grows close to its limit."""
    if not (limits := _limits()):
        return
    most = {column: limit - _SPARE_BYTES for column, limit in limits.items()}

    def check(*_: object) -> None:
        with open(_SIZES, "rb", buffering=0) as file:
            pages = file.read(200).split()
        for column, allowed in most.items():
            if (used := int(pages[column]) * os.sysconf("SC_PAGE_SIZE")) > allowed:
                most[column] = (used + limits[column]) // 2  # Leaves room to clean up.
                raise MemoryError

    signal.signal(signal.SIGVTALRM, check)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_BETWEEN_CHECKS, _SECONDS_BETWEEN_CHECKS)


def stop_watching_memory() -> None:
    if sys.platform == "linux":
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def is_out_of_memory(error: Exception) -> bool:
    """A thread's stack and a library's code take memory too."""
    signs = ("can't start new thread", "failed to map segment", "Cannot allocate memory")
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)


def freeing_memory(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """If memory runs out, let go of what the function holds before anyone hears of it."""

    is_limited = bool(_limits())

    @wraps(function)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return function(*args, **kwargs)
        except MemoryError:
            pass  # The error's traceback keeps the function's variables alive.
        except SystemError:  # What Python 3.11 raises if it has no memory for a call.
            if not is_limited:
                raise
        raise MemoryError

    return guarded
