"""What an evaluator says of one expression, in a form that Terraform's and ours both take."""

import json
from typing import Any

from msgspec import Struct


class Part(Struct, omit_defaults=True):
    """A value, or a part of one.

    `type` is in Terraform's JSON form, such as `["list", "string"]`. A number is its decimal text.
    A map or an object has `keys` beside `items`. A null has neither `scalar` nor `items`.
    """

    type: Any
    scalar: str | bool | None = None
    items: "list[Part] | None" = None
    keys: list[str] | None = None
    unknown: bool = False
    sensitive: bool = False
    ephemeral: bool = False

    def walk(self):
        yield self
        for item in self.items or ():
            yield from item.walk()

    def __str__(self):
        text = self._unmarked()
        text = f"sensitive({text})" if self.sensitive else text
        return f"ephemeral({text})" if self.ephemeral else text

    def _unmarked(self):
        if self.unknown:
            return f"unknown<{type_name(self.type)}>"
        if self.scalar is not None:
            return self.scalar if self.type == "number" else json.dumps(self.scalar)
        if self.items is None:
            return f"null<{type_name(self.type)}>"
        prefix = "" if self.type[0] in ("tuple", "object") else type_name(self.type)
        if self.keys is None:
            return f"{prefix}[{', '.join(map(str, self.items))}]"
        pairs = zip(self.keys, self.items, strict=True)
        return f"{prefix}{{{', '.join(f'{json.dumps(key)} = {item}' for key, item in pairs)}}}"


class Verdict(Struct, omit_defaults=True):
    """A value or an error. With `crashed`, the error is a fault in the evaluator itself."""

    value: Part | None = None
    error: str | None = None
    crashed: bool = False

    def __str__(self):
        if self.value is not None:
            return str(self.value)
        return f"{'crash' if self.crashed else 'error'}: {self.error}"


def type_name(type_):
    match type_:
        case ["tuple", members]:
            return f"tuple([{', '.join(map(type_name, members))}])"
        case ["object", members]:
            pairs = (f"{name} = {type_name(member)}" for name, member in sorted(members.items()))
            return f"object({{{', '.join(pairs)}}})"
        case [kind, element]:
            return f"{kind}({type_name(element)})"
    return "any" if type_ == "dynamic" else type_
