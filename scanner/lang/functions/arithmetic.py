"""Functions on numbers."""

import functools
import itertools
import math
import string
from collections.abc import Iterable, Iterator
from fractions import Fraction

from scanner.lang.calling import Parameter, function
from scanner.lang.collections import list_of
from scanner.lang.conversion import convert
from scanner.lang.errors import Exhausted, Invalid
from scanner.lang.functions.parameters import integer, wrong_kind
from scanner.lang.marks import marked, unmarked
from scanner.lang.numbers import (
    COUNT_PRECISION,
    FULL_PRECISION,
    NEGATIVE_ZERO,
    Count,
    Number,
    Real,
    exact,
    from_float,
    is_negative,
    negated,
    precision_of,
    rounded,
)
from scanner.lang.operators import calculate, compare
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, NUMBER, STRING, Type, list_type
from scanner.lang.unknowns import MINUS_INFINITY, PLUS_INFINITY
from scanner.lang.values import (
    Cause,
    Items,
    List,
    Null,
    Unknown,
    Value,
    is_number,
    is_wholly_known,
    type_of,
)

_STEPS_PER_FRACTION = 50
_LONGEST_RANGE = 1024
_FLOAT_ZERO = from_float(0.0)
_MOST_DIGITS = 1000
_DIGITS = {digit: value for value, digit in enumerate(string.digits + string.ascii_letters)}
_CASELESS_BASE = 36
_MACHINE_DEPENDENT = Cause(
    "outside", "a fractional power", "whose last digit depends on the processor", is_typed=True
)
# The series that Go's logarithm sums. The C library's differs in the last bit, which `ceil` shows.
_ODD_TERMS = (0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586)
_EVEN_TERMS = (0.3999999999940942, 0.22222198432149784, 0.15313837699209373)
_LOG_2_HIGH, _LOG_2_LOW = 0.6931471803691238, 1.9082149292705877e-10


@function("abs", Parameter(NUMBER, marked=True), returns=NUMBER)
def abs_(given: Value) -> Value:
    number, marks = unmarked(given)
    assert is_number(number)
    return marked(negated(number) if is_negative(number) else number, marks)


@function("ceil", NUMBER, returns=NUMBER)
def ceil(number: Number) -> Number:
    return rounded(math.ceil(exact(number)), precision_of(number))


@function("floor", NUMBER, returns=NUMBER)
def floor(number: Number) -> Number:
    return rounded(math.floor(exact(number)), precision_of(number))


@function("signum", NUMBER, returns=NUMBER)
def signum(number: Number) -> int:
    value = integer(number, "the number")
    return Count((value > 0) - (value < 0))


@function("max", NUMBER, rest=NUMBER, returns=NUMBER)
def max_(*numbers: Number) -> Number:
    return max(numbers, key=exact)


@function("min", NUMBER, rest=NUMBER, returns=NUMBER)
def min_(*numbers: Number) -> Number:
    return min(numbers, key=exact)


@function("sum", Parameter(ANY, partly_unknown=True), returns=NUMBER, takes_scope=True)
def sum_(scope: Scope, items: Value) -> Value:
    if not isinstance(items, Items):
        raise wrong_kind(items, "a list, a set or a tuple")
    if not is_wholly_known(items):
        return Unknown(NUMBER)
    numbers = [convert(item, NUMBER) for item in items]
    if not numbers or any(isinstance(number, Null) for number in numbers):
        raise Invalid("there must be at least one number, and no null")
    return functools.reduce(functools.partial(_add, scope), numbers)


def _add(scope: Scope, left: Value, right: Value) -> Value:
    is_whole = isinstance(left, int) and isinstance(right, int)
    scope.budget.spend(1 if is_whole else _STEPS_PER_FRACTION)
    return calculate("+", left, right)


@function("range", NUMBER, rest=NUMBER, returns=list_type(NUMBER), takes_scope=True)
def range_(scope: Scope, *given: Number) -> List:
    if len(given) > 3:
        raise Invalid(f"it takes 1 to 3 arguments, not {len(given)}")
    start, end = given[:2] if len(given) > 1 else (_FLOAT_ZERO, given[0])
    step = given[2] if len(given) == 3 else Count(-1 if exact(end) < exact(start) else 1)
    if compare("<" if exact(step) < 0 else ">", start, end):
        raise Invalid("the step leads away from the end")
    numbers = list_of(itertools.islice(_steps(scope, start, end, step), _LONGEST_RANGE + 1), NUMBER)
    if len(numbers) > _LONGEST_RANGE:
        scope.budget.spend(_LONGEST_RANGE)
        raise Invalid(f"it would give more than {_LONGEST_RANGE:,} numbers")
    return numbers


def _steps(scope: Scope, start: Number, end: Number, step: Number) -> Iterable[Value]:
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        is_small = max(abs(start), abs(end), abs(step)) < 2**32
        if is_small and step and start != end:
            whole_type = type(rounded(1, precision_of(start, step)))
            return itertools.chain([start], map(whole_type, range(start + step, end, step)))
    return _slow_steps(scope, start, end, step)


def _slow_steps(scope: Scope, number: Value, end: Number, step: Number) -> Iterator[Value]:
    while not compare("<=" if exact(step) < 0 else ">=", number, end):
        scope.budget.spend(_STEPS_PER_FRACTION)
        yield number
        number = _add(scope, number, step)


def _parsed_type(text: Value, _: Value) -> Type:
    if type_of(text) != STRING:
        raise wrong_kind(text, "a string")
    return NUMBER


@function("parseint", ANY, NUMBER, returns=_parsed_type, takes_scope=True)
def parseint(scope: Scope, text: Value, given_base: Number) -> Number:
    if not isinstance(text, str):
        raise wrong_kind(text, "a string")
    base = integer(given_base, "the base")
    if not 2 <= base <= len(_DIGITS):
        raise Invalid(f"the base must be from 2 to {len(_DIGITS)}")
    digits = text[1:] if text.startswith(("+", "-")) else text
    scope.budget.spend(len(digits) // 2)
    values = [
        _DIGITS.get(digit, base) for digit in (digits.lower() if base <= _CASELESS_BASE else digits)
    ]
    if not digits.isascii() or max(values, default=base) >= base:
        raise Invalid("the string spells no whole number in this base")
    if len(digits) > _MOST_DIGITS:
        raise Exhausted(f"the limit of {_MOST_DIGITS:,} digits for parseint")
    number = 0
    for value in values:
        number = number * base + value
    number *= -1 if text[0] == "-" else 1
    bits = max(number.bit_length(), COUNT_PRECISION)
    return rounded(number, bits) if bits <= FULL_PRECISION else Real(Fraction(number), bits)


def _as_float(number: Number) -> float:
    try:
        return -0.0 if number is NEGATIVE_ZERO else float(exact(number))
    except OverflowError:
        raise Invalid("a number is too large for it") from None


def _from_float(scope: Scope, result: float) -> Value:
    scope.budget.spend(_STEPS_PER_FRACTION)
    if math.isnan(result):
        raise Invalid("the result is no real number")
    if math.isinf(result):
        return PLUS_INFINITY if result > 0 else MINUS_INFINITY
    return NEGATIVE_ZERO if str(result) == "-0.0" else from_float(result)


@function("log", NUMBER, NUMBER, returns=NUMBER, takes_scope=True)
def log(scope: Scope, number: Number, base: Number) -> Value:
    above, below = _natural_log(_as_float(number)), _natural_log(_as_float(base))
    return _from_float(scope, above / below if below else above * math.inf)


def _natural_log(number: float) -> float:
    if number <= 0:
        return math.nan if number else -math.inf
    fraction, twos = math.frexp(number)
    if fraction < math.sqrt(0.5):
        fraction, twos = fraction * 2, twos - 1
    offset = fraction - 1
    ratio = offset / (2 + offset)
    square = ratio * ratio
    fourth = square * square
    series = square * _polynomial(_ODD_TERMS, fourth) + fourth * _polynomial(_EVEN_TERMS, fourth)
    half = 0.5 * offset * offset
    return twos * _LOG_2_HIGH - ((half - (ratio * (half + series) + twos * _LOG_2_LOW)) - offset)


def _polynomial(terms: tuple[float, ...], at: float) -> float:
    total = 0.0
    for term in reversed(terms):
        total = term + at * total
    return total


@function("pow", NUMBER, NUMBER, returns=NUMBER, takes_scope=True)
def pow_(scope: Scope, number: Number, given_power: Number) -> "Value | Cause":
    base, power = _as_float(number), _as_float(given_power)
    if base == 0 and power < 0:
        return _from_float(scope, math.copysign(math.inf, base**-power))
    if base in (0, 1):
        return _from_float(scope, base**power)
    if power.is_integer():
        return _from_float(scope, _whole_power(base, int(power)))
    if base < 0:
        raise Invalid("the result is no real number")
    if abs(power) == 0.5:
        return _from_float(scope, math.sqrt(base) if power > 0 else 1 / math.sqrt(base))
    return _MACHINE_DEPENDENT


def _whole_power(base: float, power: int) -> float:
    """Square and multiply, rounding at each step as Go does. Powers of two are counted apart."""
    if abs(power) >= 2**63:
        return 1.0 if base == -1 else math.inf if (abs(base) > 1) == (power > 0) else 0.0
    result, result_twos = 1.0, 0
    fraction, twos = math.frexp(base)
    for bit in reversed(f"{abs(power):b}"):
        if bit == "1":
            result, result_twos = result * fraction, result_twos + twos
        fraction, carry = math.frexp(fraction * fraction)
        twos = 2 * twos + carry
    try:
        return (
            math.ldexp(result, result_twos) if power >= 0 else math.ldexp(1 / result, -result_twos)
        )
    except OverflowError:
        return math.copysign(math.inf, result)
