"""Find any of many secrets in a text, in time that grows with the text alone."""

import re
from base64 import b64encode
from collections.abc import Iterable

from scanner.secrets.encodings import json_document

_SHORTEST = 3
_SHORTEST_WORD = 4
_SHORTEST_PART = 6
_STEPS_PER_CHARACTER = 20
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


class _Substrings:
    """Looks strings up by their first characters, and then by their lengths."""

    def __init__(self, strings: Iterable[str], head: int) -> None:
        self._strings = set(strings)
        self._head = head
        self._tails = {(len(each), each[-head:]) for each in self._strings}
        self._lengths: dict[str, list[int]] = {}
        for length, start in sorted({(len(each), each[:head]) for each in self._strings}):
            self._lengths.setdefault(start, []).append(length)

    def found_in(self, text: str) -> bool:
        """A text that nearly matches too often counts as a match, which bounds the work."""
        if not self._strings:
            return False
        head, lengths = self._head, self._lengths
        steps = _STEPS_PER_CHARACTER * len(text)
        for start in [at for at in range(len(text) - head + 1) if text[at : at + head] in lengths]:
            for length in lengths[text[start : start + head]]:
                if (end := start + length) > len(text):
                    break
                steps -= 1
                if (length, text[end - head : end]) in self._tails:
                    if text[start:end] in self._strings:
                        return True
                    steps -= length // head
            if steps < 0:
                return True
        return False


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
        self._short = _Substrings(short - self._words, _SHORTEST_WORD)
        self._long = _Substrings(rare - short, _SHORTEST_PART)
        documents = (secret for secret in rare - short if json_document(secret))
        self._documents = _Substrings(documents, _SHORTEST_PART)

    def is_one(self, text: str) -> bool:
        return text.strip() in self._whole

    def found_in(self, text: str) -> bool:
        return (
            self._long.found_in(text)
            or self._short.found_in(text)
            or (bool(self._words) and not self._words.isdisjoint(_WORD.findall(text)))
        )

    def document_in(self, text: str) -> bool:
        """Whether it holds a secret that is itself JSON, which no single leaf would show."""
        return self._documents.found_in(text)
