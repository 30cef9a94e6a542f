"""Versions 5 and 6 of the plugin protocol: the one call that is made, and its answer."""

from typing import NamedTuple

from scanner.lookups.providers.schema import (
    MAX_DEPTH,
    Attribute,
    Block,
    Provider,
    ProviderError,
    Schema,
    too_deep,
)
from scanner.protobuf import Malformed, Message

# Field numbers, from tfplugin5.proto and tfplugin6.proto.
_RESOURCES, _DATA_SOURCES, _DIAGNOSTICS = 2, 3, 4
_SEVERITY, _SUMMARY = 1, 2
_NAME, _VALUE = 1, 2
_VERSION, _BLOCK = 1, 2
_ATTRIBUTES, _BLOCK_TYPES, _BLOCK_DEPRECATED = 2, 3, 6
_SENSITIVE, _DEPRECATED = 7, 9
_OBJECT_ATTRIBUTES = 1

_ERROR = 1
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


def decode_response(data: bytes, protocol: Protocol) -> Provider:
    try:
        response = Message(memoryview(data))
        for diagnostic in response.messages(_DIAGNOSTICS):
            if diagnostic.number(_SEVERITY) == _ERROR:
                summary = " ".join(diagnostic.text(_SUMMARY)[:_LONGEST_QUOTE].split())
                raise ProviderError(f"gave an error for its schema: {summary}")
        return Provider(
            _schemas(response, _RESOURCES, protocol), _schemas(response, _DATA_SOURCES, protocol)
        )
    except Malformed as error:
        raise ProviderError(f"gave an answer that is no schema: {error}.") from None


def _schemas(response: Message, field: int, protocol: Protocol) -> dict[str, Schema]:
    return {
        entry.text(_NAME): _schema(entry.message(_VALUE), protocol)
        for entry in response.messages(field)
    }


def _schema(schema: Message, protocol: Protocol) -> Schema:
    if (version := schema.number(_VERSION)) >> 63:
        raise Malformed("a schema version is negative")
    return Schema(_block(schema.message(_BLOCK), protocol, 0), version)


def _block(block: Message, protocol: Protocol, depth: int) -> Block:
    return Block(
        attributes=_attributes(block, _ATTRIBUTES, protocol, depth),
        block_types={
            nested.text(_NAME): Schema(_block(nested.message(_BLOCK), protocol, depth + 1))
            for nested in block.messages(_BLOCK_TYPES)
        },
        deprecated=block.flag(_BLOCK_DEPRECATED),
    )


def _attributes(
    holder: Message, field: int, protocol: Protocol, depth: int
) -> dict[str, Attribute]:
    if depth > MAX_DEPTH:
        raise too_deep()
    return {each.text(_NAME): _attribute(each, protocol, depth) for each in holder.messages(field)}


def _attribute(attribute: Message, protocol: Protocol, depth: int) -> Attribute:
    nested = {}
    if protocol.nested_type:
        holder = attribute.message(protocol.nested_type)
        nested = _attributes(holder, _OBJECT_ATTRIBUTES, protocol, depth + 1)
    return Attribute(
        deprecated=attribute.flag(_DEPRECATED),
        sensitive=attribute.flag(_SENSITIVE),
        write_only=attribute.flag(protocol.write_only),
        nested_type=Block(nested) if nested else None,
    )
