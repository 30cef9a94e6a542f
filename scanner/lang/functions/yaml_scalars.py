"""What a YAML scalar means to Terraform, which follows neither YAML 1.1 nor 1.2.

`y` is true, `0755` is 755, `22:22` is text, and a date becomes a timestamp.
"""

import re

from scanner.hcl.parser.templates import normalized
from scanner.lang.budget import Budget
from scanner.lang.errors import Invalid, Unsure
from scanner.lang.functions.encodings import base64_bytes
from scanner.lang.functions.json_text import read_number
from scanner.lang.functions.times import moment_of, timestamp_text
from scanner.lang.numbers import Count
from scanner.lang.unknowns import MINUS_INFINITY, PLUS_INFINITY
from scanner.lang.values import NULL, Value

TAG_PREFIX = "tag:yaml.org,2002:"

_TAGS = {
    TAG_PREFIX + name: name
    for name in ["str", "binary", "bool", "int", "float", "null", "timestamp"]
}
_WORDS: dict[str, Value] = {
    spelling: value
    for words, value in (("y yes true on", True), ("n no false off", False), ("null ~ ", NULL))
    for word in words.split(" ")
    for spelling in (word, word.title(), word.upper())
}
_NUMBER_STARTS = "+-.0123456789"
_MEANINGFUL_STARTS = _NUMBER_STARTS + "yYnNtTfFoO~"
# Such as `7`, `-.5` or `1e3`.
_DECIMAL = re.compile(r"[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?").fullmatch
_OTHER_BASE = re.compile(r"0o[0-7]++|0x[0-9a-fA-F]++").fullmatch
_INFINITY = re.compile(r"[-+]?\.(?:inf|Inf|INF)").fullmatch
_TWO = "([0-9]{1,2})"
# Such as `2024-01-31`, `2024-01-31 09:30:00` or `2024-01-31T09:30:00.5Z`.
_TIMESTAMP = re.compile(
    rf"([0-9]{{4}})-{_TWO}-{_TWO}"
    rf"(?:(?:[Tt]| ++){_TWO}:{_TWO}:{_TWO}(?:[.,]([0-9]++))?(Z|[-+][0-9]{{2}}:[0-9]{{2}})?)?"
).fullmatch


def scalar_value(text: str, full_tag: str | None, is_quoted: bool, budget: Budget) -> Value:
    if full_tag and full_tag not in _TAGS:
        raise Invalid("a tag is not one that Terraform supports")
    tag = _TAGS.get(full_tag or "", "")
    # Where the text has a meaning of its own, that counts for more than its tag.
    if tag not in ("str", "binary") and text[:1] in _MEANINGFUL_STARTS:
        if is_quoted:
            return normalized(text)
        if text in _WORDS:
            return _WORDS[text]
        if text[0] in _NUMBER_STARTS and (value := _numeric(text, tag, budget)) is not None:
            return value
    if tag == "binary":
        base64_bytes(text)
    if tag in ("", "str", "binary"):
        return normalized(text)
    if tag == "null":
        return NULL
    if tag in ("int", "float") and any(digit in text for digit in "0123456789Ii"):
        raise Unsure("whose YAML has a tagged number in a rare spelling")
    raise Invalid("a value is not what its tag says")


def _numeric(text: str, tag: str, budget: Budget) -> "Value | None":
    if _DECIMAL(text) or text[0] == ".":
        if (number := read_number(text, budget)) is not None:
            return number
    elif _OTHER_BASE(text):
        if (integer := int(text, 0)) >= 2**64:
            raise Invalid("an octal or hexadecimal number needs more than 64 bits")
        return Count(integer)
    if _INFINITY(text):
        return MINUS_INFINITY if text[0] == "-" else PLUS_INFINITY
    if not tag and text in (".nan", ".NaN", ".NAN"):
        raise Invalid("Terraform has no NaN")
    found = _TIMESTAMP(text)
    # A time has a zone if it follows a T, and none if it follows a space.
    if found and tag in ("", "timestamp") and bool(found[8]) == ("t" in text.lower()):
        budget.spend(20)
        moment = moment_of(found)
        return timestamp_text(moment) if moment else None
    return None
