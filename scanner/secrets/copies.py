"""Find any of many secrets in a text, in time that grows with the text alone."""

import re
from base64 import b64encode
from collections.abc import Callable, Collection, Iterable

from scanner.secrets.encodings import json_document

_SHORTEST = 3
_SHORTEST_WORD = 4
_SHORTEST_PART = 6
# The search takes some 40 bytes of memory for each byte that it looks for. So a long secret is
# looked for by its start, and by a shorter start if there are thousands.
_LONGEST_START = 1024
_SHORTEST_START = 64
_BYTES_FOR_ALL_STARTS = 4 << 20
_WORD = re.compile(r"[^\W_]++")
_LITERALS = frozenset({"true", "false", "null", "none", "yes", "off", "enabled", "disabled"})
_COMMON = re.compile(
    r"(?i)admin|administrator|root|user|username|guest|password|secret|token|default|test|example"
    r"|main|master|prod|production|staging|development|postgres|postgresql|mysql|redis|oracle"
    r"|ubuntu|localhost|required|optional|private|public|string|name|value|https?"
    r"|database|terraform|latest"
)


def is_ordinary(secret: str) -> bool:
    """Whether a value is so short or so common that its copies are most likely coincidences."""
    shortest = _SHORTEST_PART if secret.isalpha() or secret.isdigit() else _SHORTEST_WORD
    return len(secret) < shortest or _COMMON.fullmatch(secret) is not None


def _search_for(secrets: Collection[str]) -> Callable[[str], bool]:
    """Give a test of whether a text holds any of them. It errs towards finding one."""
    if not secrets:
        return lambda text: False
    from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

    length = min(max(_BYTES_FOR_ALL_STARTS // len(secrets), _SHORTEST_START), _LONGEST_START)
    search = BytesAhoCorasick(
        [_as_bytes(secret)[:length] for secret in secrets],
        # With the defaults, long secrets or ones that overlap can take gigabytes.
        matchkind=MatchKind.LeftmostFirst,
        implementation=Implementation.NoncontiguousNFA,
    )
    return lambda text: bool(search.find_matches_as_indexes(_as_bytes(text)))


def _as_bytes(text: str) -> bytes:
    """JSON can hold half a character, which the library would refuse in a string."""
    return text.encode(errors="surrogatepass")


class KnownSecrets:
    """The shorter or more common a secret is, the more exactly a copy has to match it."""

    def __init__(self, secrets: Iterable[str]) -> None:
        usable = {
            secret
            for secret in map(str.strip, secrets)
            if len(secret) >= (_SHORTEST_WORD if secret.isdigit() else _SHORTEST)
            and secret.lower() not in _LITERALS
        }
        rare = {
            each for each in usable if len(each) >= _SHORTEST_WORD and not _COMMON.fullmatch(each)
        }
        short = {secret for secret in rare if len(secret) < _SHORTEST_PART}
        self.has_any = bool(usable)
        self._whole = usable | {
            b64encode(secret.encode(errors="replace")).decode() for secret in usable - rare
        }
        self._words = set(filter(str.isalnum, short))
        self._holds_part = _search_for(rare - self._words)
        self._holds_document = _search_for([each for each in rare - short if json_document(each)])

    def is_one(self, text: str) -> bool:
        return text.strip() in self._whole

    def found_in(self, text: str) -> bool:
        return self._holds_part(text) or (
            bool(self._words) and not self._words.isdisjoint(_WORD.findall(text))
        )

    def document_in(self, text: str) -> bool:
        """Whether it holds a secret that is itself JSON, which no single leaf would show."""
        return self._holds_document(text)
