"""What a scan needs of a repo, be it a work tree or a commit."""

from collections.abc import Callable
from typing import Protocol

from scanner.repos.links import Resolved
from scanner.repos.tree import Tree


class Snapshot(Protocol):
    tree: Tree
    commit: str
    """Empty outside git, and before the first commit."""
    committed_at: str
    is_subdirectory: bool

    @property
    def resolve(self) -> Callable[[str], Resolved]: ...

    def tracked(self) -> list[str]: ...

    def is_ignored(self, path: str) -> bool:
        """Whether a file is untracked and git ignores it, so that no commit will have it."""

    def is_dirty(self, shapes_facts: Callable[[str], bool]) -> bool: ...

    def as_committed(self) -> "Snapshot":
        """Give the same directory as `commit` has it."""
