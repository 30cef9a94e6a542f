"""Turn Ctrl-C, SIGTERM and SIGHUP into one clean stop of the running command."""

import os
import signal
import sys
import threading
from collections.abc import Callable

from scanner.errors import Exit

_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_SECONDS_TO_RETRY = 0.01
_received: list[int] = []


def unwind_on_signals() -> None:
    _handle(_interrupt)
    sys.unraisablehook = _on_unraisable


def exit_on_signals() -> None:
    """For when the command is over, and nothing would catch an exception."""
    _handle(lambda *_: os._exit(Exit.INTERRUPTED))


def was_interrupted() -> bool:
    """Python and libraries may wrap the interruption in another error, above all in an import."""
    return bool(_received)


def _handle(handler: Callable[[int, object], object]) -> None:
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # As `nohup` leaves SIGHUP.
            signal.signal(number, handler)


def _interrupt(number: int, _: object) -> None:
    _handle(lambda *_: None)  # A second signal would cut the cleaning up short.
    _received.append(number)
    raise KeyboardInterrupt


def _on_unraisable(lost: "sys.UnraisableHookArgs") -> None:
    """An exception in a finalizer goes nowhere, so the signal is sent again."""
    if lost.exc_type is KeyboardInterrupt and _received:
        _handle(_interrupt)
        threading.Timer(_SECONDS_TO_RETRY, os.kill, [os.getpid(), _received.pop()]).start()
    elif lost.exc_type is not MemoryError:
        sys.__unraisablehook__(lost)
