"""A resource's schema, with the types and flags that making a value for it needs."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from scanner.terraform.protobuf import Message

Object = dict[str, Any]
Names = tuple[str, ...]

# Field numbers, from tfplugin5.proto.
_ATTRIBUTES, _BLOCK_TYPES = 2, 3
_NAME, _TYPE, _REQUIRED, _OPTIONAL, _COMPUTED = 1, 2, 4, 5, 6
_BLOCK, _NESTING, _MIN_ITEMS, _MAX_ITEMS = 2, 3, 4, 5
_NESTINGS = {1: "single", 2: "list", 3: "set", 4: "map", 5: "single"}


@dataclass(frozen=True, eq=False)
class Field:
    """An attribute or a block. One that holds objects has `parts`, however it is written."""

    path: Names
    nesting: str = "single"
    element: Any = "object"
    parts: dict[str, "Field"] = field(default_factory=dict)
    is_attribute: bool = True
    is_required: bool = False
    is_settable: bool = True
    # None inside an attribute, whose type doesn't say.
    is_computed: bool | None = None
    min_items: int = 0
    max_items: int = 0

    @property
    def is_block(self) -> bool:
        return bool(self.element == "object")

    def arguments(self) -> Iterator["Field"]:
        """Everything inside that code can set, at any depth."""
        for part in self.parts.values():
            if part.is_settable and part.path != ("id",):
                yield part
                yield from part.arguments()


def read_block(block: Message, path: Names = ()) -> dict[str, Field]:
    fields = [_attribute(each, path) for each in block.messages(_ATTRIBUTES)]
    fields += [_nested(each, path) for each in block.messages(_BLOCK_TYPES)]
    return {each.path[-1]: each for each in fields}


def _attribute(attribute: Message, parent: Names) -> Field:
    return _typed(
        (*parent, attribute.text(_NAME)),
        json.loads(attribute.text(_TYPE)),
        is_required=attribute.flag(_REQUIRED),
        is_settable=attribute.flag(_REQUIRED) or attribute.flag(_OPTIONAL),
        is_computed=attribute.flag(_COMPUTED),
    )


def _typed(path: Names, kind: Any, **flags: Any) -> Field:
    match kind:
        case ["object", parts]:
            nesting = "single"
        case ["list" | "set" as nesting, ["object", parts]]:
            pass
        case ["list" | "set" | "map" as nesting, element]:
            return Field(path, nesting, element, **flags)
        case _:
            return Field(path, "single", kind, **flags)
    inner = {name: _typed((*path, name), each) for name, each in parts.items()}
    return Field(path, nesting, parts=inner, **flags)


def _nested(nested: Message, parent: Names) -> Field:
    path = (*parent, nested.text(_NAME))
    return Field(
        path,
        _NESTINGS[nested.number(_NESTING)],
        parts=read_block(nested.message(_BLOCK), path),
        is_attribute=False,
        is_required=nested.number(_MIN_ITEMS) > 0,
        min_items=nested.number(_MIN_ITEMS),
        max_items=nested.number(_MAX_ITEMS),
    )
