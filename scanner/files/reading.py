"""Read files as people and their editors save them."""

import codecs
import json
from pathlib import Path

from scanner.errors import InputError

MAX_INPUT_BYTES = 1 << 30
MAX_FILE_BYTES = 32 << 20
"""The limit for one configuration file."""
WIDE_CURE = "If it is text, save it as UTF-8."


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Read UTF-8, with or without a byte order mark, or the UTF-16 that PowerShell writes."""
    return data.decode(json.detect_encoding(data), errors)


def wide_encoding(data: bytes) -> str | None:
    """Give UTF-16 or UTF-32 if the first bytes look like it, as those of a binary file may too."""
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
