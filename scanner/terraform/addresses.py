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
_INSIDE_QUOTES = r'(?:[^"\\]|\\.)*+'
# Such as `module.db`, `aws_vpc.main`, `resource.aws_vpc.main` or `data.aws_ami.base`.
_STEP = re.compile(rf"(?:resource\.(?={_NAME}\.))?((?:data\.)?{_NAME}\.{_NAME})")
# Such as `[0]` or `["eu"]`.
_LITERAL_KEY = re.compile(rf'\[([0-9]{{1,18}}|"{_INSIDE_QUOTES}")\]')
# A bracket, or a string, in which brackets don't count.
_BRACKET = re.compile(rf'"{_INSIDE_QUOTES}"?|[\[\]]')
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")

NAME = re.compile(_NAME)
"""A resource's type, or the name of a resource or a call."""
QUOTED_KEY = re.compile(rf'\["({_INSIDE_QUOTES})"\]', re.DOTALL)
"""Finds keys such as `["eu"]` in any text. Its group is the key, with its escapes."""


def parse_address(text: str) -> Address | None:
    """Read an address. A computed key, which `import` may have, becomes `ANY_KEY`."""
    steps, end = _leading_steps(text)
    return tuple(steps) if steps and end == len(text) else None


def leading_calls(text: str) -> Address:
    """Give the calls that any text starts with, such as the first step of `module.db.var.size`."""
    return tuple(step for step in _leading_steps(text)[0] if step.is_call)


def _leading_steps(text: str) -> tuple[list[Step], int]:
    """Read as many steps as there are, and give the offset after the last."""
    steps = []
    start = end = 0
    while found := _STEP.match(text, start):
        key, after = _key(text, found.end())
        step = Step(found[1], key)
        if _HALF_CHARACTER.search(f"{step.name}{key}"):
            break
        steps.append(step)
        start, end = after + 1, after
        if not (step.is_call and text.startswith(".", end)):
            break
    return steps, end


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
    """Write an address as Terraform does."""
    return without_templates(spell(address))


def without_templates(text: str) -> str:
    """Terraform doubles the sign in a key's `${` or `%{`, which would start a template."""
    return text.replace("${", "$${").replace("%{", "%%{")


def plain_key(printed: str) -> str:
    """Undo `without_templates`."""
    return printed.replace("$${", "${").replace("%%{", "%{")


def without_keys(text: str) -> str:
    """Drop the literal keys from an address, or from any text that holds addresses."""
    return _LITERAL_KEY.sub("", text)


def _spell_key(key: Key) -> str:
    return f"[{json.dumps(key, ensure_ascii=False)}]" if isinstance(key, int | str) else ""


def repetition_of(key: Key) -> Repetition:
    if isinstance(key, Keys):
        return key.repetition
    return None if key is None else "count" if isinstance(key, int) else "for_each"


def resource_type(name: str) -> str:
    return name.partition(".")[0]
