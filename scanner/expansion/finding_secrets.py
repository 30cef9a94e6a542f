"""Find a root's secrets in its named values, in time that grows with what was built.

Values share their parts: sixty locals that each hold the one before twice cost next to nothing to
evaluate. So each part is searched once, wherever it stands.
"""

from typing import Any

from scanner.expansion.function_results import FunctionResults
from scanner.expansion.masking import as_data
from scanner.lang.values import Items, Marked, Members, Null, Unknown, Value
from scanner.secrets.names import is_credential
from scanner.secrets.values import Secrets

# Long texts share an allowance. Past it, a text's start stands for it, as each copy holds that too.
_LONG_TEXT = 1000
_CHARACTERS_OF_LONG_TEXTS = 1_000_000

_PLAIN, _NAMED, _MARKED = range(3)


class Learner:
    """The values must outlive it, since it knows their parts by `id`."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._seen: set[tuple[int, int]] = set()
        self._characters_left = _CHARACTERS_OF_LONG_TEXTS

    def learn(self, name: str, value: Value) -> None:
        if isinstance(value, (bool, Unknown, Null)):
            return
        if type(value) is str and len(value) <= _LONG_TEXT:
            if value:
                self._secrets.learn(name, value)
        elif data := self._new_data(value, _NAMED if is_credential(name) else _PLAIN):
            self._secrets.learn(name, data)

    def follow(self, changes: FunctionResults) -> None:
        """Call this last, when the secrets that functions may have changed are known."""
        for value in changes.rendered.values():
            self.learn("", value)
        pairs = [(text, result) for (text, _), result in changes.results.items() if text != result]
        self._secrets.follow(pairs, lambda result: self._new_data(result, _NAMED))

    def _new_data(self, value: Value, standing: int) -> Any:
        """Leave out what was seen before. Under a credential's name or a mark, it is new again."""
        if isinstance(value, Marked):
            self._secrets.learn("", self._new_data(value.value, _MARKED), is_sensitive=True)
            return None
        if isinstance(value, str) and len(value) <= _LONG_TEXT:
            return value
        if not isinstance(value, (str, Items, Members)):
            return as_data(value)
        if (id(value), standing) in self._seen:
            return None
        self._seen.add((id(value), standing))
        if isinstance(value, str):
            return self._affordable(value)
        if isinstance(value, Items):
            return [each if type(each) is int else self._new_data(each, standing) for each in value]
        data: dict[str, Any] = dict(value)
        for key, member in value.items():
            if type(member) is not str or len(member) > _LONG_TEXT:
                inner = standing or (_NAMED if is_credential(key) else _PLAIN)
                data[key] = self._new_data(member, inner)
        return data

    def _affordable(self, text: str) -> str:
        if len(text) > self._characters_left:
            return text[:_LONG_TEXT]
        self._characters_left -= len(text)
        return text
