"""Identifiers, which may use any script's letters."""

import re

from scanner.hcl import grammar as g
from scanner.hcl.grammar import matcher
from scanner.hcl.problems import BadSyntax, unexpected

_NAME = matcher(g.ANY_NAME)
# Such as ` name in` or ` key, value in`.
_FOR_NAMES = matcher(
    rf"{g.FREE_GAP}(?P<first>{g.ANY_NAME}){g.FREE_GAP}"
    rf"(?:,{g.FREE_GAP}(?P<second>{g.ANY_NAME}){g.FREE_GAP})?in{g.NAME_ENDS}"
)


def read_name(text: str, at: int) -> str:
    """Give the identifier at `at`, or nothing."""
    found = _NAME(text, at)
    if found is None:
        return ""
    if not g.is_name(found[0]):
        raise unexpected(text, _first_stray(found), "Invalid character", "Remove it from the name.")
    return found[0]


def _first_stray(word: re.Match[str]) -> int:
    strays = (n for n, letter in enumerate(word[0]) if not g.is_name(f"_{letter}"))
    return word.start() + next(strays, 0)


def skip_for_names(text: str, at: int) -> int:
    """Skip the `key, value in` that follows a `for`."""
    names = _FOR_NAMES(text, at)
    if names is None or not all(map(g.is_name, names.groups(""))):
        cure = "Write `for value in collection` or `for key, value in collection`."
        raise BadSyntax(at, "Invalid for", cure + " Quote a key that is named for.")
    return names.end()
