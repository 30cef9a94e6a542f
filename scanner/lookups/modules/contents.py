"""A package's files on their way into the cache, and the limits on them."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from scanner.lookups.hosts import LookupFailed

MAX_DOWNLOAD_BYTES = 128 << 20
MAX_PACKAGE_BYTES = 512 << 20
MAX_PATHS = 50_000
MAX_PATH_LENGTH = 1024


class PackageFile(NamedTuple):
    path: str
    content: bytes | None
    """None if it is too large to be read. A link's content is its target."""
    kind: Literal["file", "link", "submodule"] = "file"


def past_limit(what: str) -> LookupFailed:
    return LookupFailed(f"it has {what}. Name a copy with --replace SOURCE=DIR.")


def too_many_paths() -> LookupFailed:
    return past_limit(f"more than {MAX_PATHS:,} files and directories")


def too_many_bytes() -> LookupFailed:
    return past_limit(f"more than {MAX_PACKAGE_BYTES >> 20} MiB of files")


def within_limits(files: Iterable[PackageFile]) -> Iterator[PackageFile]:
    directories: set[str] = set()
    size = 0
    for count, file in enumerate(files, 1):
        if len(file.path) > MAX_PATH_LENGTH:
            raise past_limit(f"a path of more than {MAX_PATH_LENGTH:,} characters")
        parent = file.path
        while (parent := parent.rpartition("/")[0]) and parent not in directories:
            directories.add(parent)
        if count + len(directories) > MAX_PATHS:
            raise too_many_paths()
        if (size := size + len(file.content or b"")) > MAX_PACKAGE_BYTES:
            raise too_many_bytes()
        yield file
