"""Say which parts of a root's evaluated values are taken for secrets."""

from collections.abc import Callable, Iterable
from typing import Any

from scanner.secrets.collector import Collector, number_text
from scanner.secrets.commands import secret_positions
from scanner.secrets.copies import KnownSecrets, is_ordinary
from scanner.secrets.encodings import json_document
from scanner.secrets.names import (
    content_keys,
    credential_keys,
    flagged_keys,
    is_description,
    may_tell,
)
from scanner.secrets.texts import is_reference, is_setting
from scanner.secrets.verdicts import LONGEST_SHORT, is_plain, judge

# A secret that is changed, put into a text and changed again takes one more round each time.
_MOST_ROUNDS = 8
_NONE_KNOWN = KnownSecrets(())


class Secrets:
    """The secrets of one root. Values are plain JSON data."""

    def __init__(self) -> None:
        self._collector = Collector(is_in_order=True)
        self._known = _NONE_KNOWN
        self._known_count = 0
        self._verdicts: dict[str, bool] = {}

    def learn(self, name: str, value: object, *, is_sensitive: bool = False) -> None:
        """Remember the secrets in a variable, local or argument, so that copies are found."""
        if is_sensitive or may_tell(name):
            self._collector.search({name: value}, {name: True} if is_sensitive else None)
        else:
            self._collector.search(value)

    def learn_contents(self, values: dict[str, object], resource_type: str) -> None:
        """Remember the passwords that a resource puts into a secret store."""
        for key in content_keys(resource_type, values):
            self._collector.take_passwords(values[key])

    def follow(self, changes: list[tuple[str, Any]], as_data: Callable[[Any], object]) -> None:
        """Learn what functions made of secrets. Each change is a text and its result, in order."""
        learnt = self._collector.secrets
        for _ in range(_MOST_ROUNDS if learnt and changes else 0):
            self._catch_up()
            others = []
            for text, result in changes:
                if self._is_changed_secret(text, result):
                    self.learn("secret", as_data(result))
                else:
                    others.append((text, result))
            if len(learnt) == self._known_count:
                break
            changes = others

    def _is_changed_secret(self, text: str, result: object) -> bool:
        """A document that only holds a secret doesn't make secrets of all its other parts."""
        if text in self._collector.secrets:
            return not is_ordinary(text)
        found_in = self._known.found_in
        return isinstance(result, str) and found_in(text) and not found_in(result)

    def mask(self, values: dict[str, object], resource_type: str = "") -> dict[str, object]:
        """Mark the secrets in a block's arguments, as a plan's `after_unknown` marks unknowns."""
        self._catch_up()
        return self._members(values, False, content_keys(resource_type, values))

    def is_secret(self, text: str) -> bool:
        self._catch_up()
        return self._holds_secret(text)

    def _catch_up(self) -> None:
        learnt = self._collector.secrets
        if len(learnt) != self._known_count:
            # Marks already follow a sensitive "blue". Any other "blue" is a coincidence.
            self._known = KnownSecrets(each for each in learnt if not is_ordinary(each))
            self._known_count = len(learnt)
            self._verdicts.clear()

    def _value(self, value: object, is_named: bool) -> object:
        """`is_named` says that it stands under a credential's name."""
        if isinstance(value, str):
            if is_named and value and not (is_reference(value) or is_setting(value)):
                return True
            return self._holds_secret(value)
        if isinstance(value, dict):
            # A mask would repeat a secret key, so the whole object goes.
            return any(map(self._holds_secret, value)) or self._members(value, is_named) or False
        if isinstance(value, list):
            named = secret_positions(value)
            masks = [self._value(item, is_named or at in named) for at, item in enumerate(value)]
            return any(masks) and masks
        if isinstance(value, bool) or not isinstance(value, (int, float)):
            return False
        return is_named or self._known.is_one(number_text(value))

    def _members(
        self, members: dict[str, Any], is_named: bool, also: Iterable[str] = ()
    ) -> dict[str, object]:
        named = credential_keys(members).union(also, flagged_keys(members))
        masks = {}
        for key, member in members.items():
            if key in named or (is_named and not _describes(key)):
                mask = self._value(member, is_named=True)
            elif type(member) is str:
                mask = self._holds_secret(member)
            else:
                mask = self._value(member, is_named=False)
            if mask:
                masks[key] = mask
        return masks

    def _holds_secret(self, text: str) -> bool:
        if not self._known.has_any and len(text) <= LONGEST_SHORT and is_plain(text):
            return False
        verdict = self._verdicts.get(text)
        if verdict is None:
            verdict = self._verdicts[text] = self._judge(text)
        return verdict

    def _judge(self, text: str) -> bool:
        if self._known.is_one(text):
            return True
        if (document := json_document(text)) is not None:
            return self._known.found_in(text) or bool(self._value(document, is_named=False))
        return judge(text, self._known) is not None


def _describes(key: str) -> bool:
    """In a map of passwords, `app_user` holds that user's password."""
    return is_description(key) and not key.lower().endswith("user")
