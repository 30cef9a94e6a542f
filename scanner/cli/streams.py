"""Standard output and error that survive a closed pipe, an ASCII locale and hostile text."""

import io
import os
import sys
from typing import Any, TextIO

from scanner.errors import IncompleteError
from scanner.output.formats.text import printable

_INDENT = "  "
_NARROWEST = 20


class _Redirected(io.FileIO):
    """Drops output once its reader has left, so that `| head` can't change the exit code."""

    _broken = False

    def write(self, data: Any, /) -> int:
        if not self._broken:
            try:
                return super().write(data)
            except OSError as error:
                self._broken = True
                if self.fileno() == 1 and not isinstance(error, BrokenPipeError):
                    raise IncompleteError(
                        f"Standard output can't be written: {error.strerror}. Send it elsewhere."
                    ) from None
        return len(data)


def _prepared(stream: TextIO | None, *, line_buffering: bool) -> TextIO:
    if stream is None:  # The caller closed it.
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    # Files and pipes get UTF-8 in every locale: the same input gives the same bytes.
    buffer = io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", "backslashreplace", "\n", line_buffering)


def prepare_streams() -> None:
    sys.stdout = _prepared(sys.stdout, line_buffering=False)
    sys.stderr = _prepared(sys.stderr, line_buffering=True)


def print_error(message: str) -> None:
    _print_labelled("error", message)


def print_warning(message: str) -> None:
    _print_labelled("warning", message)


def print_note(message: str) -> None:
    _print_labelled("note", message)


def _print_labelled(label: str, message: str) -> None:
    lines = [printable(line) for line in f"{label}: {message}".split("\n")]
    if sys.stderr.isatty():  # A log keeps its lines whole, for searching.
        lines = [part for line in lines for part in _wrapped(line)]
    # Later lines are indented, so that a file's name can't pose as a message of its own.
    print(f"\n{_INDENT}".join(lines), file=sys.stderr)


def _wrapped(line: str) -> list[str]:
    """Break between words only, so that a path or a URL can still be copied."""
    import shutil
    import textwrap

    width = max(shutil.get_terminal_size().columns - len(_INDENT), _NARROWEST)
    return textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False) or [""]
