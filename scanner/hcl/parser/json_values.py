"""Parse a value in HCL's JSON syntax. Its nodes keep no place in the file, only their length."""

import json

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.expressions import Parser
from scanner.hcl.parser.nodes import Node
from scanner.hcl.parser.templates import bare_template, normalized


class _Pairs(list[tuple[str, object]]):
    """An object's members, repeated keys included."""


def _numeral(text: str) -> Node:
    return n.Numeral(0, len(text), text)


_DECODER = json.JSONDecoder(parse_int=_numeral, parse_float=_numeral, object_pairs_hook=_Pairs)


def parse_json(text: str, start: int = 0, *, has_templates: bool = True) -> Node:
    """Parse the value at `start` of valid JSON.

    Strings are templates, except where nothing can be referred to: in a default or a .tfvars file.
    """
    return _node(_DECODER.raw_decode(text, start)[0], has_templates)


def _node(value: object, has_templates: bool) -> Node:
    if isinstance(value, Node):
        return value
    if isinstance(value, str):
        if has_templates and "{" in value:
            return bare_template(Parser(value))
        return n.Literal(0, len(value), normalized(value))
    if isinstance(value, _Pairs):
        pairs = [(_node(key, has_templates), _node(item, has_templates)) for key, item in value]
        return n.ObjectOf(0, sum(key.end + item.end + 2 for key, item in pairs), pairs)
    if isinstance(value, list):
        items = [_node(item, has_templates) for item in value]
        return n.TupleOf(0, sum(item.end + 2 for item in items), items)
    return n.Literal(0, 4, None if value is None else bool(value))
