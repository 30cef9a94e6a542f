"""Say whether one string holds a secret, under any of its encodings."""

from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

from scanner.secrets.commands import possible_passwords
from scanner.secrets.copies import KnownSecrets
from scanner.secrets.encodings import json_document, readings
from scanner.secrets.shapes import known_tokens
from scanner.secrets.texts import has_private_key, named_credentials, url_passwords

# Short strings recur from root to root. A longer one is mostly asked about twice in one root.
LONGEST_SHORT = 500
_LONGEST_REMEMBERED = 20_000


class Evidence(Struct, frozen=True, gc=False):
    """What a string shows by itself."""

    readings: tuple[str, ...]
    named: tuple[str, ...]
    """The values that it assigns to names like a credential's."""
    passwords: tuple[str, ...]
    """The secrets in its URLs, and its tokens of a known form."""
    possible: tuple[str, ...]
    """What stands where a command or a login may have a password."""
    has_private_key: bool


class Verdict(Enum):
    NAMED = auto()
    """It assigns a value to a name like a credential's."""
    RECOGNISED = auto()
    """It holds a private key, a password in a URL or a command, or a copy of a known secret."""


def evidence_in(text: str) -> Evidence:
    if len(text) <= LONGEST_SHORT:
        return _examine_short(text)
    return _examine_long(text) if len(text) <= _LONGEST_REMEMBERED else _examine(text)


def _examine(text: str) -> Evidence:
    texts = tuple(readings(text))
    named: list[str] = []
    passwords: list[str] = []
    possible: list[str] = []
    for each in texts:
        named += named_credentials(each)
        passwords += url_passwords(each)
        passwords += known_tokens(each)
        possible += possible_passwords(each)
    has_key = any(map(has_private_key, texts))
    return Evidence(texts, tuple(named), tuple(passwords), tuple(possible), has_key)


_examine_short = lru_cache(maxsize=1 << 16)(_examine)
_examine_long = lru_cache(maxsize=64)(_examine)


@lru_cache(maxsize=1 << 16)
def is_plain(text: str) -> bool:
    """Whether a string of at most `LONGEST_SHORT` is no JSON, and shows no secret by itself."""
    if json_document(text) is not None:
        return False
    found = _examine_short(text)
    return not (found.named or found.passwords or found.possible or found.has_private_key)


def judge(text: str, known: KnownSecrets) -> Verdict | None:
    found = evidence_in(text)
    if found.named:
        return Verdict.NAMED
    shows_one = found.has_private_key or found.passwords or found.possible
    if shows_one or (known.has_any and any(map(known.found_in, found.readings))):
        return Verdict.RECOGNISED
    return None
