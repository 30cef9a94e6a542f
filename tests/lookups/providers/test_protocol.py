"""Whatever a plugin says gives a schema or one clear failure."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.facts.provider_schemas import TypeSchema
from scanner.lookups.providers.handshake import parse_handshake
from scanner.lookups.providers.protocol import PROTOCOLS, decode_response
from scanner.lookups.providers.schema import ProviderError, reduced


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, *parts):
    data = b"".join(parts)
    return varint(number << 3 | 2) + varint(len(data)) + data


def flag(number):
    return bytes([number << 3, 1])


def response(*block):
    return field(2, field(1, b"x_a"), field(2, b"\x08\x03", field(2, *block)))


def types(data, version="6"):
    return reduced(decode_response(data, PROTOCOLS[version]), "", "").resources


MARKED = response(
    flag(6),
    field(2, field(1, b"five"), flag(10)),
    field(2, field(1, b"six"), flag(11), field(10, field(1, field(1, b"in"), flag(7)))),
    field(3, field(1, b"old"), field(2, flag(6), field(2, field(1, b"key"), flag(7), flag(9)))),
)


def test_marks_in_both_versions():
    old = ["old", "old.key"]
    assert types(MARKED, "5") == {"x_a": TypeSchema(3, True, old, ["old.key"], ["five"], 1)}
    assert types(MARKED, "6") == {
        "x_a": TypeSchema(3, True, old, ["old.key", "six.in"], ["six"], 2)
    }


def test_refusals():
    deep = b""
    for _ in range(2000):
        deep = field(3, field(2, deep))
    for data, reason in [
        (response(deep), "too deeply"),
        (MARKED[:-1], "ends early"),
        (b"\xff" * 50, "no end"),
        (field(4, flag(1), field(2, b"Out of\norder")), "Out of order"),
    ]:
        with pytest.raises(ProviderError, match=reason):
            types(data)


@given(st.integers(0, len(MARKED)), st.binary(max_size=40), st.sampled_from("56"))
def test_any_bytes_raise_nothing_else(at, noise, version):
    for data in (noise, MARKED[:at] + noise + MARKED[at + len(noise) :]):
        with contextlib.suppress(ProviderError):
            assert isinstance(types(data, version), dict)


@pytest.mark.parametrize(
    ("line", "target"),
    [
        (b"1|5|unix|/a b/s|grpc|\n", "unix:///a%20b/s"),
        (b"1|6|tcp|127.0.0.1:10000|grpc\r\n", "ipv4:127.0.0.1:10000"),
        (b"1|6|tcp|[::1]:10000|grpc|", "ipv6:[::1]:10000"),
    ],
)
def test_handshake(line, target):
    assert parse_handshake(line).target == target


@pytest.mark.parametrize(
    "address", ["tcp|192.0.2.1:80", "tcp|host.invalid:80", "tcp|127.0.0.1:0", "unix|s", "udp|/s"]
)
def test_only_local_addresses_parse(address):
    with pytest.raises(ProviderError, match="loopback"):
        parse_handshake(f"1|5|{address}|grpc|".encode())
