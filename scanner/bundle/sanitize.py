"""Copy values and addresses without their secrets, and count what is removed."""

import json
import re
from enum import Enum, auto
from typing import Any

from scanner.bundle.model import Sanitization
from scanner.secrets.collector import number_text
from scanner.secrets.commands import secret_positions
from scanner.secrets.copies import KnownSecrets
from scanner.secrets.encodings import json_document
from scanner.secrets.masks import marks_any, under
from scanner.secrets.names import credential_keys, flagged_keys
from scanner.secrets.verdicts import Verdict, judge
from scanner.terraform.addresses import QUOTED_KEY, plain_key


class _Gone(Enum):
    """Why a value is left out."""

    SENSITIVE = auto()
    DENIED = auto()
    UNKNOWN = auto()
    EMPTY = auto()
    """It would be a secret if it held anything, so it isn't counted."""


_REASONS = {None: None, Verdict.NAMED: _Gone.DENIED, Verdict.RECOGNISED: _Gone.SENSITIVE}


class Sanitizer:
    def __init__(self, secrets: KnownSecrets) -> None:
        self._secrets = secrets
        self._removed = dict.fromkeys(_Gone, 0)
        self._verdicts: dict[str, _Gone | None] = {}
        self._aliases: dict[str, str] = {}

    def counts(self) -> Sanitization:
        return Sanitization(
            profile="standard",
            sensitive_paths_removed=self._removed[_Gone.SENSITIVE] + len(self._aliases),
            denied_keys_removed=self._removed[_Gone.DENIED],
        )

    def attributes(self, values: Any, mask: Any, unknown: Any) -> dict[str, Any]:
        if not isinstance(values, dict):
            return {}
        return self._members(values, mask, unknown, own_keys=False)

    def address(self, address: str) -> str:
        """Replace each secret instance key with an alias, the same one wherever it occurs."""
        return QUOTED_KEY.sub(self._instance_key, address)

    def _instance_key(self, found: re.Match[str]) -> str:
        key = plain_key(found[1])
        if self._verdict(key) is None:
            return found[0]
        return self._aliases.setdefault(key, f'["(sensitive {len(self._aliases) + 1})"]')

    def _value(self, value: Any, mask: Any, unknown: Any, *, denied: bool = False) -> Any:
        if unknown is True:
            return _Gone.UNKNOWN
        if mask and not (isinstance(value, dict | list) and type(mask) is type(value)):
            mask = marks_any(mask)
        if mask is True or (denied and not isinstance(value, bool)):
            if value in (None, "", [], {}):
                return _Gone.EMPTY
            return _Gone.SENSITIVE if mask is True else _Gone.DENIED
        if isinstance(value, str):
            return self._string(value)
        if isinstance(value, dict):
            return self._members(value, mask, unknown, own_keys=True)
        if isinstance(value, list):
            return self._items(value, mask, unknown)
        if value is None or isinstance(value, bool):
            return value
        return _Gone.SENSITIVE if self._secrets.is_one(number_text(value)) else value

    def _members(
        self, members: dict[str, Any], mask: Any, unknown: Any, *, own_keys: bool
    ) -> dict[str, Any]:
        """`own_keys` says that the user, and not a provider's schema, may have chosen the keys."""
        denied = credential_keys(members) | flagged_keys(members)
        kept = {}
        for key, member in members.items():
            value = (own_keys and self._verdict(key)) or self._value(
                member, under(mask, key), under(unknown, key), denied=key in denied
            )
            if isinstance(value, _Gone):
                self._removed[value] += 1
            else:
                kept[key] = value
        return kept

    def _items(self, items: list[Any], mask: Any, unknown: Any) -> list[Any]:
        """Keep positions, which `block_index` counts."""
        denied = secret_positions(items)
        kept = []
        for at, item in enumerate(items):
            value = self._value(item, under(mask, at), under(unknown, at), denied=at in denied)
            if isinstance(value, _Gone):
                self._removed[value] += 1
                value = {} if isinstance(item, dict) else None
            kept.append(value)
        return kept

    def _string(self, text: str) -> str | _Gone:
        if self._secrets.is_one(text):
            return _Gone.SENSITIVE
        document = json_document(text)
        if document is None:
            return self._verdict(text) or text
        if self._secrets.document_in(text):
            return _Gone.SENSITIVE
        cleaned = self._value(document, None, None)
        if cleaned != document:
            text = json.dumps(cleaned, separators=(",", ":"))
        # A secret can span several of the document's tokens.
        return _Gone.SENSITIVE if self._secrets.found_in(text) else text

    def _verdict(self, text: str) -> _Gone | None:
        if text not in self._verdicts:
            self._verdicts[text] = _REASONS[judge(text, self._secrets)]
        return self._verdicts[text]
