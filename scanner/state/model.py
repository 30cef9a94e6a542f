"""All that is kept of a state: the addresses of its objects, and what identifies it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from scanner.terraform.addresses import NAME, Address, Keys, Step, parse_address, plain_key

# Every instance repeats the calls that lead to it.
_MAX_CALLS = 100
_UNMANAGED_MODES = ("data", "ephemeral", "list")
_UUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_RELEASE = re.compile(r"[0-9]{1,3}(\.[0-9]{1,3}){2}(-(alpha|beta|rc|dev)[.-]?[0-9]{0,8})?")


class BadAddress(Exception):
    """It carries no text, since the file that it comes from may hold anything there."""


class UnknownMode(Exception):
    """Nothing says whether such a resource has real objects, so it can't be passed over."""


class StateObject(NamedTuple):
    """An object of a managed resource. An instance has one current object, and any deposed."""

    address: Address
    is_deposed: bool = False
    is_tainted: bool = False


class StateContents(NamedTuple):
    """A field is None where the file lacks it, or has something else in its place."""

    objects: list[StateObject]
    version: int | None = None
    serial: int | None = None
    lineage: str | None = None
    terraform_version: str | None = None


def checked_state(
    objects: Iterable[StateObject],
    terraform_version: object,
    version: int | None = None,
    serial: object = None,
    lineage: object = None,
) -> StateContents:
    """Keep only what looks like what it should be, since it will be printed."""
    return StateContents(
        list(objects),
        version,
        serial if type(serial) is int and 0 <= serial < 1 << 64 else None,
        _if_like(_UUID, lineage),
        _if_like(_RELEASE, terraform_version),
    )


def _if_like(pattern: re.Pattern[str], value: object) -> str | None:
    return value if isinstance(value, str) and pattern.fullmatch(value) else None


def is_managed(mode: str) -> bool:
    if mode != "managed" and mode not in _UNMANAGED_MODES:
        raise UnknownMode
    return mode == "managed"


def step_name(kind: str, name: str) -> str:
    """Join a resource's type, or `module`, to a name."""
    if not (NAME.fullmatch(kind) and NAME.fullmatch(name)):
        raise BadAddress
    return f"{kind}.{name}"


@lru_cache(maxsize=1024)
def module_address(text: str) -> Address:
    address = read_address(text) if text else ()
    if len(address) > _MAX_CALLS or not all(step.is_call for step in address):
        raise BadAddress
    return address


def read_address(text: str) -> Address:
    """Read an address as Terraform prints it, with each key as an HCL string."""
    address = parse_address(re.sub(r"\\\\|\\U(000[0-9a-f]{5}|0010[0-9a-f]{4})", _unescaped, text))
    if address is None:
        raise BadAddress
    return tuple(map(_literal, address))


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else escape[0]


def _literal(step: Step) -> Step:
    name, key = step
    if isinstance(key, Keys):
        raise BadAddress
    return Step(name, plain_key(key)) if type(key) is str else step
