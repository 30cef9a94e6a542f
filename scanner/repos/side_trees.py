"""Trees laid over a work tree or a commit, to hide files or to save reading them."""

import contextlib
from collections.abc import Callable, Container, Iterator, Sequence
from posixpath import dirname, splitext

from scanner.files.reading import MAX_FILE_BYTES
from scanner.repos.commit import Commit
from scanner.repos.git import GitError
from scanner.repos.tree import Listing, Tree, Unread, join


class Visible:
    """A work tree without the files that git ignores, which no commit has."""

    def __init__(self, tree: Tree, is_ignored: Callable[[str], bool]) -> None:
        self._tree, self._is_ignored = tree, is_ignored

    def listing(self, directory: str) -> Listing | Unread:
        listing = self._tree.listing(directory)
        if isinstance(listing, Unread):
            return listing
        if self._is_ignored(directory):
            return Unread.MISSING
        kept = ([n for n in names if not self._is_ignored(join(directory, n))] for names in listing)
        return Listing(*kept)

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        for path, content in zip(paths, self._tree.read(paths, limit), strict=True):
            is_hidden = content is not Unread.MISSING and self._is_ignored(path)
            yield Unread.MISSING if is_hidden else content


class ReadingAhead:
    """Code that reads one YAML file of a directory tends to read them all: fetch them together."""

    def __init__(self, commit: Commit) -> None:
        self._commit = commit
        self._fetched: set[tuple[str, str]] = set()

    def listing(self, directory: str) -> Listing | Unread:
        return self._commit.tree.listing(directory)

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        if kinds := {_kind(path) for path in paths if self._commit.blob_at(path)} - self._fetched:
            self._fetched |= kinds
            with contextlib.suppress(GitError):  # The files that are needed may still be there.
                self._commit.prefetch(lambda path: _kind(path) in kinds)
        return self._commit.tree.read(paths, limit)


def _kind(path: str) -> tuple[str, str]:
    return dirname(path), splitext(path)[1]


class Remembering:
    """A commit's files come through git, so it pays to read many at once and each only once."""

    def __init__(self, tree: Tree, changed: Container[str]) -> None:
        self._tree, self._changed = tree, changed
        self._contents: dict[str, bytes] = {}

    def listing(self, directory: str) -> Listing | Unread:
        return self._tree.listing(directory)

    def preload(self, paths: Sequence[str]) -> None:
        for _ in self.read(paths, MAX_FILE_BYTES):
            pass

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        new = [path for path in paths if path not in self._contents]
        found = dict(zip(new, self._fresh(new, limit) if new else (), strict=True))
        self._contents |= {path: each for path, each in found.items() if isinstance(each, bytes)}
        for path in paths:
            content = found[path] if path in found else self._contents[path]
            yield (
                Unread.TOO_LARGE if isinstance(content, bytes) and len(content) > limit else content
            )

    def _fresh(self, paths: list[str], limit: int) -> list[bytes | Unread]:
        """A partial clone may lack a large file. If it did not change, it need not be known."""
        try:
            return list(self._tree.read(paths, limit))
        except GitError:
            if any(path in self._changed for path in paths):
                raise
            return [Unread.UNREADABLE] * len(paths)


class Before:
    """The old side. What did not change is read from the new side.

    So a checkout's filters and line ends, which the commit's bytes lack, don't look like changes.
    """

    def __init__(self, old: Tree, new: Tree, has_changed: Callable[[str], bool]) -> None:
        self._old, self._new, self._has_changed = old, new, has_changed

    def listing(self, directory: str) -> Listing | Unread:
        return self._old.listing(directory)

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        changed = [path for path in paths if self._has_changed(path)]
        old = dict(zip(changed, self._old.read(changed, limit) if changed else (), strict=True))
        new = self._new.read([path for path in paths if path not in old], limit)
        return (old[path] if path in old else next(new) for path in paths)
