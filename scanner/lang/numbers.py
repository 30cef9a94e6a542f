"""Terraform's numbers: binary floating point with 512 bits, so that 0.1 + 0.2 == 0.3.

A whole number that fits is a Python `int`, perhaps of a subclass. Any other is a `Real`. Infinity
is no number here, but an unknown value.
"""

import decimal
import functools
import math
import re
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from scanner.lang.errors import Exhausted

FULL_PRECISION = 512
FLOAT_PRECISION = 53
"""That of `pow` and `log`."""
COUNT_PRECISION = 64
"""That of what Terraform counts: a length, or an index."""

_MAX_DIGITS = 2000
_MAX_BITS = int(_MAX_DIGITS / math.log10(2))
_TOO_LONG = f"the limit of {_MAX_DIGITS:,} digits in a number"
# Such as 7, -.5, 1e3, or 1p4 for 1 times 2 to the 4th.
_NUMBER = re.compile(r"([+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++))(?:([eEpP])([+-]?[0-9]++))?").fullmatch


class Real(Struct, frozen=True, gc=False):
    exact: Fraction
    precision: int


class Count(int):
    """A whole number with fewer bits. It shows in a quotient: that of two counts has 20 digits."""

    __slots__ = ()


class _WholeFloat(int):
    __slots__ = ()


class _NegativeZero(int):
    """It equals 0, but as a string `0 * -1` is `-0`."""

    __slots__ = ()


Number = int | Real
NEGATIVE_ZERO = _NegativeZero()

_WHOLE_TYPES = {FULL_PRECISION: int, COUNT_PRECISION: Count, FLOAT_PRECISION: _WholeFloat}
_PRECISIONS = {type: bits for bits, type in _WHOLE_TYPES.items()} | {_NegativeZero: FULL_PRECISION}
NUMBER_TYPES = frozenset([Real, *_PRECISIONS])


def exact(number: Number) -> int | Fraction:
    return number.exact if isinstance(number, Real) else number


def precision_of(*numbers: Number) -> int:
    """Give the precision of a result: that of its most precise operand."""
    return max(
        [each.precision if isinstance(each, Real) else _PRECISIONS[type(each)] for each in numbers]
    )


def is_negative(number: Number) -> bool:
    return exact(number) < 0 or number is NEGATIVE_ZERO


def negated(number: Number) -> Number:
    if number == 0:
        return 0 if number is NEGATIVE_ZERO else NEGATIVE_ZERO
    return rounded(-exact(number), precision_of(number))


def rounded(value: int | Fraction, precision: int = FULL_PRECISION) -> Number:
    """Give the nearest number that has this many bits."""
    if isinstance(value, int) and value.bit_length() <= precision:
        return _WHOLE_TYPES.get(precision, int)(value)
    nearest = _nearest(Fraction(value), precision)
    if nearest.denominator == 1 and nearest.numerator.bit_length() <= precision:
        return rounded(nearest.numerator, precision)
    return Real(nearest, precision)


def _nearest(value: Fraction, precision: int) -> Fraction:
    magnitude = value.numerator.bit_length() - value.denominator.bit_length()
    if abs(magnitude) > _MAX_BITS:
        raise Exhausted(_TOO_LONG)
    if abs(value) >= Fraction(2) ** magnitude:
        magnitude += 1
    unit = Fraction(2) ** (magnitude - precision)
    return round(value / unit) * unit


def from_float(value: float) -> Number:
    return rounded(Fraction(value), FLOAT_PRECISION)


@functools.lru_cache(maxsize=1024)
def parse_number(text: str) -> Number | None:
    found = _NUMBER(text)
    if found is None:
        return None
    digits, base, exponent = found.groups("0")
    if len(text) > _MAX_DIGITS or abs(int(exponent)) > _MAX_DIGITS:
        raise Exhausted(_TOO_LONG)
    if digits.startswith("-") and not digits.strip("-0."):
        return NEGATIVE_ZERO
    if digits == text and "." not in text:
        return rounded(int(text))
    return rounded(Fraction(digits) * Fraction(2 if base in "pP" else 10) ** int(exponent))


def whole(number: Number) -> int | None:
    """Give a number as an `int`, or None if it has a fraction."""
    value = exact(number)
    return int(value) if value.denominator == 1 else None


def as_decimal(number: Number) -> Decimal:
    """Give the shortest decimal that reads back as this number."""
    return _shortest(number) if isinstance(number, Real) else Decimal(number_text(number))


def number_text(number: Number) -> str:
    if number is NEGATIVE_ZERO:
        return "-0"
    return f"{_shortest(number):f}" if isinstance(number, Real) else str(number)


@functools.lru_cache(maxsize=1024)
def _shortest(number: Real) -> Decimal:
    value = number.exact
    # Go takes the gap below a power of two to be as wide as that above it.
    magnitude = value.numerator.bit_length() - value.denominator.bit_length()
    half_gap = Fraction(2) ** (magnitude - number.precision)
    context = decimal.Context(prec=int((number.precision - 1) * math.log10(2)))
    while True:
        candidate = context.divide(value.numerator, value.denominator)
        distance = abs(Fraction(candidate) - value)
        if distance < half_gap or (distance == half_gap and value % (4 * half_gap) == 0):
            return context.normalize(candidate)
        context.prec += 1


def same_number(left: Number, right: Number) -> bool:
    """Fractions are equal if they print alike, whatever their precision."""
    if whole(left) is not None or whole(right) is not None:
        return exact(left) == exact(right)
    return as_decimal(left) == as_decimal(right)
