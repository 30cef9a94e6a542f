"""Choose the file that a new `moved` block is added to."""

import itertools
import os
import posixpath
import re

from scanner.files.reading import MAX_FILE_BYTES
from scanner.repos.git import LocalRepo
from scanner.repos.head import list_index
from scanner.repos.ignored import Ignored
from scanner.repos.links import EntryKind
from scanner.repos.tree import Unread, join
from scanner.repos.worktree import WorkTree
from scanner.terraform.file_names import CONFIG_SUFFIXES, is_override, opentofu_twin

_MOST_SPARE_NAMES = 9
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s++|(?:#|//)[^\n]*+|/\*.*?\*/)*", re.DOTALL)
_SAYS_GENERATED = re.compile(rb"(?i)generated|do not (?:edit|modify)|don't edit")
_NAMED_GENERATED = re.compile(r"(?i)(?:^|[._-])(?:auto)?gen(?:erated)?[._-]")


class BlockFiles:
    def __init__(self, repo: LocalRepo) -> None:
        self._repo = repo
        index = list_index(repo, ".")
        self._tree = WorkTree(repo.top, index.submodules)
        self._ignored = Ignored(repo, self._tree)
        untracked = os.fsdecode(repo.ask("ls-files", "-z", "--others", "--exclude-standard"))
        paths = (path for path in (*index.links, *untracked.split("\0")) if path)
        places = map(self._tree.resolve, paths)
        self._linked = {place.path for place in places if place.links}
        """What a symlink leads to. Another root may read such a file as its own."""

    def beside(self, path: str) -> str | None:
        """Give the file itself, or else a moved.tf in its directory, by a path with no symlink."""
        directory, name = posixpath.split(path)
        place = self._tree.resolve(directory or ".")
        if place.found is not EntryKind.DIRECTORY or not name.endswith(CONFIG_SUFFIXES):
            return None
        # Terragrunt may generate the file, or copy it in from a unit.
        own = [name] if self.content(join(place.path, name)) is not None else []
        spare = (f"moved_{n}.tf" for n in range(2, _MOST_SPARE_NAMES + 1))
        candidates = (join(place.path, each) for each in itertools.chain(own, ["moved.tf"], spare))
        return next(filter(self._takes_blocks, candidates), None)

    def content(self, path: str) -> bytes | None:
        [content] = self._tree.read([path], MAX_FILE_BYTES)
        return content if isinstance(content, bytes) else None

    def _takes_blocks(self, path: str) -> bool:
        place, twin = self._tree.resolve(path), opentofu_twin(path)
        return not (
            path.endswith(".json")
            or is_override(path)
            or place.links
            or path in self._linked
            or place.found not in (EntryKind.FILE, Unread.MISSING)
            or (twin and self._tree.resolve(twin).found is not Unread.MISSING)
            or self._ignored.holds(path)
            or self._is_generated(path)
        )

    def _is_generated(self, path: str) -> bool:
        header = _HEADER.match(self.content(path) or b"")
        if header and _SAYS_GENERATED.search(header[0]):
            return True
        if _NAMED_GENERATED.search(posixpath.basename(path)):
            return True
        answer = self._repo.ask("check-attr", "-z", "linguist-generated", "--", path)
        return answer.endswith((b"\0set\0", b"\0true\0"))
