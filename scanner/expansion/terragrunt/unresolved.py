"""Give up on a question whose answer is not in the repo, and go on with the next."""

from collections.abc import Callable
from typing import TypeVar

from scanner.lang.errors import Exhausted

_T = TypeVar("_T")


class Unresolved(Exception):
    """The answer can't be known from the repo's files."""


def resolved(work: Callable[[], _T]) -> _T | None:
    """Give the result of some work, or None if it can't be known."""
    try:
        return work()
    except (Unresolved, Exhausted, RecursionError):
        return None


def needed(text: str | None) -> str:
    if text is None:
        raise Unresolved
    return text
