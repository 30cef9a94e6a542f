"""Safe file names, atomic writes, and reading files as people and their editors save them."""

import codecs
import contextlib
import errno
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from scanner.errors import IncompleteError, InputError
from scanner.temporary_files import status_of, temporary_beside

MAX_INPUT_BYTES = 1 << 30
MAX_FILE_BYTES = 32 << 20
"""The limit for one configuration file."""

# What some file system refuses or reads as a path, and a dot that would hide the file.
_UNSAFE = re.compile(r'^\.|[\x00-\x1f\x7f\\:*?"<>|\ud800-\udfff]')


def repo_stem(repo: str) -> str:
    """Give a repo's name as a file name that is safe everywhere: `acme__infra`."""
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", repo.replace("/", "__"))


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Read UTF-8, with or without a byte order mark, or the UTF-16 that PowerShell writes."""
    return data.decode(json.detect_encoding(data), errors)


def wide_encoding(data: bytes) -> str | None:
    """Name UTF-16 or UTF-32 in a message about a file that Terraform reads only as UTF-8."""
    encoding = json.detect_encoding(data)
    return None if encoding.startswith("utf-8") else encoding[: len("utf-16")].upper()


def to_utf8(data: bytes) -> bytes:
    """Like `decode_text`, but any other bytes pass as they are: a saved plan is no text."""
    return decode_text(data).encode() if wide_encoding(data) else data.removeprefix(codecs.BOM_UTF8)


def read_input(path: Path) -> bytes:
    """Read a file that the user named, as UTF-8."""
    too_large = InputError(f"{path} is larger than 1 GiB, the most that tffacts reads.")
    try:
        size = path.stat().st_size
        if size > MAX_INPUT_BYTES:
            raise too_large
        with path.open("rb") as file:
            data = file.read(size or MAX_INPUT_BYTES + 1)  # A pipe reports no size.
        if len(data) > MAX_INPUT_BYTES:
            raise too_large
        return to_utf8(data)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not valid {error.encoding}. Save it as UTF-8.") from None


def cache_directory() -> Path:
    if chosen := os.environ.get("TFFACTS_CACHE"):
        return Path(os.path.expanduser(chosen)).absolute()
    import platformdirs

    return Path(platformdirs.user_cache_dir("tffacts", appauthor=False)).absolute()


def write_atomic(
    path: Path, content: bytes | Iterable[bytes], like: os.stat_result | None = None
) -> None:
    """Replace `path` in one step, so that a failed or killed write leaves the old file whole.

    It keeps its owner and mode. A new file takes those of `like`, if that is given.
    """
    # Renaming over a device or a pipe would put a plain file in its place.
    if os.path.exists(path) and not os.path.isfile(path):
        raise IncompleteError(
            f"{path} can't be written: it is not a regular file. Write elsewhere."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary_beside(path, status_of(path) or like) as (temporary, file):
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
            file.close()  # Windows renames no open file.
            temporary.replace(path)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        cure = "Free some space" if is_full else "Check the path and its permissions"
        raise IncompleteError(
            f"{path} can't be written: {error.strerror}. {cure}, or write elsewhere."
        ) from None


@contextlib.contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Take turns with other runs that read, change and write a file in `directory`.

    The lock leaves no file and ends with its process. Where there is none to be had, as on
    Windows, the work goes on without it.
    """
    with contextlib.ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                directory.mkdir(parents=True, exist_ok=True)
                descriptor = os.open(directory, os.O_RDONLY)
                held.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
