"""Functions on IP addresses and their prefixes."""

import ipaddress
import re
from typing import NamedTuple

from scanner.lang.calling import function
from scanner.lang.collections import list_of
from scanner.lang.errors import Invalid
from scanner.lang.functions.opentofu import OPENTOFU
from scanner.lang.functions.parameters import integer
from scanner.lang.numbers import Number, whole
from scanner.lang.scope import Scope
from scanner.lang.types import BOOL, NUMBER, STRING, list_type
from scanner.lang.values import Cause, List

_IPV4, _IPV6 = 32, 128
_MOST_NEW_BITS = 32
_STEPS_PER_ADDRESS = 20
_LONGEST_TEXT = 200
# The first zero of `010.0.0.1`.
_LEADING_ZEROS = re.compile(r"(?<![0-9a-fA-F])0+(?=[0-9a-fA-F])")
_NO_PREFIX = "the string is no address prefix, such as 10.0.0.0/16"
# Terraform checks little of this, and gives a string that is seldom a sound prefix.
_IRREGULAR = Cause(
    "limit", "an irregular address prefix", "which tffacts does not compute with", may_fail=True
)


class _Prefix(NamedTuple):
    first: int
    length: int
    bits: int

    @property
    def size(self) -> int:
        return 1 << (self.bits - self.length)

    @property
    def is_mapped(self) -> bool:
        """Whether it is an IPv4 prefix spelled as IPv6, such as `::ffff:10.0.0.0/104`."""
        return self.first >> _IPV4 == 0xFFFF


def _prefix(scope: Scope, text: str) -> _Prefix:
    """Unlike Python, Terraform takes leading zeros, and no zone and no netmask."""
    scope.budget.spend(_STEPS_PER_ADDRESS + len(text))
    spelled, _, length = _LEADING_ZEROS.sub("", text).partition("/")
    if "%" in text or len(spelled) > _LONGEST_TEXT or not re.fullmatch("[0-9]{1,3}", length):
        raise Invalid(_NO_PREFIX)
    try:
        address = ipaddress.ip_address(spelled)
    except ValueError:
        raise Invalid(_NO_PREFIX) from None
    host_bits = address.max_prefixlen - int(length)
    if host_bits < 0:
        raise Invalid("the prefix is longer than its address")
    return _Prefix(int(address) >> host_bits << host_bits, int(length), address.max_prefixlen)


def _address_text(address: int, bits: int) -> str:
    if bits == _IPV4 or address >> _IPV4 == 0xFFFF:
        return str(ipaddress.IPv4Address(address & 0xFFFFFFFF))
    return str(ipaddress.IPv6Address(address))


def _prefix_text(prefix: _Prefix) -> str:
    length = prefix.length - (_IPV6 - _IPV4 if prefix.is_mapped else 0)
    return f"{_address_text(prefix.first, prefix.bits)}/{length}"


def _whole(number: Number, what: str) -> int:
    if (value := whole(number)) is None:
        raise Invalid(f"{what} must be a whole number")
    return value


@function("cidrhost", STRING, NUMBER, returns=STRING, takes_scope=True)
def cidrhost(scope: Scope, text: str, number: Number) -> str | Cause:
    prefix, host = _prefix(scope, text), _whole(number, "the host number")
    if prefix.is_mapped:
        return _IRREGULAR
    if -prefix.size <= host < prefix.size:
        return _address_text(prefix.first + host % prefix.size, prefix.bits)
    if host >= 2**63:
        return _IRREGULAR
    raise Invalid("the prefix has no host with this number")


@function("cidrnetmask", STRING, returns=STRING, takes_scope=True)
def cidrnetmask(scope: Scope, text: str) -> str | Cause:
    prefix = _prefix(scope, text)
    if prefix.is_mapped:
        return _IRREGULAR
    if prefix.bits == _IPV6:
        raise Invalid("only an IPv4 prefix has a netmask")
    return _address_text(2**_IPV4 - prefix.size, _IPV4)


@function("cidrsubnet", STRING, NUMBER, NUMBER, returns=STRING, takes_scope=True)
def cidrsubnet(scope: Scope, text: str, given_bits: Number, given_number: Number) -> str | Cause:
    prefix, new_bits = _prefix(scope, text), integer(given_bits, "the number of new bits")
    number = _whole(given_number, "the subnet number")
    subnet = _extended(prefix, new_bits)
    if prefix.is_mapped or new_bits < 0:
        return _IRREGULAR
    if 0 <= number < 2**new_bits:
        return _prefix_text(subnet._replace(first=prefix.first + number * subnet.size))
    if abs(number) % 2**64 < 2**new_bits:
        return _IRREGULAR
    raise Invalid("the subnet number does not fit in the new bits")


def _extended(prefix: _Prefix, new_bits: int) -> _Prefix:
    if prefix.length + new_bits > prefix.bits:
        raise Invalid("the new bits make the prefix longer than its address")
    return prefix._replace(length=prefix.length + new_bits)


@function("cidrsubnets", STRING, rest=NUMBER, returns=list_type(STRING), takes_scope=True)
def cidrsubnets(scope: Scope, text: str, *sizes: Number) -> List | Cause:
    prefix = _prefix(scope, text)
    if prefix.is_mapped:
        return _IRREGULAR
    scope.budget.spend(_STEPS_PER_ADDRESS * len(sizes))
    free, subnets = prefix.first, []
    for size in sizes:
        if not 1 <= (new_bits := integer(size, "a number of new bits")) <= _MOST_NEW_BITS:
            raise Invalid(f"a number of new bits must be from 1 to {_MOST_NEW_BITS}")
        subnet = _extended(prefix, new_bits)
        first = free + -free % subnet.size
        # Terraform takes the address zero for a sign that it has run past the last address.
        if not 0 < first < prefix.first + prefix.size:
            raise Invalid("the prefix has no room for all these subnets")
        subnets.append(_prefix_text(subnet._replace(first=first)))
        free = first + subnet.size
    return list_of(subnets, STRING)


@function("cidrcontains", STRING, STRING, returns=BOOL, takes_scope=True, table=OPENTOFU)
def cidrcontains(scope: Scope, text: str, inner_text: str) -> bool | Cause:
    if "/" not in inner_text:
        inner_text += f"/{_IPV6 if ':' in inner_text else _IPV4}"
    outer, inner = _prefix(scope, text), _prefix(scope, inner_text)
    if outer.is_mapped or inner.is_mapped:
        return _IRREGULAR
    if outer.bits != inner.bits:
        raise Invalid("both arguments must be IPv4, or both IPv6")
    return outer.length <= inner.length and 0 <= inner.first - outer.first < outer.size
