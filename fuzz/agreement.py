"""Hold the parser to the block reader: the same verdict on an expression, and the same end."""

import re
from collections.abc import Callable
from functools import partial

from scanner.hcl.blocks import SourceText
from scanner.hcl.grammar import FREE, INLINE, Spacing
from scanner.hcl.parser import parse_expression
from scanner.hcl.parser.expressions import Parser
from scanner.hcl.parser.nodes import walk
from scanner.hcl.problems import BadSyntax, too_deep
from scanner.hcl.reader.expressions import skip_expression
from scanner.hcl.reader.native import NativeBlock, read_native

_TOO_DEEP = too_deep(0).summary
_LIMIT = "limit"
# Before anything else, it makes no difference whether an expression ends or is refused.
_MAY_FOLLOW = re.compile(r"[\n#)\]},=]|//|:(?!:)|\.\.\.|~}|if|\Z").match


def check_expression(text: str) -> bool:
    """Read it where a newline ends it, and as in brackets. Say whether either way accepts it."""
    text = SourceText("", f"{text}\n").text
    is_accepted = False
    for spacing in (INLINE, FREE):
        read = _outcome(partial(_end_by_reader, text, spacing))
        parsed = _outcome(partial(_end_by_parser, text, spacing))
        assert read == parsed or _LIMIT in (read, parsed), (text, read, parsed)
        is_accepted |= isinstance(parsed, int)
    return is_accepted


def check_file(text: str) -> None:
    """Each argument that the reader found must parse, to its last character."""
    pending: list[NativeBlock] = [read_native(SourceText("main.tf", text))]
    while pending:
        block = pending.pop()
        pending += block.children
        for written in map(block.text_of, block.arguments):
            assert _outcome(partial(parse_expression, written)) is not None, written


def _end_by_reader(text: str, spacing: Spacing) -> int | None:
    end = skip_expression(text, spacing.gap(text, 0).end(), spacing, 0)
    return end if _MAY_FOLLOW(text, end) else None


def _end_by_parser(text: str, spacing: Spacing) -> int | None:
    parser = Parser(text)
    parser.sees_newlines = spacing is INLINE
    parser.advance()
    for node in walk(parser.expression()):
        assert 0 <= node.start <= node.end <= parser.start, (text, node)
    return parser.start if _MAY_FOLLOW(text, parser.start) else None


def _outcome(read: Callable[[], object]) -> object:
    """Give None for a refusal. The two count levels differently, so a limit is no verdict."""
    try:
        return read()
    except BadSyntax as error:
        return _LIMIT if error.summary == _TOO_DEEP else None
    except RecursionError:
        return _LIMIT
