"""Turn one expression into a tree, on demand. Each function raises `BadSyntax`."""

import functools
import re

from scanner.hcl.parser.expressions import Parser
from scanner.hcl.parser.json_values import parse_json
from scanner.hcl.parser.nodes import Literal, Node
from scanner.hcl.parser.templates import bare_template

__all__ = ["Node", "parse_expression", "parse_json", "parse_template"]

_PLAIN_STRING = re.compile(r'"[ !#&-\[\]-~]*+"').fullmatch  # Such as "eu-west-2".
_LONGEST_REMEMBERED = 2000


def parse_expression(text: str) -> Node:
    """Parse native syntax. Callers may share a tree, so none may change it."""
    if _PLAIN_STRING(text):
        return Literal(0, len(text), text[1:-1])
    return _parse_remembered(text) if len(text) <= _LONGEST_REMEMBERED else _parse(text)


def parse_template(text: str) -> Node:
    """Parse a template that has no quotes around it, as a file for `templatefile` has none."""
    return bare_template(Parser(text))


def _parse(text: str) -> Node:
    return Parser(text).whole_expression()


_parse_remembered = functools.lru_cache(maxsize=16_384)(_parse)
