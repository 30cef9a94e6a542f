"""Temporary directories, and the sweeping of those that a killed run left."""

import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from scanner.errors import IncompleteError
from scanner.repos.git import GitError

_PREFIX = "tffacts-fetch-"
_BYTES_WHEN_FULL = 64 << 10
_SECONDS_TO_LOCK = 60
_SECONDS_WITHOUT_LOCKS = 7 * 86_400


@contextlib.contextmanager
def swept_directory(parent: str, prefix: str) -> Iterator[str]:
    """It is locked while in use. The system drops the lock when the process dies."""
    sweep(parent, prefix)
    with contextlib.ExitStack() as stack:
        path = stack.enter_context(
            tempfile.TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True)
        )
        with contextlib.suppress(OSError):  # Where there are no locks, no sweep gets one either.
            stack.enter_context(_locked(path, wait=True))
        yield path


@contextlib.contextmanager
def scratch_directory() -> Iterator[Path]:
    with contextlib.ExitStack() as stack:
        try:
            path = stack.enter_context(swept_directory(tempfile.gettempdir(), _PREFIX))
        except OSError as error:
            raise IncompleteError(
                f"no temporary directory can be made: {error.strerror}. "
                "Free some space, or set TMPDIR."
            ) from None
        try:
            yield Path(path).absolute()
        except GitError as error:
            if not _is_full(path, error):
                raise
            raise IncompleteError(
                f"the disk that holds {Path(path).parent} is full. Free some space, or set TMPDIR."
            ) from None


def _is_full(path: str, error: GitError) -> bool:
    """git often names only a consequence, such as "invalid index-pack output"."""
    if "write error: No space left" in str(error):
        return True
    with contextlib.suppress(OSError):
        usage = shutil.disk_usage(path)
        return usage.free < _BYTES_WHEN_FULL < usage.total
    return False


@cache
def sweep(parent: str, prefix: str = _PREFIX) -> None:
    with contextlib.suppress(OSError):
        for path in Path(parent).glob(f"{prefix}*"):
            with contextlib.suppress(OSError):
                if _may_be_left_over(path):
                    with _locked(str(path), wait=False):
                        shutil.rmtree(path)  # This refuses a link.


def _may_be_left_over(path: Path) -> bool:
    status = path.lstat()
    age = time.time() - status.st_mtime
    if sys.platform == "win32":
        return age > _SECONDS_WITHOUT_LOCKS
    # A new and empty one may be about to be locked.
    return status.st_uid == os.getuid() and (age > _SECONDS_TO_LOCK or any(path.iterdir()))


@contextlib.contextmanager
def _locked(path: str, wait: bool) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)
