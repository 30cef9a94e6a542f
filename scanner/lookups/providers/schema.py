"""A provider's schema as Terraform's JSON spells it, and the marks that are kept of it."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from scanner.errors import InputError
from scanner.facts.provider_schemas import ProviderSchema, TypeSchema

MAX_DEPTH = 100
_LONGEST_PATH = 2000


class ProviderError(InputError):
    """Why one item gave no schema. The message reads on from the item's path."""


class Attribute(Struct, frozen=True, gc=False):
    deprecated: bool = False
    sensitive: bool = False
    write_only: bool = False
    nested_type: "Block | None" = None


class Block(Struct, frozen=True, gc=False):
    attributes: dict[str, Attribute] = {}
    block_types: "dict[str, Schema]" = {}
    deprecated: bool = False


class Schema(Struct, frozen=True, gc=False):
    """A type, or a nested block, which has no version."""

    block: Block = Block()
    version: int = 0


class Provider(Struct, frozen=True, gc=False):
    resource_schemas: dict[str, Schema] = {}
    data_source_schemas: dict[str, Schema] = {}


def reduced(provider: Provider, address: str, version: str) -> ProviderSchema:
    resources, data_sources = provider.resource_schemas, provider.data_source_schemas
    return ProviderSchema(address, version, _types(resources), _types(data_sources))


def too_deep() -> ProviderError:
    return ProviderError("has a schema that is nested too deeply to read.")


def _types(schemas: Mapping[str, Schema]) -> dict[str, TypeSchema]:
    return {name: _type(schemas[name]) for name in sorted(schemas)}


def _type(schema: Schema) -> TypeSchema:
    marked = list(_marked(schema.block, "", 0))
    return TypeSchema(
        schema_version=schema.version,
        deprecated=schema.block.deprecated,
        deprecated_attributes=sorted({path for path, each in marked if each.deprecated}),
        sensitive=sorted({path for path, each in marked if each.sensitive}),
        write_only=sorted({path for path, each in marked if each.write_only}),
    )


def _marked(block: Block, prefix: str, depth: int) -> Iterator[tuple[str, Attribute]]:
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
            yield prefix + name, Attribute(deprecated=True)
        yield from _marked(nested.block, f"{prefix}{name}.", depth + 1)
