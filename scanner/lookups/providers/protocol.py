"""Versions 5 and 6 of the plugin protocol: the one call that is made, and its answer."""

from typing import Any, NamedTuple

import msgspec

from scanner.lookups.providers.schema import (
    MAX_DEPTH,
    ProviderError,
    ProviderJson,
    Schema,
    SchemaAttribute,
    SchemaBlock,
    too_deep,
)
from scanner.terraform.protobuf import Malformed, Message

# Field numbers, from tfplugin5.proto and tfplugin6.proto.
_PROVIDER, _RESOURCES, _DATA_SOURCES, _DIAGNOSTICS = 1, 2, 3, 4
_SEVERITY, _SUMMARY = 1, 2
_NAME, _VALUE = 1, 2
_VERSION, _BLOCK = 1, 2
_ATTRIBUTES, _BLOCK_TYPES, _BLOCK_DEPRECATED = 2, 3, 6
_TYPE, _REQUIRED, _OPTIONAL, _COMPUTED, _SENSITIVE, _DEPRECATED = 2, 4, 5, 6, 7, 9
_NESTING, _MIN_ITEMS = 3, 4
_OBJECT_ATTRIBUTES = 1

_ERROR = 1
_NESTING_MODES = {1: "single", 2: "list", 3: "set", 4: "map", 5: "group"}
_LONGEST_QUOTE = 200


class Protocol(NamedTuple):
    """The method's name, and the fields of an attribute in which the versions differ."""

    method: str
    write_only: int
    nested_type: int | None


PROTOCOLS = {
    "5": Protocol("/tfplugin5.Provider/GetSchema", write_only=10, nested_type=None),
    "6": Protocol("/tfplugin6.Provider/GetProviderSchema", write_only=11, nested_type=10),
}


def decode_response(data: bytes, protocol: Protocol) -> ProviderJson:
    try:
        response = Message(memoryview(data))
        for diagnostic in response.messages(_DIAGNOSTICS):
            if diagnostic.number(_SEVERITY) == _ERROR:
                summary = " ".join(diagnostic.text(_SUMMARY)[:_LONGEST_QUOTE].split())
                raise ProviderError(f"gave an error for its schema: {summary}")
        return ProviderJson(
            _schemas(response, _RESOURCES, protocol),
            _schemas(response, _DATA_SOURCES, protocol),
            _schema(response.message(_PROVIDER), protocol),
        )
    except Malformed as error:
        raise ProviderError(f"gave an answer that is not a schema: {error}.") from None


def _schemas(response: Message, field: int, protocol: Protocol) -> dict[str, Schema]:
    return {
        entry.text(_NAME): _schema(entry.message(_VALUE), protocol)
        for entry in response.messages(field)
    }


def _schema(schema: Message, protocol: Protocol) -> Schema:
    if (version := schema.number(_VERSION)) >> 63:
        raise Malformed("a schema version is negative")
    return Schema(_block(schema.message(_BLOCK), protocol, 0), version)


def _block(block: Message, protocol: Protocol, depth: int) -> SchemaBlock:
    return SchemaBlock(
        attributes=_attributes(block, _ATTRIBUTES, protocol, depth),
        block_types={
            nested.text(_NAME): Schema(
                _block(nested.message(_BLOCK), protocol, depth + 1),
                nesting_mode=_nesting(nested),
                min_items=nested.number(_MIN_ITEMS),
            )
            for nested in block.messages(_BLOCK_TYPES)
        },
        deprecated=block.flag(_BLOCK_DEPRECATED),
    )


def _attributes(
    holder: Message, field: int, protocol: Protocol, depth: int
) -> dict[str, SchemaAttribute]:
    if depth > MAX_DEPTH:
        raise too_deep()
    return {each.text(_NAME): _attribute(each, protocol, depth) for each in holder.messages(field)}


def _attribute(attribute: Message, protocol: Protocol, depth: int) -> SchemaAttribute:
    nested = None
    if protocol.nested_type:
        holder = attribute.message(protocol.nested_type)
        if inside := _attributes(holder, _OBJECT_ATTRIBUTES, protocol, depth + 1):
            nested = SchemaBlock(inside, nesting_mode=_nesting(holder))
    return SchemaAttribute(
        deprecated=attribute.flag(_DEPRECATED),
        sensitive=attribute.flag(_SENSITIVE),
        write_only=attribute.flag(protocol.write_only),
        nested_type=nested,
        type=_type(attribute.text(_TYPE)),
        required=attribute.flag(_REQUIRED),
        optional=attribute.flag(_OPTIONAL),
        computed=attribute.flag(_COMPUTED),
    )


def _nesting(holder: Message) -> str:
    return _NESTING_MODES.get(holder.number(_NESTING), "")


def _type(text: str) -> Any:
    """Only a type with objects in it is of use."""
    try:
        return msgspec.json.decode(text) if '"object"' in text else None
    except (msgspec.DecodeError, RecursionError):
        raise Malformed("an attribute's type is not JSON") from None
