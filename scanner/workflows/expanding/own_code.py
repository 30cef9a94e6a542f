"""A work tree that can tell the repo's own files from those that git ignores."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from posixpath import dirname

from scanner.repos.git import LocalRepo
from scanner.repos.ignored import Ignored
from scanner.repos.links import Resolved
from scanner.repos.tree import Unread, join
from scanner.repos.worktree import WorkTree


class OwnCode(WorkTree):
    """A pull request can add a link, so no link leads from the code to a file that git ignores."""

    def __init__(self, top: Path, repo: LocalRepo | None) -> None:
        """`top` may be a directory inside `repo`."""
        super().__init__(top)
        self._ignored = Ignored(repo, WorkTree(repo.top)) if repo else None
        self._inside = top.relative_to(repo.top).as_posix() if repo else "."

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        for path in paths:
            place = self.resolve(path)
            if place.links and self._leads_out(place):
                yield Unread.LINK_LEAVES_REPO
            elif isinstance(place.found, Unread):
                yield place.found
            else:
                yield from super().read([path], limit)

    def is_ignored(self, path: str) -> bool:
        return self._ignored is not None and self._ignored.holds(join(self._inside, path))

    def _leads_out(self, place: Resolved) -> bool:
        if not self._is_private(place.path):
            return False
        return not self._is_private(dirname(place.links[0].path) or ".")

    def _is_private(self, path: str) -> bool:
        return ".terraform" in path.split("/") or self.is_ignored(path)
