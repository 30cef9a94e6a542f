"""Tell whether the files that a scan read are those of the commit.

Blob ids are compared here because `git status` would run the checkout's own filters.
"""

import hashlib
import os
from collections.abc import Callable
from itertools import chain

from scanner.repos.git import GitError, LocalRepo
from scanner.repos.head import Head
from scanner.repos.links import EntryKind, Resolved
from scanner.repos.tree import Unread
from scanner.repos.worktree import WorkTree

_SHA1_DIGITS = 40


class CommitComparison:
    """Witnesses a work tree's reads, so that no file is read twice."""

    def __init__(self, repo: LocalRepo, head: Head) -> None:
        self._repo = repo
        self._head = head
        self._changed = False
        self._seen: set[str] = set()

    def witness(self, place: Resolved, content: bytes | Unread, limit: int) -> None:
        if self._changed:
            return
        if isinstance(content, bytes):
            blob = self._head.contents.files.get(place.path, "")
            is_same = is_blob(content, blob) or is_blob_but_for_line_ends(content, blob)
            self._seen.add(place.path)
        else:
            is_same = self._is_unread_there_too(place, content, limit)
        self._changed = not is_same or (bool(place.links) and not self._same_links(place))

    def is_dirty(self, tree: WorkTree, shapes_facts: Callable[[str], bool]) -> bool:
        if self._changed:
            return True
        head, (files, links, _) = self._head, self._head.contents
        added = set(head.tracked).difference(files, links, head.submodules)
        unread = (path for path in chain(files, links) if path not in self._seen)
        return any(map(shapes_facts, added)) or not all(
            self._is_on_disk(tree, path) for path in unread if shapes_facts(path)
        )

    def _is_on_disk(self, tree: WorkTree, path: str) -> bool:
        place = tree.resolve(path)
        if place.links:
            return place.links[0].path == path and self._same_links(place)
        return place.found is EntryKind.FILE

    def _same_links(self, place: Resolved) -> bool:
        return all(
            is_blob(os.fsencode(link.target), self._head.contents.links.get(link.path, ""))
            for link in place.links
        )

    def _is_unread_there_too(self, place: Resolved, content: Unread, limit: int) -> bool:
        blob = self._head.contents.files.get(place.path, "")
        if content is Unread.TOO_LARGE:
            return bool(blob) and self._is_larger(blob, limit)
        if content is Unread.UNREADABLE or place.found in (EntryKind.FILE, EntryKind.SPECIAL):
            return False
        # Nothing can be read here, which agrees with the commit unless that has a file here.
        return not blob and place.path not in self._head.contents.links

    def _is_larger(self, blob: str, limit: int) -> bool:
        try:
            return int(self._repo.ask("cat-file", "-s", blob)) > limit
        except GitError:
            return False


def blob_id(data: bytes, like: str) -> str:
    """Hash as the repo that gave the id `like` does."""
    algorithm = hashlib.sha1 if len(like) == _SHA1_DIGITS else hashlib.sha256
    digest = algorithm(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def is_blob(data: bytes, blob: str) -> bool:
    return blob_id(data, like=blob) == blob


def is_blob_but_for_line_ends(data: bytes, blob: str) -> bool:
    plain = data.replace(b"\r\n", b"\n")
    return is_blob(plain, blob) or is_blob(plain.replace(b"\n", b"\r\n"), blob)
