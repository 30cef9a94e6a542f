"""Patterns for repo-relative paths, as the config writes them."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase


class PathPatterns:
    """A pattern with a slash matches from the repo root; any other matches the last name.

    `*`, `?` and `[...]` stay within one name. `**` stands for any number of names.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self._names: set[str] = set()
        self._globs: list[list[str]] = []
        for pattern in patterns:
            pattern = pattern.rstrip("/")
            if "/" in pattern:
                self._globs.append([name for name in pattern.split("/") if name not in ("", ".")])
            elif any(sign in pattern for sign in "*?["):
                self._globs.append(["**", pattern])
            else:
                self._names.add(pattern)

    def match(self, path: str) -> bool:
        if path.rpartition("/")[2] in self._names:
            return True
        return bool(self._globs) and any(_matches(glob, path.split("/")) for glob in self._globs)


def _matches(glob: Sequence[str], names: Sequence[str]) -> bool:
    reached = {0}  # How many names the pattern so far can have covered.
    for part in glob:
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}
    return len(names) in reached
