"""A package as one zip file: it is there whole or not at all, and damage shows when it is read.

The members are numbered, and an index gives their paths. So a package's names, links and letter
case never meet the file system.
"""

import contextlib
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import IO

import msgspec

from scanner.lookups.modules.contents import PackageFile, within_limits
from scanner.repos.commit_tree import CommitTree
from scanner.repos.head import Contents
from scanner.repos.tree import Unread, as_text

_INDEX = "index.json"
_TOO_LARGE = ""
_MOST_OPEN_FILES = 64
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


def pack(files: Iterable[PackageFile], target: IO[bytes]) -> None:
    index = Contents({}, {}, {})
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, (path, content, kind) in enumerate(within_limits(files)):
            if kind == "submodule":
                index.submodules[as_text(path)] = ""
                continue
            members = index.links if kind == "link" else index.files
            members[as_text(path)] = _TOO_LARGE if content is None else str(number)
            if content is not None:
                archive.writestr(str(number), content)
        archive.writestr(_INDEX, msgspec.json.encode(index))


def read_index(path: Path) -> Contents | None:
    """Give none if the file is missing or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            return msgspec.json.decode(archive.read(_INDEX), type=Contents)
    except (*_DAMAGE, msgspec.DecodeError):
        return None


def stored_tree(path: Path, index: Contents, top: str = ".") -> CommitTree:
    """`top` is the directory that the tree starts at."""
    prefix = "" if top == "." else f"{top}/"

    def inside(members: dict[str, str]) -> dict[str, str]:
        return {k.removeprefix(prefix): v for k, v in members.items() if k.startswith(prefix)}

    submodules = inside(index.submodules)
    return CommitTree(
        Contents(inside(index.files), inside(index.links), submodules), _Members(path)
    )


@lru_cache(maxsize=_MOST_OPEN_FILES)
def _opened(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


class _Members:
    def __init__(self, path: Path) -> None:
        self._path = path

    def prepare(self, ids: Iterable[str]) -> None:
        """They are all at hand."""

    def read(self, ids: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        return (self._read(member, limit) for member in ids)

    def _read(self, member: str, limit: int) -> bytes | Unread:
        try:
            archive = _opened(self._path)
            if member == _TOO_LARGE or archive.getinfo(member).file_size > limit:
                return Unread.TOO_LARGE
            return archive.read(member)
        except _DAMAGE:
            with contextlib.suppress(OSError):
                self._path.unlink()  # The next run with --fetch gets it anew.
            return Unread.UNREADABLE
