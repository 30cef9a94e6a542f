"""The one budget of work. A step is about a microsecond, or some tens of bytes that are built."""

from scanner.lang.errors import Exhausted

CHARACTERS_PER_STEP = 16
STEPS_FOR_ONE = 3_000_000
"""The most that one local, output or block may take, besides what it refers to."""
STEPS_FOR_ALL = 6_000_000

# Once all is spent, small things still get their turn, so that one runaway block hides no other.
# Each may take a share of what is left of the reserve, so it lasts through a thousand runaways.
_RESERVE = 1_000_000
_SHARES_OF_RESERVE = 200


class Budget:
    def __init__(self, for_one: int = STEPS_FOR_ONE, for_all: int = STEPS_FOR_ALL) -> None:
        self._for_one, self._for_all = for_one, for_all
        self._left, self._left_for_all = for_one, for_all
        self.depth = 0
        """How many values are under way, each for the one before, if the evaluator counts them."""

    @classmethod
    def for_scan(cls) -> "Budget":
        """Give that of one module or unit in a scan, which has thousands of them to get through."""
        return cls(for_one=50_000, for_all=100_000)

    def renew(self) -> None:
        """Start afresh, as for the next unit of a stack file."""
        self._left_for_all = self._for_all
        self.start_one()

    def spend(self, steps: int) -> None:
        """Call this before the work is done, or the value is built."""
        if steps > self._left:
            raise Exhausted("the limit on work and on the size of values")
        self._left -= steps
        self._left_for_all -= steps

    def spend_on_text(self, characters: int) -> None:
        self.spend(characters // CHARACTERS_PER_STEP)

    @property
    def is_spent(self) -> bool:
        return self._left_for_all <= 0

    def start_one(self) -> int:
        """Give the next thing its own allowance. Pass the result to `finish_one`."""
        interrupted = self._left
        if self._left_for_all >= self._for_one >= _RESERVE:  # Most runs never get further.
            self._left = self._for_one
            return interrupted
        small = (min(self._left_for_all, 0) + _RESERVE) // _SHARES_OF_RESERVE
        self._left = max(min(self._for_one, self._left_for_all), small)
        return interrupted

    def finish_one(self, interrupted: int) -> None:
        self._left = min(interrupted, self._left_for_all + _RESERVE)
