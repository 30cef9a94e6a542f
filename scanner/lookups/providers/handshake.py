"""The line in which a plugin says where it listens."""

import ipaddress
import os
from typing import NamedTuple
from urllib.parse import quote

from scanner.lookups.providers.protocol import PROTOCOLS, Protocol
from scanner.lookups.providers.schema import ProviderError


class Handshake(NamedTuple):
    """`target` is spelled as gRPC wants it."""

    protocol: Protocol
    target: str


def parse_handshake(line: bytes) -> Handshake:
    """Read `1|5|unix|SOCKET|grpc|`."""
    match line.decode(errors="replace").strip().split("|"):
        case ["1", version, network, address, "grpc", *_] if version in PROTOCOLS:
            return Handshake(PROTOCOLS[version], _target(network, address))
        case ["1", _, _, _, *_]:
            raise ProviderError("speaks neither version 5 nor 6 of the plugin protocol.")
    raise ProviderError(
        "is not a provider: the first line that it prints is not a plugin handshake."
    )


def _target(network: str, address: str) -> str:
    if network == "unix" and os.path.isabs(address) and "\0" not in address:
        return f"unix://{quote(address)}"
    if network == "tcp" and (target := _loopback(address)):
        return target
    raise ProviderError(
        "listens on neither a unix socket nor a loopback address, so tffacts did not connect to it."
    )


def _loopback(address: str) -> str | None:
    """A host name is refused too, since it could resolve to anything."""
    host, _, digits = address.rpartition(":")
    try:
        ip, port = ipaddress.ip_address(host.strip("[]")), int(digits)
    except ValueError:
        return None
    if not ip.is_loopback or "%" in host or not 0 < port < 1 << 16:
        return None
    return f"ipv4:{ip}:{port}" if ip.version == 4 else f"ipv6:[{ip}]:{port}"
