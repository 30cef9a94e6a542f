"""Arithmetic and comparisons, on operands that are converted and have no marks."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from scanner.lang.errors import Invalid
from scanner.lang.numbers import Number, exact, precision_of, rounded, same_number
from scanner.lang.types import BOOL, NUMBER
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import Cause, Unknown, Value, is_number

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
INFINITY = Cause("limit", "an infinite number", "which tffacts does not compute with")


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
    low, high = (value.low, value.high) if isinstance(value, Unknown) else (None, None)
    return -math.inf if low is None else exact(low), math.inf if high is None else exact(high)


def calculate(sign: str, left: Value, right: Value) -> Value:
    if not (is_number(left) and is_number(right)):
        return unknown_from(sign, left, right, type=NUMBER, not_null=True)
    a, b = exact(left), exact(right)
    if sign == "*":
        return rounded(a * b)
    if sign in "+-":
        return rounded(a + b if sign == "+" else a - b, precision_of(left, right))
    if sign == "%":
        return _remainder(left, right) if b else left
    if not b:
        if not a:
            raise Invalid("zero can't be divided by zero")
        return Unknown(NUMBER, INFINITY, not_null=True)
    if isinstance(a, int) and isinstance(b, int) and a % b == 0:
        return a // b
    return rounded(Fraction(a) / b, precision_of(left, right))


def _remainder(left: Number, right: Number) -> Number:
    """It has the sign of `left`. Terraform rounds after each step."""
    a, b = exact(left), exact(right)
    if isinstance(a, int) and isinstance(b, int):
        return abs(a) % abs(b) * (-1 if a < 0 else 1)
    precision = precision_of(left)
    times = int(exact(rounded(Fraction(a) / b, precision_of(left, right))))
    taken = rounded(b * exact(rounded(times, precision)), precision)
    return rounded(a - exact(taken), precision)
