"""Take one level of an expression apart with our own reader, where it has no operator.

What is inside stays text until it is wanted. So most expressions never need python-hcl2, and one
that it can't read spoils no other in the same object.
"""

import functools
import json
import re
from typing import Any

from scanner.hcl import grammar as g
from scanner.hcl.blocks import Block, Computed
from scanner.hcl.grammar import FREE, INLINE, Spacing, matcher
from scanner.hcl.nodes import Node, access, literal
from scanner.hcl.problems import BadSyntax
from scanner.hcl.reader import literals
from scanner.hcl.reader.expressions import skip_expression

_NAME = matcher(rf"({g.NAME})(\()?")
_ATTRIBUTE = matcher(rf"\.({g.NAME})")
_FOR = matcher(rf"[\[{{]{g.FREE_GAP}for{g.NAME_ENDS}")
_QUOTED_TEXT = matcher(g.LITERAL_TEXT)
_JSON_TEXT = matcher(g.many(g.either(r"[^$%]++", g.TEMPLATE_SIGN)))
_KEYWORDS = ("true", "false", "null")


class _NotPlain(Exception):
    pass


def argument(block: Block, name: str) -> Node:
    text = block.text_of(name)
    decoded = _decode_json(text)
    # Only JSON syntax leaves the templates in a string that it has decoded.
    is_json = decoded is not None and decoded == block.value(name)
    return _from_json(decoded) if is_json else Node("text", text)


@functools.lru_cache(maxsize=4096)
def _decode_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _from_json(value: Any) -> Node:
    if isinstance(value, list):
        return Node("tuple", None, tuple(map(_from_json, value)))
    if isinstance(value, dict):
        return Node("object", None, tuple(_from_json(p) for pair in value.items() for p in pair))
    if not isinstance(value, str):
        return literal(value)
    try:
        return _template(value, 0, is_quoted=False)[0]
    except (BadSyntax, _NotPlain):
        return Node("other")


@functools.lru_cache(maxsize=4096)
def plain_term(text: str) -> Node | None:
    """Read a literal, template, call, tuple, object or name, and the steps that follow it."""
    try:
        node, at = _term(text)
        while text.startswith((".", "["), at):
            key, at = _key_of_step(text, at)
            node = access(node, key)
    except (BadSyntax, _NotPlain):
        return None
    return node if FREE.gap(text, at).end() == len(text) else None


def _term(text: str) -> tuple[Node, int]:
    if text.startswith('"'):
        return _template(text, 1, is_quoted=True)
    if text.startswith("("):
        return _enclosed(text, 1, ")")
    if text.startswith(("[", "{")) and not _FOR(text, 0):
        return _object(text) if text[0] == "{" else _sequence(Node("tuple"), text, 1, "]")
    if (name := _NAME(text, 0)) and name[1] not in _KEYWORDS:
        if name[2]:
            return _sequence(Node("call", name[1]), text, name.end(), ")")
        return Node("variable", name[1]), name.end()
    value = literals.decode(text)
    if isinstance(value, Computed | list | dict):
        raise _NotPlain
    return literal(value), len(text)


def _key_of_step(text: str, at: int) -> tuple[Node, int]:
    if text[at] == "[":
        return _enclosed(text, at + 1, "]")
    if attribute := _ATTRIBUTE(text, at):
        return literal(attribute[1]), attribute.end()
    raise _NotPlain


def _inner(text: str, at: int, spacing: Spacing) -> tuple[Node, int]:
    at = spacing.gap(text, at).end()
    end = skip_expression(text, at, spacing, 0)
    return Node("text", text[at:end].rstrip(" \t") + "\n" * text.startswith("<<", at)), end


def _enclosed(text: str, at: int, closer: str) -> tuple[Node, int]:
    node, end = _inner(text, at, FREE)
    if not text.startswith(closer, end):
        raise _NotPlain
    return node, end + 1


def _template(text: str, at: int, is_quoted: bool) -> tuple[Node, int]:
    parts = []
    while run := (_QUOTED_TEXT if is_quoted else _JSON_TEXT)(text, at):
        if piece := run[0]:
            escaped = piece if is_quoted else piece.replace("\\", "\\\\")
            parts.append(literal(literals.unescape(escaped)))
        at = run.end()
        if not text.startswith("${", at):
            break
        part, at = _enclosed(text, at + 2, "}")
        parts.append(part)
    if text.startswith("%{", at):
        raise _NotPlain
    return Node("template", None, tuple(parts)), at + 1


def _sequence(empty: Node, text: str, at: int, closer: str) -> tuple[Node, int]:
    items = []
    while not text.startswith(closer, at := FREE.gap(text, at).end()):
        item, at = _inner(text, at, FREE)
        items.append(item)
        at += text.startswith(",", at)
    return empty._replace(parts=tuple(items)), at + 1


def _object(text: str) -> tuple[Node, int]:
    parts: list[Node] = []
    at = 1
    while not text.startswith("}", at := FREE.gap(text, at).end()):
        key, at = _inner(text, at, INLINE)
        value, at = _inner(text, at + 1, INLINE)
        is_bare = re.fullmatch(g.ANY_NAME, str(key.value))
        parts += literal(key.value) if is_bare else key, value
        at += text.startswith(",", at)
    return Node("object", None, tuple(parts)), at + 1
