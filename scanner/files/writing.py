"""Replace a file in one step."""

import errno
import os
from collections.abc import Iterable
from pathlib import Path

from scanner.errors import IncompleteError
from scanner.files.temporary import status_of, temporary_beside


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
