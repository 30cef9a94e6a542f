"""`format` and `formatlist`, whose verbs are those of Go's `printf`, or nearly."""

import functools
import re
from decimal import Context, Decimal
from typing import NamedTuple

from scanner.hcl.parser.templates import normalized
from scanner.lang.budget import Budget
from scanner.lang.calling import Parameter, function
from scanner.lang.collections import has_known_length, list_of
from scanner.lang.conversion import convert
from scanner.lang.errors import Exhausted, Invalid
from scanner.lang.functions.graphemes import graphemes, steps_to_cut
from scanner.lang.functions.json_text import json_text
from scanner.lang.numbers import Number, as_decimal, exact, is_negative, whole
from scanner.lang.scope import Scope
from scanner.lang.templates import sure_prefix
from scanner.lang.types import ANY, BOOL, NUMBER, SEQUENCES, STRING, list_type
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import Items, Null, Unknown, Value, is_number, is_wholly_known, summary_of

_ANYTHING = Parameter(ANY, null=True, unknown=True, untyped=True)
_STRINGS = list_type(STRING)
# Plain text, `%%`, a verb such as `%s` or `%-8.2[1]f`, or a `%` that starts none.
_PIECE = re.compile(
    r"[^%]+|%%|%([-+# 0]*+)([0-9]*+)(?:\.([0-9]*+))?(?:\[([1-9][0-9]*+)\])?([vtsqbdoxXeEfgG])|%"
)
_BASE_PREFIXES = {"d": "", "b": "0b", "o": "0", "x": "0x", "X": "0X"}
_MOST_DIGITS = 6
_STEPS_PER_DECIMAL = 20


class _Verb(NamedTuple):
    letter: str
    flags: str
    width: int
    precision: int | None
    position: int
    """Which value it takes, from 1."""


@function("format", STRING, rest=_ANYTHING, returns=STRING, takes_scope=True)
def format_one(scope: Scope, layout: str, *values: Value) -> Value:
    if all(map(is_wholly_known, values)):
        return _formatted(layout, values, scope.budget)
    return Unknown(STRING, prefix=sure_prefix(layout.partition("%")[0]) if "%" in layout else "")


@function("formatlist", STRING, rest=_ANYTHING, returns=_STRINGS, takes_scope=True)
def formatlist(scope: Scope, layout: str, *values: Value) -> Value:
    lengths = {len(each) for each in values if isinstance(each, Items) and has_known_length(each)}
    if len(lengths) > 1:
        raise Invalid("its lists must all have the same length")
    if any(map(_may_have_any_length, values)):
        return Unknown(_STRINGS)
    results: list[Value] = []
    # At an unknown, Terraform skips to the next row, and leaves the lists after it a row behind.
    last_list = max((at for at, each in enumerate(values) if isinstance(each, Items)), default=0)
    skipped: tuple[Value, ...] = ()
    for index in range(lengths.pop() if lengths else 1):
        scope.budget.spend(len(values))
        row = tuple([value[index] if isinstance(value, Items) else value for value in values])
        if not skipped and all(map(is_wholly_known, row)):
            results.append(normalized(_formatted(layout, row, scope.budget)))
        else:
            inputs = (layout, *row, *skipped)
            results.append(unknown_from("format", *inputs, type=STRING, not_null=True))
            if not skipped and not all(map(is_wholly_known, row[:last_list])):
                skipped = row
    return list_of(results, STRING)


def _may_have_any_length(value: Value) -> bool:
    if isinstance(value, Unknown):
        return value.type.kind in ("any", *SEQUENCES)
    return isinstance(value, Items) and not has_known_length(value)


def _formatted(layout: str, values: tuple[Value, ...], budget: Budget) -> str:
    budget.spend(4 * layout.count("%"))
    budget.spend_on_text(len(layout))
    pieces, wanted = _pieces(layout)
    if wanted != len(values):
        raise Invalid(f"the format takes {wanted} value{'s' * (wanted != 1)}, not {len(values)}")
    texts = []
    for piece in pieces:
        if isinstance(piece, str):
            texts.append(piece)
            continue
        value = values[piece.position - 1]
        budget.spend(summary_of(value).size)
        budget.spend_on_text(piece.width + (piece.precision or 0))
        try:
            texts.append(_spelled(piece, value, budget))
        except Invalid as error:
            raise Invalid(f"for the verb %{piece.letter}, {error.message}") from None
    return "".join(texts)


@functools.lru_cache(maxsize=256)
def _pieces(layout: str) -> tuple[list[str | _Verb], int]:
    """Give a format's text and verbs, and how many values they take."""
    pieces: list[str | _Verb] = []
    position = wanted = 0
    for found in _PIECE.finditer(layout):
        flags, width, precision, index, letter = found.groups()
        if found[0] == "%":
            raise Invalid("a % in the format starts no verb. Write %% for a percent sign")
        if not letter:
            pieces.append(found[0].replace("%%", "%"))
            continue
        if max(len(width), len(precision or ""), len(index or "")) > _MOST_DIGITS:
            raise Exhausted(f"the limit of {_MOST_DIGITS} digits in a format's width or precision")
        position = int(index) if index else position + 1
        wanted = max(wanted, position)
        digits = None if precision is None else int(precision or 0)
        pieces.append(_Verb(letter, flags, int(width or 0), digits, position))
    return pieces, wanted


def _spelled(verb: _Verb, value: Value, budget: Budget) -> str:
    if verb.letter == "v":
        return _padded(verb, _plain(value, "#" in verb.flags, budget), budget)
    if isinstance(value, Null):
        raise Invalid("the value must not be null")
    if verb.letter == "t":
        return "true" if convert(value, BOOL) else "false"
    if verb.letter in "sq":
        text = str(convert(value, STRING))
        if not isinstance(value, str):
            budget.spend_on_text(len(text))
        if verb.precision:
            budget.spend(steps_to_cut(text))
            text = "".join(graphemes(text)[: verb.precision])
        return _padded(verb, json_text(text, budget) if verb.letter == "q" else text, budget)
    number = convert(value, NUMBER)
    assert is_number(number)
    budget.spend(exact(number).numerator.bit_length() // 16)
    if verb.letter in _BASE_PREFIXES:
        return _integer(verb, number)
    budget.spend(_STEPS_PER_DECIMAL + exact(number).denominator.bit_length() // 16)
    digits = _decimal_digits(verb.letter, number, verb.precision)
    return _aligned(verb, _sign(verb.flags, number), digits, "0" in verb.flags)


def _plain(value: Value, as_json: bool, budget: Budget) -> str:
    if isinstance(value, str) and not as_json:
        return value
    if is_number(value) and not as_json:
        budget.spend(_STEPS_PER_DECIMAL + exact(value).numerator.bit_length() // 16)
        return _sign("", value) + _decimal_digits("g", value, None)
    return json_text(value, budget)


def _padded(verb: _Verb, text: str, budget: Budget) -> str:
    if not verb.width:
        return text
    budget.spend(steps_to_cut(text))
    padding = ("0" if "0" in verb.flags else " ") * (verb.width - len(graphemes(text)))
    return text + padding if "-" in verb.flags else padding + text


def _sign(flags: str, number: Number) -> str:
    return "-" if is_negative(number) else "+" if "+" in flags else " " if " " in flags else ""


def _aligned(verb: _Verb, lead: str, digits: str, with_zeros: bool) -> str:
    if with_zeros:
        return lead + digits.rjust(verb.width - len(lead), "0")
    return (str.ljust if "-" in verb.flags else str.rjust)(lead + digits, verb.width)


def _integer(verb: _Verb, number: Number) -> str:
    if (integer := whole(number)) is None:
        raise Invalid("a whole number is required")
    if integer == 0 and verb.precision == 0:
        return ""
    lead = _sign(verb.flags, integer) + (_BASE_PREFIXES[verb.letter] if "#" in verb.flags else "")
    digits = format(abs(integer), verb.letter).zfill(verb.precision or 0)
    with_zeros = "0" in verb.flags and "-" not in verb.flags and verb.precision is None
    return _aligned(verb, lead, digits, with_zeros)


def _decimal_digits(letter: str, number: Number, precision: int | None) -> str:
    """Spell a number without its sign, for %e, %f or %g."""
    if letter in "EG":
        return _decimal_digits(letter.lower(), number, precision).upper()
    places = 6 if precision is None else precision
    if letter == "f":
        return f"{_every_digit(number):.{places}f}"
    if letter == "e":
        return _with_exponent(_every_digit(number), places)
    significant = max(places, 1)
    if precision is None:
        short = as_decimal(number).copy_abs()
    else:
        short = Context(prec=significant).plus(_every_digit(number))
    short = Context(prec=len(short.as_tuple().digits)).normalize(short)
    if -4 <= short.adjusted() < significant:
        return f"{short:f}"
    return _with_exponent(short, len(short.as_tuple().digits) - 1)


def _every_digit(number: Number) -> Decimal:
    """A binary fraction ends in decimal too, within as many digits as it has bits."""
    top, bottom = exact(number).as_integer_ratio()
    return Context(prec=top.bit_length() + bottom.bit_length()).divide(abs(top), bottom)


def _with_exponent(number: Decimal, places: int) -> str:
    digits, _, exponent = f"{number:.{places}e}".partition("e")
    return f"{digits}e{int(exponent) if number else 0:+03d}"
