"""Bound the work of wiring. Calls repeat their source and iterators a `for_each`, at any length."""

from collections.abc import Sequence

from scanner.bundle.model import MAX_REFERENCES
from scanner.bundle.wiring.traversals import Traversal
from scanner.errors import InputError

MAX_STEPS = 20 * MAX_REFERENCES
SPLIT = "Split the configuration into smaller root modules."

_CHARACTERS_PER_STEP = 128


class Budget:
    def __init__(self) -> None:
        self._spent = 0

    def spend(self, steps: int, characters: int = 0) -> None:
        self._spent += steps + characters // _CHARACTERS_PER_STEP
        if self._spent > MAX_STEPS:
            raise InputError(f"The plan has too many references to follow. {SPLIT}")

    def spend_on(self, reads: Sequence[Traversal]) -> None:
        if reads:
            self.spend(len(reads), sum(len(step) for read in reads for step in read))
