"""Hide the literals of a computed source that may hold a secret.

Nothing is traced through the expression. If any literal looks like part of a login or a query,
every literal goes, except for text that the source's masked value shows anyway.
"""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from scanner.hcl.grammar import BLOCK_COMMENT, FREE_GAP, LINE_COMMENT, LITERAL_TEXT
from scanner.hcl.parser import nodes as n
from scanner.hcl.parser import parse_expression, parse_template
from scanner.hcl.problems import BadSyntax
from scanner.secrets.placeholders import UNKNOWN_TEXT
from scanner.secrets.urls import FORMAT_VERB, MASK, OMITTED, secret_spans

# An `@`, or any part of a query but `ref`. An escape could spell either.
# Examples are `a@b` and `?token=`.
_SUSPECT = re.compile(r"@|[?&](?!ref=)|(?<=\w)(?<!\bref)=|\\[uU]")
_COMMENT = re.compile(f"{LINE_COMMENT}|{BLOCK_COMMENT}")
_QUOTED = re.compile(f'"({LITERAL_TEXT})"')
_CLOSING_BRACE = re.compile(rf"{FREE_GAP}~?\}}").match
_PIECE = re.compile(rf"[^\n{UNKNOWN_TEXT}]++")
_SHORTEST_SECRET_NUMBER = 4
# In their arguments, what stands in a password's place may be a placeholder.
_FILLING_FUNCTIONS = ("replace", "templatestring")


class _Literals(NamedTuple):
    texts: list[range]
    """The offsets of each stretch of literal text, and of each long number."""
    keys: list[range]
    """Those of the quoted keys in references, as in `local.refs["vpc"]`."""
    secrets: set[int]
    """The offsets of what is certainly a secret."""


def mask_literals(text: str, value: str, *, is_template: bool) -> str:
    """`value` is the expression's, already masked, or empty. A template comes without quotes."""
    try:
        tree = parse_template(text) if is_template else parse_expression(text)
    except (BadSyntax, RecursionError):
        return OMITTED if _SUSPECT.search(text) else text
    found = _literals(tree, text, is_template)
    stretches = found.texts + _comments(text, found.texts + found.keys)
    stretches += [] if value else found.keys
    is_suspect = any(_SUSPECT.search(text[each.start : each.stop]) for each in stretches)
    if not (is_suspect or found.secrets or MASK in value or OMITTED in value):
        return text
    marks = dict.fromkeys(found.secrets, MASK)
    for stretch in stretches:
        marks.update(dict.fromkeys(_absent_from(value, text, stretch, found.secrets), OMITTED))
    runs = itertools.groupby(range(len(text)), marks.get)
    return "".join(mark or "".join(text[at] for at in run) for mark, run in runs)


def _literals(top: n.Node, text: str, is_template: bool) -> _Literals:
    found = _Literals([], [], set())
    if is_template and isinstance(top, n.Literal):
        top = n.Template(top.start, top.end, [top])
    pending = [(top, False)]
    while pending:
        node, is_filled = pending.pop()
        children = node.children()
        parts: list[range | None] = []
        if isinstance(node, n.Template):
            parts = [_own_text(part, text) for part in children]
            children = [child for child, part in zip(children, parts, strict=True) if part is None]
        elif isinstance(node, n.Reference):
            keys = _QUOTED.finditer(text, node.start, node.end)
            found.keys.extend(range(*key.span(1)) for key in keys)
        elif isinstance(node, (n.Literal, n.Numeral)):
            parts = [_content(node, text)]
        found.texts.extend(filter(None, parts))
        if parts and not is_filled:
            found.secrets.update(_secrets(parts, text))
        is_filled |= isinstance(node, n.Call) and node.name in _FILLING_FUNCTIONS
        pending += [(child, is_filled) for child in children]
    return found


def _own_text(part: n.Node, text: str) -> range | None:
    """Give a template's own text. The `"a"` of `${"a"}` is a string by itself."""
    is_own = text.endswith("\n", 0, part.end) or not _CLOSING_BRACE(text, part.end)
    return range(part.start, part.end) if isinstance(part, n.Literal) and is_own else None


def _content(literal: n.Node, text: str) -> range | None:
    """Leave out quotes and a heredoc's markers. A bare word, such as a key, has no content."""
    start, end = literal.start, literal.end
    if text[start] == '"':
        return range(start + 1, end - 1)
    if text[start] == "<":
        return range(text.index("\n", start) + 1, text.rindex("\n", start, end))
    is_long_number = text[start].isdigit() and end - start >= _SHORTEST_SECRET_NUMBER
    return range(start, end) if is_long_number else None


def _secrets(parts: list[range | None], text: str) -> Iterator[int]:
    """Find the secrets that one string shows by itself. A part that is None is interpolated."""
    offsets = [at for part in parts for at in part or [-1]]
    string = "".join(text[part.start : part.stop] if part else UNKNOWN_TEXT for part in parts)
    string = _without_verbs(string)
    for start, end in secret_spans(string):
        yield from (
            offsets[at] for at in range(start, end) if string[at] not in (UNKNOWN_TEXT, "\n")
        )


def _comments(text: str, strings: list[range]) -> list[range]:
    code = list(text)
    for string in strings:
        code[string.start : string.stop] = " " * len(string)
    # The mark that opens a comment stays.
    comments = _COMMENT.finditer("".join(code))
    return [range(each.start() + 1 + (each[0][0] == "/"), each.end()) for each in comments]


def _absent_from(value: str, text: str, stretch: range, secrets: set[int]) -> Iterator[int]:
    shown = "".join(UNKNOWN_TEXT if at in secrets else text[at] for at in stretch)
    # A token that is masked already stays so, and a format's verbs are in no value.
    shown = shown.replace(MASK, UNKNOWN_TEXT * len(MASK))
    for piece in _PIECE.finditer(_without_verbs(shown) if value else shown):
        if piece[0] not in value:
            yield from stretch[piece.start() : piece.end()]


def _without_verbs(text: str) -> str:
    return FORMAT_VERB.sub(lambda verb: UNKNOWN_TEXT * len(verb[0]), text)
