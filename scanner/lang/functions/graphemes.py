"""Cut a string into what Terraform counts as its characters: a letter with its accents is one."""

import re

from scanner.lang.errors import Exhausted

_LONGEST = 100_000
"""The library takes quadratic time on one letter with endless accents."""


def graphemes(text: str) -> list[str]:
    if text.isascii():
        return re.findall(r"(?s)\r\n|.", text) if "\r\n" in text else list(text)
    if len(text) > _LONGEST:
        raise Exhausted(f"the limit of {_LONGEST:,} characters to count in text that is not ASCII")
    import grapheme  # type: ignore[import-untyped]

    return list(grapheme.graphemes(text))


def steps_to_cut(text: str) -> int:
    return len(text) // 4 if text.isascii() else 4 * len(text)
