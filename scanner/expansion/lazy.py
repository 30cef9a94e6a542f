"""Work out each variable, local, output, resource and call once, when it is first wanted."""

from collections.abc import Callable

from scanner.lang.budget import Budget
from scanner.lang.errors import Exhausted
from scanner.lang.values import Value, summary_of
from scanner.loader.bodies import SourcePlace

_MOST_NESTED = 40


class Lazy:
    __slots__ = ("address", "is_guess", "is_muted", "is_running", "place", "value", "work")

    def __init__(self, address: str, place: SourcePlace, work: Callable[[], Value]) -> None:
        self.address, self.place, self.work = address, place, work
        self.value: Value | None = None
        self.is_running = False
        self.is_guess = False
        """Whether its value rests on a collection that a provider may reshape."""
        self.is_muted = False
        """Whether its errors are no problems, as it may never be evaluated in a real plan."""


class _TooNested(Exception):
    pass


class Scheduler:
    """A chain of references may be of any length.

    Before it outgrows Python's stack, the work under way is dropped, and is done again from the
    far end of the chain. So work must record nothing that a second attempt would record twice.
    """

    def __init__(
        self,
        budget: Budget,
        on_cycle: Callable[[list[Lazy]], Value],
        on_limit: Callable[[Lazy, str], Value],
    ) -> None:
        self._budget, self._on_cycle, self._on_limit = budget, on_cycle, on_limit
        self._chain: list[Lazy] = []
        self._nested = 0

    @property
    def current(self) -> Lazy:
        return self._chain[-1]

    def value(self, lazy: Lazy) -> Value:
        if lazy.value is not None:
            return lazy.value
        if lazy.is_running:
            self._budget.spend(len(self._chain))
            return self._on_cycle(self._chain[self._chain.index(lazy) :])
        lazy.is_running = True
        self._chain.append(lazy)
        if self._nested >= _MOST_NESTED:
            raise _TooNested
        if self._nested:
            return self._work_on_last()
        while True:
            try:
                value = self._work_on_last()
            except _TooNested:
                continue
            if not self._chain:
                return value

    def _work_on_last(self) -> Value:
        lazy, interrupted = self._chain[-1], self._budget.start_one()
        height = len(self._chain)
        self._nested += 1
        try:
            value = lazy.work()
            if not isinstance(value, (str, bool)):
                summary_of(value)  # No value that is too large or too deep gets a name.
        except Exhausted as error:
            value = self._on_limit(lazy, error.limit)
        except RecursionError:
            value = self._on_limit(lazy, "the limit on nesting")
        finally:
            self._nested -= 1
            self._budget.finish_one(interrupted)
        for each in self._chain[height - 1 :]:
            each.is_running = False
        del self._chain[height - 1 :]
        lazy.value = value
        return value
