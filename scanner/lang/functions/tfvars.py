"""The functions of Terraform's built-in provider, which write and read HCL."""

import itertools
import re

from msgspec import Struct

from scanner.hcl.blocks import SourceText
from scanner.hcl.parser import parse_expression
from scanner.hcl.parser.templates import normalized
from scanner.hcl.problems import BadSyntax
from scanner.hcl.reader.native import read_native
from scanner.lang.budget import Budget
from scanner.lang.calling import function
from scanner.lang.errors import Exhausted, Invalid, Unsure
from scanner.lang.evaluation import evaluate
from scanner.lang.functions.graphemes import graphemes
from scanner.lang.functions.json_text import scalar_text
from scanner.lang.functions.templates import TOO_DEEP, is_name
from scanner.lang.scope import Namespace, Scope
from scanner.lang.types import ANY, STRING
from scanner.lang.values import Items, Members, Object, Value

_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", '"': r"\"", "\\": "\\\\", "$": "$$", "%": "%%"}
# A quote, a backslash, the sign of `${` or `%{`, or anything but printable ASCII.
_MAY_NEED_ESCAPE = r'["\\]|[$%](?=\{)|[^ -~]'
_STEPS_PER_ITEM = 4


class _Line(Struct):
    key: str
    pieces: list[str]
    opened: int = 0
    """How many more brackets it opens than it closes."""


@function("provider::terraform::encode_expr", ANY, returns=STRING, takes_scope=True)
def encode_expr(scope: Scope, value: Value) -> str:
    lines = [_Line("", [])]
    _write(value, lines, scope.budget)
    return _laid_out(lines, scope.budget).removesuffix("\n")


@function("provider::terraform::encode_tfvars", ANY, returns=STRING, takes_scope=True)
def encode_tfvars(scope: Scope, value: Value) -> str:
    if not isinstance(value, Members) or not all(map(is_name, value)):
        raise Invalid("the argument must be an object whose keys can name variables")
    lines: list[_Line] = []
    _write_members(value, lines, scope.budget)
    return _laid_out(lines, scope.budget)


def _write(value: Value, lines: list[_Line], budget: Budget) -> None:
    budget.spend(_STEPS_PER_ITEM)
    if isinstance(value, str):
        lines[-1].pieces.append(_quoted(value, budget))
    elif not isinstance(value, (Items, Members)):
        lines[-1].pieces.append(scalar_text(value, budget))
    else:
        opener, closer = ("[", "]") if isinstance(value, Items) else ("{", "}")
        lines[-1].pieces.append(opener)
        lines[-1].opened += 1
        if isinstance(value, Items):
            for index, item in enumerate(value):
                lines[-1].pieces.append(", " if index else "")
                _write(item, lines, budget)
        elif value:
            _write_members(value, lines, budget)
            lines.append(_Line("", []))
        lines[-1].pieces.append(closer)
        lines[-1].opened -= 1


def _write_members(members: Members, lines: list[_Line], budget: Budget) -> None:
    for key in sorted(members):
        budget.spend(len(key))
        lines.append(_Line(key if is_name(key) else _quoted(key, budget), []))
        _write(members[key], lines, budget)


def _quoted(text: str, budget: Budget) -> str:
    def escaped(found: re.Match[str]) -> str:
        character, code = found[0], ord(found[0])
        if character in _ESCAPES or character.isprintable():
            return _ESCAPES.get(character, character)
        return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"

    budget.spend(len(text))
    return f'"{re.sub(_MAY_NEED_ESCAPE, escaped, text)}"'


def _laid_out(lines: list[_Line], budget: Budget) -> str:
    """Indent, and line up each run of one-line attributes, as `terraform fmt` does."""
    texts: list[str] = []
    levels: list[int] = []  # The brackets that are open at each level of indent.
    for is_aligned, group in itertools.groupby(lines, lambda one: bool(one.key) and not one.opened):
        run = [(line, len(graphemes(line.key))) for line in group]
        widest = max(width for _, width in run) if is_aligned else 0
        for line, width in run:
            _close(levels, -line.opened)
            budget.spend_on_text(2 * len(levels) + widest)
            lead = line.key and f"{line.key}{' ' * (widest - width)} = "
            texts.append(f"{'  ' * len(levels)}{lead}{''.join(line.pieces)}\n")
            if line.opened > 0:
                levels.append(line.opened)
    return "".join(texts)


def _close(levels: list[int], brackets: int) -> None:
    while levels and brackets >= levels[-1]:
        brackets -= levels.pop()
    if levels and brackets > 0:
        levels[-1] -= brackets


@function("provider::terraform::decode_tfvars", STRING, never_null=False, takes_scope=True)
def decode_tfvars(scope: Scope, text: str) -> Object:
    scope.budget.spend(len(text))
    body = read_native(source := SourceText("", text.removeprefix("\ufeff")))
    if source.problems:
        raise Unsure(f"whose text tffacts can't read at line {source.problems[0].line}")
    if body.has_blocks:
        raise Invalid("the text must have only arguments, and no block")
    values = Object()
    for name in body.arguments:
        try:
            tree = parse_expression(body.text_of(name))
            values[normalized(name)] = evaluate(tree, Scope(Namespace(scope.budget, {})))
        except (BadSyntax, Invalid):
            raise Invalid(f"the value on line {body.line_of(name)} is not a constant") from None
        except RecursionError:
            raise Exhausted(TOO_DEEP) from None
    return values
