"""The file that is written beside another to replace it, and those that a killed run left."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_PREFIX, _SUFFIX = ".tffacts-", ".tmp"
_SECONDS_TO_LOCK = 60


def status_of(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None


@contextlib.contextmanager
def temporary_beside(path: Path, like: os.stat_result | None) -> Iterator[tuple[Path, BinaryIO]]:
    """Open a new file with the owner and mode of `like`. It is removed if the block fails.

    It is locked until the block ends, even once it is closed. The lock dies with its process.
    """
    _sweep_once(path.parent.absolute())
    temporary = path.with_name(f"{_PREFIX}{os.urandom(8).hex()}{_SUFFIX}")
    mode = 0o600 if like else 0o666  # No one may open it before it has its mode.
    try:
        with (
            open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file,
            contextlib.ExitStack() as held,
        ):
            if sys.platform != "win32":
                with contextlib.suppress(OSError):  # Where there are no locks, no sweep gets one.
                    held.callback(os.close, descriptor := os.dup(file.fileno()))
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
            if like:
                with contextlib.suppress(AttributeError, OSError):  # Few may give a file away.
                    os.chown(temporary, -1, like.st_gid)
                    os.chown(temporary, like.st_uid, -1)
                with contextlib.suppress(OSError):  # Some file systems have no modes.
                    temporary.chmod(stat.S_IMODE(like.st_mode))
            yield temporary, file
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def sweep_temporaries(directory: Path) -> None:
    """Remove those that no living run is writing."""
    with contextlib.suppress(OSError):
        for name in os.listdir(directory):
            if name.startswith(_PREFIX) and name.endswith(_SUFFIX):
                with contextlib.suppress(OSError):
                    _remove_if_left_over(directory / name)


_sweep_once = cache(sweep_temporaries)


def _remove_if_left_over(path: Path) -> None:
    status = path.lstat()
    # A new and empty one may be about to be locked.
    is_past_locking = status.st_size > 0 and sys.platform != "win32"
    is_old = time.time() - status.st_mtime > _SECONDS_TO_LOCK
    if stat.S_ISREG(status.st_mode) and (is_past_locking or is_old):
        if sys.platform != "win32":
            with path.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        path.unlink()
