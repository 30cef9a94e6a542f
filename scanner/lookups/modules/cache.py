"""The cache of remote modules: packages, and the package that each source last led to.

Every file is written in one step, in a directory whose name is a digest. So a killed run leaves
nothing half done, and no part of a source is on disk.
"""

import contextlib
import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec

from scanner.errors import IncompleteError
from scanner.files.cache import cache_directory
from scanner.files.locking import locked
from scanner.files.writing import write_atomic
from scanner.lookups.modules.contents import PackageFile
from scanner.lookups.modules.stored import pack, read_index, stored_tree
from scanner.repos.commit_tree import CommitTree
from scanner.repos.head import Contents
from scanner.terraform.package_source import Name

_CHUNK_BYTES = 1 << 20


class Resolution(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a source led to."""

    entry: str
    version: str
    is_fixed: bool
    """Whether it stays true: a tag's does, and a branch's doesn't."""
    top: str = ""
    """The one directory of the entry that Terraform would install."""
    subdirectory: str = ""
    """Where under that a registry says that the module is."""


class Cache:
    def __init__(self) -> None:
        self._top = cache_directory() / "modules-v1"
        self._indexes: dict[str, Contents] = {}

    def recall(self, name: Name) -> Resolution | None:
        try:
            data = self._resolution_file(name).read_bytes()
            resolution = msgspec.json.decode(data, type=Resolution)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return None
        return resolution if resolution.entry.isalnum() and self._has(resolution.entry) else None

    def resolve(self, name: Name, fetch: Callable[[], Resolution]) -> Resolution:
        """Call `fetch`, unless the answer is fixed. Another run may be about to give it."""
        if (known := self.recall(name)) and known.is_fixed:
            return known
        with self._turn(path := self._resolution_file(name)):
            if (known := self.recall(name)) and known.is_fixed:
                return known
            if (resolution := fetch()) != known:
                write_atomic(path, msgspec.json.encode(resolution))
            return resolution

    def store(self, name: Name, files: Callable[[], Iterable[PackageFile]]) -> str:
        """Give the entry for some content. `files` is called only if there is none yet."""
        entry = _digest(name)
        with self._turn(path := self._package_file(entry)):
            if not self._has(entry):
                with self._writing(), tempfile.TemporaryFile(dir=self._top) as file:
                    pack(files(), file)
                    file.seek(0)
                    write_atomic(path, iter(partial(file.read, _CHUNK_BYTES), b""))
                if not self._has(entry):
                    raise self._unusable("what was written can't be read")
        return entry

    def tree(self, entry: str, top: str = ".") -> CommitTree:
        """`entry` must have come from this object."""
        return stored_tree(self._package_file(entry), self._indexes[entry], top)

    def _has(self, entry: str) -> bool:
        if entry not in self._indexes and (index := read_index(self._package_file(entry))):
            self._indexes[entry] = index
        return entry in self._indexes

    def _resolution_file(self, name: Name) -> Path:
        return self._top / "sources" / _digest(name) / "resolution.json"

    def _package_file(self, entry: str) -> Path:
        return self._top / "packages" / entry / "files.zip"

    @contextlib.contextmanager
    def _turn(self, file: Path) -> Iterator[None]:
        """Be the only one to write a file. Anything else beside it is a killed run's."""
        with self._writing():
            self._top.mkdir(0o700, parents=True, exist_ok=True)  # Modules may be private.
        with locked(file.parent):
            with contextlib.suppress(OSError):
                for other in set(file.parent.iterdir()) - {file}:
                    other.unlink()
            yield

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._unusable(error.strerror) from None

    def _unusable(self, cause: str | None) -> IncompleteError:
        return IncompleteError(
            f"the cache can't be written ({cause}). "
            f"Make {self._top.parent} writable, free some space, or set TFFACTS_CACHE."
        )


def _digest(name: Name) -> str:
    return hashlib.sha256(ascii(name).encode()).hexdigest()[:40]
