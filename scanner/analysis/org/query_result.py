"""What `query` answers, and how much of the org its instances leave out."""

from typing import Any

from msgspec import Struct

from scanner.analysis.repo.view import RepoView

QUERY_VERSION = 1


class QueryResult(Struct, frozen=True):
    """Each row has a JSON value for each of the `columns`, whose names are distinct."""

    schema_version: int
    columns: list[str]
    rows: list[dict[str, Any]]


class Reach(Struct):
    """A root counts once, whatever its environments. A repo without roots has nothing to expand."""

    roots: int = 0
    units: int = 0
    undecided: int = 0
    roots_with_problems: int = 0
    repos_expanded: int = 0
    repos_not_expanded: int = 0

    def add(self, repo: RepoView) -> None:
        if repo.values is None:
            self.repos_not_expanded += bool(repo.runnable)
            return
        roots = repo.values.roots
        self.repos_expanded += 1
        paths = {root.module for root in roots}
        units = paths & {unit.path for unit in repo.units}
        self.roots += len(paths - units)
        self.units += len(units)
        self.undecided += sum(len(root.undecided) for root in roots)
        self.roots_with_problems += len({root.module for root in roots if root.problems})
