"""Functions that cut, join and compare strings."""

import re
from collections.abc import Callable

from scanner.hcl.parser.templates import WHITE_SPACE, normalized
from scanner.lang.calling import Parameter, function
from scanner.lang.collections import list_of
from scanner.lang.errors import Invalid
from scanner.lang.functions.graphemes import graphemes, steps_to_cut
from scanner.lang.functions.parameters import integer
from scanner.lang.functions.patterns import replace_matches
from scanner.lang.numbers import Number
from scanner.lang.scope import Scope
from scanner.lang.types import BOOL, NUMBER, STRING, list_type
from scanner.lang.values import List, Unknown, Value

_STRINGS = list_type(STRING)
# A word starts after white space, or after an ASCII character that no name has.
_WORD_START = rf"(?<![^{WHITE_SPACE}\x00-/:-@\[-^`{{-\x7f])."


@function("lower", STRING, returns=STRING, takes_scope=True)
def lower(scope: Scope, text: str) -> str:
    return text.lower() if text.isascii() else _each(scope, text, lambda each: each.lower()[0])


@function("upper", STRING, returns=STRING, takes_scope=True)
def upper(scope: Scope, text: str) -> str:
    return text.upper() if text.isascii() else _each(scope, text, _upper_case)


@function("title", STRING, returns=STRING, takes_scope=True)
def title(scope: Scope, text: str) -> str:
    scope.budget.spend(len(text))
    return re.sub(_WORD_START, lambda found: _title_case(found[0]), text)


def _each(scope: Scope, text: str, change: Callable[[str], str]) -> str:
    """Terraform changes the case of one character at a time, and never makes two of one."""
    scope.budget.spend(len(text))
    return "".join(map(change, text))


def _upper_case(character: str) -> str:
    return changed if len(changed := character.upper()) == 1 else _title_case(character)


def _title_case(character: str) -> str:
    return changed if len(changed := character.title()) == 1 else character


@function("chomp", STRING, returns=STRING)
def chomp(text: str) -> str:
    return text.rstrip("\r\n")


@function("trimspace", STRING, returns=STRING)
def trimspace(text: str) -> str:
    return text.strip(WHITE_SPACE)


@function("trim", STRING, STRING, returns=STRING, takes_scope=True)
def trim(scope: Scope, text: str, characters: str) -> str:
    scope.budget.spend(len(text) * len(characters) // 1000)  # Each is looked for among them all.
    return text.strip(characters)


@function("trimprefix", STRING, STRING, returns=STRING)
def trimprefix(text: str, prefix: str) -> str:
    return text.removeprefix(prefix)


@function("trimsuffix", STRING, STRING, returns=STRING)
def trimsuffix(text: str, suffix: str) -> str:
    return text.removesuffix(suffix)


@function("startswith", Parameter(STRING, unknown=True), STRING, returns=BOOL)
def startswith(text: str | Unknown, prefix: str) -> Value:
    if isinstance(text, str):
        return text.startswith(prefix)
    if len(text.prefix.encode()) >= len(prefix.encode()):
        return text.prefix.startswith(prefix)
    return Unknown(BOOL)


@function("endswith", STRING, STRING, returns=BOOL)
def endswith(text: str, suffix: str) -> bool:
    return text.endswith(suffix)


@function("strcontains", STRING, STRING, returns=BOOL, never_null=False)
def strcontains(text: str, part: str) -> bool:
    return part in text


@function("strrev", STRING, returns=STRING, takes_scope=True)
def strrev(scope: Scope, text: str) -> str:
    scope.budget.spend(steps_to_cut(text))
    return "".join(reversed(graphemes(text)))


@function("substr", STRING, NUMBER, NUMBER, returns=STRING, takes_scope=True)
def substr(scope: Scope, text: str, offset: Number, length: Number) -> str:
    start, count = integer(offset, "the offset"), integer(length, "the length")
    scope.budget.spend(steps_to_cut(text))
    rest = graphemes(text)[start:]
    # After a negative offset, Terraform takes a length of 0 for the whole rest.
    return "".join(rest if count < 0 or (count == 0 and start < 0) else rest[:count])


@function("indent", NUMBER, STRING, returns=STRING, takes_scope=True)
def indent(scope: Scope, spaces: Number, text: str) -> str:
    if (width := integer(spaces, "the number of spaces")) < 0:
        raise Invalid("the number of spaces must not be negative")
    scope.budget.spend_on_text(width * max(text.count("\n"), 1))
    return text.replace("\n", "\n" + " " * width)


@function("join", STRING, rest=_STRINGS, returns=STRING, takes_scope=True)
def join(scope: Scope, separator: str, *lists: List) -> str:
    if not lists:
        raise Invalid("it takes at least one list after the separator")
    texts = [item for items in lists for item in items if isinstance(item, str)]
    if len(texts) < sum(map(len, lists)):
        raise Invalid("no element may be null")
    scope.budget.spend_on_text(len(separator) * len(texts))
    return separator.join(texts)


@function("split", STRING, STRING, returns=_STRINGS, takes_scope=True)
def split(scope: Scope, separator: str, text: str) -> List:
    scope.budget.spend(text.count(separator))
    return list_of(map(normalized, text.split(separator) if separator else text), STRING)


@function("replace", STRING, STRING, STRING, returns=STRING, takes_scope=True)
def replace(scope: Scope, text: str, old: str, new: str) -> str:
    if len(old) > 1 and old[0] == old[-1] == "/":
        return replace_matches(text, old[1:-1], new, scope.budget)
    scope.budget.spend_on_text(text.count(old) * len(new))
    return text.replace(old, new)
