"""What expressions evaluate to. The items of a collection are worked out only when wanted."""

import re
from collections.abc import Callable
from typing import TypeAlias

Result: TypeAlias = "str | bool | int | float | list[Lazy] | dict[str, Lazy] | None"

MAX_SIZE = 16_384
"""The most characters in a computed string, or items in a computed collection."""

HIDDEN = "\0"
"""Stands in a string for a directory whose path depends on the machine."""


class Unresolved(Exception):
    """The value can't be known from the files alone."""


class Invalid(Unresolved):
    """The expression is certain to fail, so `try` goes on to its next one."""


class Exhausted(Unresolved):
    """The budget is spent. Another attempt at the same value may get further."""


class Lazy:
    """A value that is worked out once. One that needs itself is unresolved."""

    __slots__ = ("_is_known", "_value", "_work")

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work: Callable[[], Result] | None = work
        self._is_known = False
        self._value: Result = None

    def get(self) -> Result:
        if self._is_known:
            return self._value
        work, self._work = self._work, None
        if work is None:
            raise Unresolved
        try:
            self._value, self._is_known = work(), True
        except Exhausted:
            self._work = work
            raise
        except Invalid:
            raise Unresolved from None  # No `try` around a reference catches this.
        return self._value


def known(value: Result) -> Lazy:
    return Lazy(lambda: value)


def as_string(value: Result) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and re.fullmatch(r"-?[0-9]{1,6}\.[0-9]{1,6}", str(value)):
        return str(value).removesuffix(".0")
    if isinstance(value, str | int):
        return str(value)
    raise Unresolved


def as_visible(value: Result) -> str:
    """Give a string that is the same on every machine."""
    if HIDDEN in (text := as_string(value)):
        raise Unresolved
    return text


def as_integer(value: Result) -> int:
    if not re.fullmatch("-?[0-9]{1,18}", text := as_string(value)):
        raise Unresolved
    return int(text)


def as_bool(value: Result) -> bool:
    if (text := as_string(value)) not in ("true", "false"):
        raise Unresolved
    return text == "true"


def as_list(value: Result) -> list[Lazy]:
    if not isinstance(value, list):
        raise Unresolved
    return value


def as_object(value: Result) -> dict[str, Lazy]:
    if not isinstance(value, dict):
        raise Unresolved
    return value


def check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise Unresolved


def joined(separator: str, pieces: list[str]) -> str:
    check_size(sum(map(len, pieces)) + len(separator) * (len(pieces) - 1))
    return separator.join(pieces)


def equal(left: Result, right: Result) -> bool:
    """Collections are left unresolved: their equality depends on types, which aren't kept."""
    if left is None or right is None:
        return left is right
    if isinstance(left, str) == isinstance(right, str):
        return as_visible(left) == as_visible(right)
    return False
