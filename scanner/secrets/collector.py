"""Collect the values that a mark, a name or the text around them shows to be secrets."""

import re
from collections.abc import Iterator
from typing import Any

from scanner.secrets.commands import passwords_in_arguments
from scanner.secrets.encodings import json_document, plain_of_base64
from scanner.secrets.masks import under
from scanner.secrets.names import (
    credential_keys,
    credential_positions,
    flagged_keys,
    is_credential,
    is_description,
    only_mentions_credential,
)
from scanner.secrets.shapes import looks_like_password
from scanner.secrets.texts import is_placeholder, is_setting
from scanner.secrets.verdicts import LONGEST_SHORT, evidence_in, is_plain

# The keys of a sensitive object are mostly attribute names, which occur everywhere.
# This matches `AKIA4EXAMPLE`, and not `ipv4_address`.
_GENERATED_KEY = re.compile(r"(?![a-z0-9]{1,12}(?:_[a-z0-9]{1,12})+$)(?=\D*+\d).{10}", re.DOTALL)
# The `abc` of `{"key": "abc"}`.
_JSON_VALUE = re.compile(r'(?<!\\)"([^"\\\s,:]++)"\s*+[,}\]]')
_LONG_PART = re.compile(r"\S{16,}")


class Collector:
    def __init__(self, *, is_in_order: bool = False) -> None:
        """`is_in_order` says that a value comes before any value that was made from it.

        A string that first shows as a key of `secrets = { db = … }` then names a secret, and a
        later `secret = "db"` doesn't make it one.
        """
        self.secrets: set[str] = set()
        self._is_in_order = is_in_order
        self._labels: set[str] = set()
        self._searched: set[str] = set()

    def search(self, value: Any, mask: Any = None) -> None:
        if mask is True:
            self._take(value, marked=True)
            mask = None
        if isinstance(value, str):
            if len(value) > LONGEST_SHORT or not is_plain(value):
                self._search_text(value)
        elif isinstance(value, dict):
            for key in credential_keys(value):
                if not (isinstance(value[key], dict) and only_mentions_credential(key)):
                    self._take(value[key], marked=False)
            for key in flagged_keys(value):
                self.take_passwords(value[key])
            for key, member in value.items():
                if not member:
                    continue
                if mask:
                    self.search(member, under(mask, key))
                elif type(member) is not str or len(member) > LONGEST_SHORT or not is_plain(member):
                    self.search(member)
        elif isinstance(value, list):
            for at in credential_positions(value):
                self._take(value[at], marked=False)
            self.secrets.update(filter(looks_like_password, passwords_in_arguments(value)))
            for at, item in enumerate(value):
                self.search(item, mask and under(mask, at))

    def take_passwords(self, contents: Any) -> None:
        """A secret store also holds the names of hosts and buckets, whose copies are harmless."""
        if isinstance(contents, str) and (document := json_document(contents)) is not None:
            contents = document
        if isinstance(contents, (dict, list)):
            for each in contents.values() if isinstance(contents, dict) else contents:
                self.take_passwords(each)
        elif isinstance(contents, str) and looks_like_password(contents):
            self.secrets.add(contents)

    def _search_text(self, text: str) -> None:
        if text in self._searched:
            return
        self._searched.add(text)
        if (document := json_document(text)) is not None:
            self.search(document)
            return
        found = evidence_in(text)
        if not (found.passwords or found.possible or found.named):
            return
        self.secrets.update(found.passwords, filter(looks_like_password, found.possible))
        # Prose has "token: expired" too, and plain words are no evidence against other values.
        self.secrets.update(each for each in found.named if not _is_word(each))

    def _take(self, value: Any, *, marked: bool) -> None:
        """A name is weaker evidence than a mark, so it doesn't cover what describes a secret."""
        if isinstance(value, dict):
            for key, member in value.items():
                if marked and _GENERATED_KEY.match(key):
                    self.secrets.add(key)
                if marked or is_credential(key) or not is_description(key):
                    self._take(member, marked=marked)
            if self._is_in_order:
                self._labels.update(value)
        elif isinstance(value, list):
            for item in value:
                self._take(item, marked=marked)
        elif isinstance(value, str):
            if marked or not (value in self._labels or is_placeholder(value) or is_setting(value)):
                self.secrets.update(filter(None, (value, plain_of_base64(value))))
                self.secrets.update(_long_parts(value))
        elif value is not None and not isinstance(value, bool):
            self.secrets.add(number_text(value))


def _long_parts(secret: str) -> Iterator[str]:
    """Give the lines or JSON strings of a secret that can be recognised without the rest."""
    if json_document(secret) is not None:
        parts = _JSON_VALUE.findall(secret)
    else:
        parts = secret.splitlines() if "\n" in secret else []
    for part in map(str.strip, parts):
        if _LONG_PART.fullmatch(part) and not part.isalpha() and not is_placeholder(part):
            yield part


def _is_word(text: str) -> bool:
    return len(text) < 12 and text.isalpha() and text[1:].islower()


def number_text(number: float) -> str:
    """Write a number as Terraform does in a string."""
    return str(number).removesuffix(".0")
