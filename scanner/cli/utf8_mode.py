"""Read paths and arguments as UTF-8 in every locale, as Terraform and git do."""

import contextlib
import os
import sys


def enter_utf8_mode() -> None:
    """Start again in Python's UTF-8 mode if need be: it can't be turned on in a running process.

    Otherwise a directory with an accent would match no pattern, owner or call in a C locale.
    """
    encoding = sys.getfilesystemencoding()
    if encoding == "utf-8" or "utf8" in sys._xoptions:
        return
    os.environ.setdefault("PYTHONIOENCODING", encoding)  # A terminal keeps its own.
    with contextlib.suppress(OSError):
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
