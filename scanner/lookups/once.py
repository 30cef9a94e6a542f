"""Do each piece of work once in a run, whichever threads ask, and whether or not it fails."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from scanner.errors import TffactsError

Answer = TypeVar("Answer")


class Once(Generic[Answer]):
    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._outcomes: dict[Hashable, Answer | TffactsError] = {}

    def get(self, key: Hashable, work: Callable[[], Answer]) -> Answer:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._outcomes:
                try:
                    self._outcomes[key] = work()
                except TffactsError as error:
                    self._outcomes[key] = error
        outcome = self._outcomes[key]
        if isinstance(outcome, TffactsError):
            raise outcome.with_traceback(None)
        return outcome
