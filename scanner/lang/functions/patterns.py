"""Regular expressions. RE2 has Go's syntax and never backtracks. It works on UTF-8 bytes here."""

import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from scanner.hcl.parser.templates import normalized
from scanner.lang.budget import Budget
from scanner.lang.calling import Parameter, function
from scanner.lang.collections import list_of
from scanner.lang.errors import Exhausted, Invalid, Unsure
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, STRING, Type, list_type, object_type, tuple_type
from scanner.lang.values import Null, Object, Tuple, Unknown, Value

_TEXT = Parameter(STRING, unknown=True)
_LONGEST_PATTERN = 10_000
_MEMORY = 2 << 20
_STEPS_TO_FILL_MEMORY = 100_000
_STEPS_PER_MATCH = 8
_TRIES_PER_STEP = 128
"""At worst, a search tries each of the pattern's instructions on each byte."""
_READ_DIFFERENTLY = "whose pattern Terraform may read differently"
# Such as `$$`, `${name}` or `$1`.
_PLACEHOLDER = re.compile(r"\$(?:(\$)|\{(\w+)\}|(\w+))")
_GROUP_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}").fullmatch

# RE2's words for the faults that Go refuses too.
_FAULTS = {
    b"missing )": "a parenthesis is never closed",
    b"unexpected )": "a parenthesis is never opened",
    b"missing ]": "a bracket is never closed",
    b"trailing \\": "it ends in a backslash",
    b"invalid escape sequence": "an escape is not one of RE2's",
    b"invalid character class range": "a range of characters is not valid",
    b"no argument for repetition operator": "a repetition has nothing to repeat",
    b"bad repetition operator": "a repetition follows another",
    b"invalid repetition size": "a repetition's count is out of order, or over 1,000",
    b"invalid perl operator": "what follows (? is not supported, as lookarounds are not",
}


class _Pattern(NamedTuple):
    compiled: Any
    size: int
    groups: int
    names: dict[str, int]
    reads_ahead: bool
    """Whether a search may read far past the match that it gives, as `a*b|a` does."""


@functools.lru_cache(maxsize=128)
def _compile(text: str) -> _Pattern | bytes:
    """Give the pattern, or RE2's word for its fault."""
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    options.max_mem = _MEMORY
    try:
        compiled = re2.compile(text.encode(), options)
    except re2.error as error:
        return bytes(error.args[0]).partition(b":")[0]
    names = {name.decode(): number for name, number in compiled.groupindex.items()}
    reads_ahead = any(sign in text.rstrip("*+") for sign in ("*", "+", ",}"))
    return _Pattern(compiled, compiled.programsize, compiled.groups, names, reads_ahead)


def _pattern(text: str, budget: Budget) -> _Pattern:
    has_unicode_class = "\\p" in text or "\\P" in text
    # RE2 spells out classes and counted repetitions before it looks at its own limit.
    if len(text) > _LONGEST_PATTERN:
        raise Exhausted(f"the limit of {_LONGEST_PATTERN:,} characters in a pattern")
    budget.spend(len(text) * (50 if has_unicode_class else 1))
    pattern = _compile(text)
    if isinstance(pattern, bytes):
        # Go knows more names of Unicode classes than RE2 does.
        if pattern in _FAULTS and not has_unicode_class:
            raise Invalid(f"in the pattern, {_FAULTS[pattern]}")
        budget.spend(_STEPS_TO_FILL_MEMORY if b"too large" in pattern else 0)
        raise Unsure(_READ_DIFFERENTLY)
    budget.spend(pattern.size // 2)
    repeats_a_name = any(text.count(f"<{name}>") > 1 for name in pattern.names)
    if repeats_a_name or "\\C" in text.replace("\\\\", "") or not "".join(pattern.names).isascii():
        raise Unsure(_READ_DIFFERENTLY)
    return pattern


def _matches(pattern: _Pattern, text: bytes, budget: Budget) -> Iterator[Any]:
    """As in Go, an empty match doesn't count right after another match, or inside a character."""
    at, previous_end = 0, -1
    weight = pattern.size * (1 + pattern.groups // 8)
    while at <= len(text):
        ahead = len(text) - at if at == 0 or pattern.reads_ahead else pattern.size
        budget.spend(_STEPS_PER_MATCH + pattern.groups + ahead * weight // _TRIES_PER_STEP)
        if not (found := pattern.compiled.search(text, at)):
            return
        start, end = found.span()
        is_in_character = start < len(text) and 0x80 <= text[start] < 0xC0
        if end != previous_end and not is_in_character:
            yield found
        at, previous_end = end + (start == end), end


def _result_type(pattern: _Pattern) -> Type:
    if not pattern.names:
        return tuple_type([STRING] * pattern.groups) if pattern.groups else STRING
    if len(pattern.names) < pattern.groups:
        raise Invalid("the pattern must name all of its groups, or none")
    return object_type(dict.fromkeys(pattern.names, STRING))


def _result(pattern: _Pattern, found: Any, budget: Budget) -> Value:
    def group(number: int) -> Value:
        if (part := found[number]) is None:
            return Null(STRING)
        budget.spend_on_text(len(part))
        return normalized(part.decode())

    if pattern.names:
        return Object({name: group(number) for name, number in pattern.names.items()})
    return Tuple(map(group, range(1, pattern.groups + 1))) if pattern.groups else group(0)


@function("regex", STRING, _TEXT, takes_scope=True)
def regex(scope: Scope, written: str, text: str | Unknown) -> Value:
    pattern = _pattern(written, scope.budget)
    type = _result_type(pattern)
    if isinstance(text, Unknown):
        return Unknown(type)
    for found in _matches(pattern, text.encode(), scope.budget):
        return _result(pattern, found, scope.budget)
    raise Invalid("the pattern matches no part of the string")


@function("regexall", STRING, _TEXT, returns=list_type(ANY), takes_scope=True)
def regexall(scope: Scope, written: str, text: str | Unknown) -> Value:
    pattern = _pattern(written, scope.budget)
    type = _result_type(pattern)
    if isinstance(text, Unknown):
        return Unknown(list_type(type))
    matches = _matches(pattern, text.encode(), scope.budget)
    return list_of([_result(pattern, found, scope.budget) for found in matches], type)


def replace_matches(text: str, written: str, replacement: str, budget: Budget) -> str:
    pattern = _pattern(written, budget)
    budget.spend(replacement.count("$"))
    parts = list(_replacement_parts(replacement, pattern))
    source, at, result = text.encode(), 0, bytearray()
    for found in _matches(pattern, source, budget):
        result += source[at : found.start()]
        at = found.end()
        for part in parts:
            piece = part if isinstance(part, bytes) else found[part] or b""
            budget.spend(1)
            budget.spend_on_text(len(piece))
            result += piece
    return (result + source[at:]).decode()


def _replacement_parts(replacement: str, pattern: _Pattern) -> Iterator[bytes | int]:
    """Give text and group numbers. `$1x` names the group `1x`, and a missing group is empty."""
    at = 0
    for found in _PLACEHOLDER.finditer(replacement):
        yield replacement[at : found.start()].encode()
        at, name = found.end(), found[2] or found[3]
        if not name:
            yield b"$"
        elif not all(each.isascii() or each.isalpha() for each in name):
            raise Unsure(_READ_DIFFERENTLY)
        elif _GROUP_NUMBER(name):
            yield int(name) if int(name) <= pattern.groups else b""
        else:
            yield pattern.names.get(name, b"")
    yield replacement[at:].encode()
