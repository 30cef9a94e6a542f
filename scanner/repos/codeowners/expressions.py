"""Match a path against all the rules of a CODEOWNERS file at once."""

from collections.abc import Sequence

_MOST_BYTES_COMPILED = 64 << 20


class TooManyRules(Exception):
    """The file is too large to compile, which takes tens of thousands of rules."""


class Expressions:
    """Regular expressions in Go's syntax, known by their places. None can make RE2 backtrack."""

    def __init__(self, expressions: Sequence[str]) -> None:
        self.valid: list[int] = []
        """The places of those that RE2 accepts. The others match nothing."""
        if not expressions:
            return
        import re2  # type: ignore[import-untyped]

        options = re2.Options()
        options.log_errors, options.max_mem = False, _MOST_BYTES_COMPILED
        self._set = re2.Set.SearchSet(options)
        for place, expression in enumerate(expressions):
            try:
                self._set.Add(expression)
            except re2.error:
                continue
            self.valid.append(place)
        try:
            self._set.Compile()
        except re2.error:
            raise TooManyRules from None

    def matching(self, path: str) -> list[int]:
        """Give the places of those that match, in order."""
        found = self._set.Match(path.encode(errors="replace")) if self.valid else None
        return sorted(self.valid[number] for number in found or ())
