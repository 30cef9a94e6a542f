"""Parse a block's argument, whichever syntax it is written in."""

from scanner.configuration.overrides import Overridden
from scanner.hcl.blocks import Block
from scanner.hcl.parser import Node, parse_expression, parse_json


def argument_tree(block: Block, name: str) -> Node:
    """Raises `BadSyntax` for a broken template in JSON, which the reader takes for plain text."""
    if isinstance(block, Overridden):
        block = next(layer for layer in reversed(block.layers) if name in layer.arguments)
    parse = parse_json if block.source.name.endswith(".json") else parse_expression
    return parse(block.text_of(name))
