"""Addresses of resources and module calls, such as `module.db["eu"].aws_db_instance.main[0]`."""

import json
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

Repetition = Literal["count", "for_each"] | None


class Keys(NamedTuple):
    """The instances of a block whose keys the code doesn't show, less those that are `taken`.

    With no `repetition` even their kind is unknown, and there may be no key at all.
    """

    repetition: Repetition
    taken: frozenset[int | str] = frozenset()


ANY_KEY = Keys(None)
Key = int | str | Keys | None


class Step(NamedTuple):
    """`name` is `module.x`, `type.name` or `data.type.name`."""

    name: str
    key: Key = None

    @property
    def is_call(self) -> bool:
        return self.name.startswith("module.")


Address = tuple[Step, ...]
Names = tuple[str, ...]
"""An address without its keys: that of a block, not of its instances."""

_NAME = r"[^\s.\[\]\"]++"
_STEP = re.compile(rf"(?:resource\.(?={_NAME}\.))?((?:data\.)?{_NAME}\.{_NAME})")
_LITERAL_KEY = re.compile(r'\[([0-9]{1,18}|"(?:[^"\\]|\\.)*+")\]')
_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]]')
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def parse_address(text: str) -> Address | None:
    """Read an address. A computed key, which `import` may have, becomes `ANY_KEY`."""
    steps = []
    at = 0
    while found := _STEP.match(text, at):
        key, at = _key(text, found.end())
        if _HALF_CHARACTER.search(f"{found[1]}{key}"):
            break
        steps.append(step := Step(found[1], key))
        if at == len(text):
            return tuple(steps)
        if not (step.is_call and text.startswith(".", at)):
            break
        at += 1
    return None


def _key(text: str, at: int) -> tuple[Key, int]:
    if not text.startswith("[", at):
        return None, at
    if literal := _LITERAL_KEY.match(text, at):
        try:
            return (json.loads(literal[1], strict=False), literal.end())
        except ValueError:
            pass
    depth = 0
    for token in _BRACKET.finditer(text, at):
        depth += (token[0] == "[") - (token[0] == "]")
        if depth == 0:
            return ANY_KEY, token.end()
    return None, at


def names_of(address: Iterable[Step]) -> Names:
    return tuple([step.name for step in address])


def spell(address: Iterable[Step]) -> str:
    """Write an address, leaving out keys that are unknown."""
    return ".".join(step.name + _spell_key(step.key) for step in address)


def spell_in_hcl(address: Iterable[Step]) -> str:
    """Write an address as Terraform does, in which a key's `${` must not start a template."""
    return spell(address).replace("${", "$${").replace("%{", "%%{")


def _spell_key(key: Key) -> str:
    return f"[{json.dumps(key, ensure_ascii=False)}]" if isinstance(key, int | str) else ""


def repetition_of(key: Key) -> Repetition:
    if isinstance(key, Keys):
        return key.repetition
    return None if key is None else "count" if isinstance(key, int) else "for_each"


def resource_type(name: str) -> str:
    return name.partition(".")[0]
