"""The files that a change touches, under every path that leads to them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from scanner.analysis.repo.places import path_and_parents

_MOST_LINKS_IN_A_ROW = 3


class ChangedFiles:
    def __init__(self, paths: set[str], links: Iterable[tuple[str, str]]) -> None:
        """`links` has each symlink of either side, with the path that it leads to."""
        self.paths = paths
        self._real = {path: path for path in paths}
        """What changed, by each path at which it can be read."""
        by_target: dict[str, list[str]] = {}
        for link, target in links:
            by_target.setdefault(target, []).append(link)
        for _ in range(_MOST_LINKS_IN_A_ROW if by_target else 0):
            self._real = dict(self._through_links(by_target)) | self._real

    def _through_links(self, by_target: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
        for path, real in self._real.items():
            for target in path_and_parents(path):
                yield from (
                    (link + path[len(target) :], real) for link in by_target.get(target, ())
                )

    @property
    def spellings(self) -> Iterable[str]:
        return self._real

    @cached_property
    def directories(self) -> set[str]:
        """Those that hold a changed file, at any depth."""
        return {above for path in self._real for above in (".", *path_and_parents(path))}

    def behind(self, path: str) -> str | None:
        """Give the changed path that affects reading `path`: itself, a link or a submodule."""
        return next(filter(None, map(self._real.get, path_and_parents(path))), None)

    def among(self, paths: Iterable[str]) -> set[str]:
        return set(filter(None, map(self.behind, paths)))
