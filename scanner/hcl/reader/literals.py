"""Decode the literal parts of an expression that the reader has already checked."""

import functools
import json
import re
import textwrap

from scanner.hcl import grammar as g
from scanner.hcl.blocks import Computed, Value
from scanner.hcl.grammar import FREE, INLINE, matcher
from scanner.hcl.problems import BadSyntax
from scanner.hcl.reader.expressions import skip_expression

# Each level is read once more for every level around it, and no setting nests deeper.
_MAX_LEVELS = 5

_KEYWORDS: dict[str, Value] = {"true": True, "false": False, "null": None}
_ESCAPES = {r"\n": "\n", r"\r": "\r", r"\t": "\t", r"\"": '"', "\\\\": "\\"}

# A string with no escape and no template, such as `"eu-west-1"`.
_PLAIN_STRING = re.compile(r'"[^"\\$%]*+"').fullmatch
_STRING = rf'"(?P<string>{g.LITERAL_TEXT})"'
# A whole expression such as `"a\tb"`, `true` or `-1.5`.
_SCALAR = matcher(
    rf"(?:{_STRING}|(?P<word>{g.ANY_NAME})|(?P<number>-?[0-9]{{1,99}}(?:\.[0-9]{{1,99}})?))"
    rf"{g.FREE_GAP}\Z"
)
# Such as `.id`, the old index `.0`, or the `[` of an index.
_STEP = matcher(
    rf"(?:\.{g.FREE_GAP}(?:(?P<word>{g.ANY_NAME})|(?P<legacy>[0-9]++))|(?P<index>\[))"
    rf"{g.FREE_GAP}"
)
_FIRST_STEP = matcher(rf"{g.FREE_GAP}(?P<word>{g.ANY_NAME}){g.FREE_GAP}")
# Such as `[for` or `{ for`.
_FOR = matcher(rf"[\[{{]{g.FREE_GAP}for{g.NAME_ENDS}")


def decode(text: str) -> Value:
    """Give an expression's value. Whatever needs evaluating stays `Computed`, at any level."""
    if _PLAIN_STRING(text):
        return text[1:-1]
    if text in _KEYWORDS:
        return _KEYWORDS[text]
    return _decode_repeated(text) if len(text) < 1000 else _decode(text, 0)


@functools.lru_cache(maxsize=1024)
def _decode_repeated(text: str) -> Value:
    """The same `required_providers` entries stand in most modules. Callers share the result."""
    return _decode(text, 0)


def _decode(text: str, level: int) -> Value:
    if scalar := _SCALAR(text, 0):
        if scalar["word"]:
            return _KEYWORDS.get(scalar["word"], Computed(scalar["word"]))
        if number := scalar["number"]:
            return float(number) if "." in number else int(number)
        return unescape(scalar["string"])
    if text.startswith("<<"):
        return _heredoc(text)
    if text.startswith(("(", "[", "{")) and level < _MAX_LEVELS and not _FOR(text, 0):
        value, end = _collection(text, level + 1)
        if FREE.gap(text, end).end() == len(text):
            return value
    return Computed(text.rstrip())


def unescape(text: str) -> str:
    # Such as `\u00e9`, `\U0001F600`, `\n`, `$${` or `%%{`.
    return re.sub(r"\\(?:u.{4}|U.{8}|.)|\$\$\{|%%\{", _unescape_one, text)


def _unescape_one(escape: re.Match[str]) -> str:
    if escape[0].endswith("{"):
        return escape[0][1:]
    return _ESCAPES.get(escape[0]) or chr(int(escape[0][2:], 16))


def _heredoc(text: str) -> Value:
    opener, _, rest = text.rstrip().partition("\n")
    last_line = rest.rfind("\n") + 1
    body = rest[:last_line]
    # The search finds a `${` or `%{` that is not escaped by doubling its sign.
    if rest[last_line:].strip() != opener.lstrip("<-") or re.search(r"(?<!\$)\$\{|(?<!%)%\{", body):
        return Computed(text.rstrip())
    body = body.replace("$${", "${").replace("%%{", "%{")
    return textwrap.dedent(body) if opener.startswith("<<-") else body


def _collection(text: str, level: int) -> tuple[Value, int]:
    """Decode the bracketed term that `text` starts with, and give its end."""
    items: list[Value] = []
    pairs: dict[str, Value] = {}
    opener = text[0]
    spacing = INLINE if opener == "{" else FREE
    at = FREE.gap(text, 1).end()
    while text[at] not in ")]}":
        end = skip_expression(text, at, spacing, 0)
        item = _decode(text[at:end], level)
        if opener == "{":
            key = item.text if isinstance(item, Computed) else str(item)
            at = INLINE.gap(text, end + 1).end()
            end = skip_expression(text, at, spacing, 0)
            pairs[key] = _decode(text[at:end], level)
        items.append(item)
        at = FREE.gap(text, end + (text[end] == ",")).end()
    if opener == "(":
        return Computed(text.rstrip()) if isinstance(items[0], Computed) else items[0], at + 1
    return pairs if opener == "{" else items, at + 1


def traversal(text: str) -> str | None:
    """Spell a reference such as `a.b["k"].c` the standard way. A computed key stays as written."""
    first = _FIRST_STEP(text, 0)
    if first is None:
        return None
    steps, at = [first["word"]], first.end()
    while step := _STEP(text, at):
        at = step.end()
        if step["index"]:
            try:
                end = skip_expression(text, at, FREE, 0)
            except BadSyntax:  # References in JSON strings have not been checked.
                return None
            if not text.startswith("]", end):
                return None
            steps.append(f"[{_spell_key(text[at:end].rstrip())}]")
            at = FREE.gap(text, end + 1).end()
        else:
            steps.append(f".{step['word']}" if step["word"] else f"[{step['legacy']}]")
    return "".join(steps) if at == len(text) else None


def _spell_key(text: str) -> str:
    key = decode(text)
    return json.dumps(key, ensure_ascii=False) if isinstance(key, str | int) else text
