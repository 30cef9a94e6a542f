"""Arithmetic and comparisons, on operands that are converted and have no marks."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from scanner.lang.errors import Invalid
from scanner.lang.numbers import (
    FULL_PRECISION,
    NEGATIVE_ZERO,
    Number,
    exact,
    is_negative,
    negated,
    precision_of,
    rounded,
    same_number,
)
from scanner.lang.types import BOOL, NUMBER
from scanner.lang.unknowns import MINUS_INFINITY, PLUS_INFINITY, is_infinite, unknown_from
from scanner.lang.values import Unknown, Value, is_number

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def compare(sign: str, left: Value, right: Value) -> Value:
    holds = COMPARISONS[sign]
    if is_number(left) and is_number(right):
        return holds(exact(left), exact(right)) or ("=" in sign and same_number(left, right))
    (left_low, left_high), (right_low, right_high) = bounds(left), bounds(right)
    if left_high < right_low or left_low > right_high:
        return holds(left_low, right_low)
    return unknown_from(sign, left, right, type=BOOL, not_null=True)


def bounds(value: Value) -> tuple[Fraction | float, Fraction | float]:
    """Give the least and the most that a number can be."""
    if is_number(value):
        return exact(value), exact(value)
    if is_infinite(value):
        return _direction(value), _direction(value)
    low, high = (value.low, value.high) if isinstance(value, Unknown) else (None, None)
    return -math.inf if low is None else exact(low), math.inf if high is None else exact(high)


def negative(value: Value) -> Value:
    if is_number(value):
        return negated(value)
    if is_infinite(value):
        return MINUS_INFINITY if value is PLUS_INFINITY else PLUS_INFINITY
    return unknown_from("-", value, type=NUMBER, not_null=True)


def calculate(sign: str, left: Value, right: Value) -> Value:
    if not (is_number(left) and is_number(right)):
        if all(is_number(each) or is_infinite(each) for each in (left, right)):
            return _with_infinity(sign, left, right)
        return unknown_from(sign, left, right, type=NUMBER, not_null=True)
    a, b, precision = exact(left), exact(right), precision_of(left, right)
    if sign == "+":
        return left if left is right is NEGATIVE_ZERO else rounded(a + b, precision)
    if sign == "-":
        return calculate("+", left, negated(right))
    if sign == "%":
        return _remainder(left, right) if b else left
    if sign == "/" and not b:
        if not a:
            raise Invalid("zero can't be divided by zero")
        return PLUS_INFINITY if is_negative(left) == is_negative(right) else MINUS_INFINITY
    if not (a and b):
        return rounded(0, precision) if is_negative(left) == is_negative(right) else NEGATIVE_ZERO
    if sign == "*":
        return _product(a * b, precision)
    if isinstance(a, int) and isinstance(b, int) and a % b == 0:
        return rounded(a // b, precision)
    return rounded(Fraction(a) / b, precision)


def _product(value: int | Fraction, precision: int) -> Number:
    """A product gets the further bits that it needs, up to the full precision."""
    if precision < FULL_PRECISION:
        needed = len(f"{abs(value.numerator):b}".rstrip("0"))
        precision = min(max(precision, needed), FULL_PRECISION)
    return rounded(value, precision)


def _remainder(left: Number, right: Number) -> Number:
    """It has the sign of `left`. Terraform rounds after each step."""
    a, b, precision = exact(left), exact(right), precision_of(left)
    if isinstance(a, int) and isinstance(b, int) and b > 0:
        return rounded(a % b if a > 0 else -(-a % b), precision) if a else left
    times = int(exact(rounded(Fraction(a) / b, precision_of(left, right))))
    taken = rounded(b * exact(rounded(times, precision)), precision)
    return rounded(a - exact(taken), precision)


def _with_infinity(sign: str, left: Value, right: Value) -> Value:
    """Beside an infinity only the sign of a number counts, and whether it is zero."""
    if right == 0 and sign in "/%":
        return negative(left) if sign == "/" and right is NEGATIVE_ZERO else left
    a, b = _direction(left), _direction(right)
    result = math.nan if sign == "%" else _ARITHMETIC[sign](a, b)
    if math.isnan(result):
        raise Invalid(f"{sign} has no result for an infinite number here")
    positive = PLUS_INFINITY if result else 0
    return positive if math.copysign(1, result) > 0 else negative(positive)


def _direction(value: Value) -> float:
    if is_number(value):
        return math.copysign(value != 0, -1 if is_negative(value) else 1)
    return math.inf if value is PLUS_INFINITY else -math.inf
