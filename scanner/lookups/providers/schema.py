"""A provider's schema as Terraform's JSON spells it, and what is kept of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from scanner.errors import InputError
from scanner.facts.provider_schemas import Members, ProviderSchema, TypeSchema

MAX_DEPTH = 100
_LONGEST_PATH = 2000
_LISTS = ("list", "set")


class ProviderError(InputError):
    """Why one item gave no schema. The message reads on from the item's path."""


class SchemaAttribute(Struct, frozen=True, gc=False):
    deprecated: bool = False
    sensitive: bool = False
    write_only: bool = False
    nested_type: "SchemaBlock | None" = None
    type: Any = None
    required: bool = False
    optional: bool = False
    computed: bool = False


class SchemaBlock(Struct, frozen=True, gc=False):
    """Or a nested type, which alone has a `nesting_mode` here."""

    attributes: dict[str, SchemaAttribute] = {}
    block_types: "dict[str, Schema]" = {}
    deprecated: bool = False
    nesting_mode: str = ""


class Schema(Struct, frozen=True, gc=False):
    """A type, or a nested block, which has no version."""

    block: SchemaBlock = SchemaBlock()
    version: int = 0
    nesting_mode: str = ""
    min_items: int = 0


class ProviderJson(Struct, frozen=True, gc=False):
    resource_schemas: dict[str, Schema] = {}
    data_source_schemas: dict[str, Schema] = {}
    provider: Schema = Schema()


def reduced(provider: ProviderJson, address: str, version: str) -> ProviderSchema:
    table = _Table()
    resources = _types(provider.resource_schemas, table)
    data_sources = _types(provider.data_source_schemas, table)
    configuration = table.add(provider.provider.block, 0)
    return ProviderSchema(address, version, resources, data_sources, configuration, table.members)


def too_deep() -> ProviderError:
    return ProviderError("has a schema that is nested too deeply to read.")


def _types(schemas: Mapping[str, Schema], table: "_Table") -> dict[str, TypeSchema]:
    return {name: _type(schemas[name], table) for name in sorted(schemas)}


def _type(schema: Schema, table: "_Table") -> TypeSchema:
    marked = list(_marked(schema.block, "", 0))
    return TypeSchema(
        schema_version=schema.version,
        deprecated=schema.block.deprecated,
        deprecated_attributes=sorted({path for path, each in marked if each.deprecated}),
        sensitive=sorted({path for path, each in marked if each.sensitive}),
        write_only=sorted({path for path, each in marked if each.write_only}),
        members=table.add(schema.block, 0),
    )


def _marked(block: SchemaBlock, prefix: str, depth: int) -> Iterator[tuple[str, SchemaAttribute]]:
    """Every path repeats its prefix, so only a bounded one keeps the work linear."""
    if depth > MAX_DEPTH or len(prefix) > _LONGEST_PATH:
        raise too_deep()
    for name, attribute in block.attributes.items():
        if attribute.deprecated or attribute.sensitive or attribute.write_only:
            yield prefix + name, attribute
        if attribute.nested_type:
            yield from _marked(attribute.nested_type, f"{prefix}{name}.", depth + 1)
    for name, nested in block.block_types.items():
        if nested.block.deprecated:
            yield prefix + name, SchemaAttribute(deprecated=True)
        yield from _marked(nested.block, f"{prefix}{name}.", depth + 1)


class _Table:
    """Some types repeat the same nested blocks thousands of times, so each is kept once."""

    def __init__(self) -> None:
        self.members: list[Members] = []
        self._indexes: dict[bytes, int] = {}

    def add(self, block: SchemaBlock, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise too_deep()
        names: defaultdict[str, list[str]] = defaultdict(list)
        inside = {}
        for name, kinds, nested, nesting in sorted(_members(block), key=lambda each: each[0]):
            if nested is not None:
                inside[name] = self.add(nested, depth + 1)
                kinds += ["lists"] * (nesting in _LISTS) + ["maps"] * (nesting == "map")
            for kind in kinds:
                names[kind].append(name)
        members = Members(**{kind: " ".join(each) for kind, each in names.items()}, inside=inside)
        index = self._indexes.setdefault(msgspec.json.encode(members), len(self.members))
        if index == len(self.members):
            self.members.append(members)
        return index


def _members(block: SchemaBlock) -> Iterator[tuple[str, list[str], SchemaBlock | None, str]]:
    """Give each name, the fields of `Members` that list it, and any objects that it holds."""
    for name, each in block.attributes.items():
        is_read_only = each.computed and not each.optional
        kinds = ["required" if each.required else "read_only" if is_read_only else "optional"]
        nested = each.nested_type or _object_in(each.type)
        if nested and nested.nesting_mode in _LISTS and not each.nested_type:
            kinds.append("either")
        yield name, kinds, nested, nested.nesting_mode if nested else ""
    for name, schema in block.block_types.items():
        kinds = ["required" if schema.min_items else "optional", "blocks"]
        yield name, kinds, schema.block, schema.nesting_mode


def _object_in(type: Any) -> SchemaBlock | None:
    """Read a type such as `["list", ["object", {"a": "string"}]]`."""
    match type:
        case ["object", dict(types), *_]:
            nesting = "single"
        case [str(nesting), ["object", dict(types), *_]]:
            pass
        case _:
            return None
    return SchemaBlock(
        {name: SchemaAttribute(type=each) for name, each in types.items()}, nesting_mode=nesting
    )
