"""Read the blocks and arguments of a file in HCL's native syntax."""

import re
from collections.abc import Sequence
from re import Match
from sys import intern

from msgspec import Struct

from scanner.hcl import grammar as g
from scanner.hcl.blocks import SourceText, Value
from scanner.hcl.grammar import INLINE, matcher
from scanner.hcl.names import read_name
from scanner.hcl.problems import MAX_DEPTH, BadSyntax, never_closed, too_deep, unexpected
from scanner.hcl.reader import literals
from scanner.hcl.reader.expressions import skip_expression
from scanner.hcl.reader.recovery import Recovery

# What follows an argument's name: `= "a"` and the line's end, or just the `=` before any other
# value. A block's last argument takes the closing brace with it, which saves a match.
_ARGUMENT = "= *+" + g.either(
    rf"(?P<value>{g.FLAT_VALUE}|{g.FLAT_OBJECT})(?:\n *+\}}\n(?P<last_argument>)|{g.LINE_END})",
    "(?P<other_argument>)",
)
# What follows a block's type: `{`, `"aws" {`, `"aws_vpc" "main" {`, or any of them with `{}`.
_LABELS = rf'(?:"(?P<first_label>{g.PLAIN_RUN})" *+(?:"(?P<second_label>{g.PLAIN_RUN})" *+|)|)'
_OPENING = rf"{_LABELS}\{{(?P<header>)(?:\n|(?P<empty_block>\}})?{g.LINE_END})"
# One line of a body, with the blank lines and comments before it. The last group to match tells
# which kind it is. If none does, the line is read token by token.
_LINE = re.compile(
    g.FREE_GAP
    + g.either(
        rf"(?P<name>{g.NAME}) *+(?:{_ARGUMENT}|{_OPENING})",
        rf"\}}{g.LINE_END}(?P<closing_brace>)",
        "",
    )
)
# A match gives a group sooner by its number than by its name.
_NAME = _LINE.groupindex["name"]
_VALUE = _FLAT_ARGUMENT = _LINE.groupindex["value"]
_LAST_ARGUMENT = _LINE.groupindex["last_argument"]
_OTHER_ARGUMENT = _LINE.groupindex["other_argument"]
_FIRST_LABEL = _LINE.groupindex["first_label"]
_SECOND_LABEL = _LINE.groupindex["second_label"]
_HEADER = _LINE.groupindex["header"]
_EMPTY_BLOCK = _LINE.groupindex["empty_block"]
_CLOSING_BRACE = _LINE.groupindex["closing_brace"]
_HEADERS = (_HEADER, _EMPTY_BLOCK)

# A flat value is held as its line's match, which is fastest. Any other, and all in a large file,
# are held as `start * _SPAN + length`, which takes an eighth of the memory.
_SPAN = 1 << 30
_LARGE_FILE = 250_000
_LABEL = matcher(f'"(?P<text>{g.LITERAL_TEXT})"')
# Such as `"github.com/acme/vpc?ref=3f2a9c1" # v1.2.0`.
_COMMENTED_STRING = matcher(rf"{g.FLAT_STRING}{g.SPACE}(?:#|//|/\*)(?P<comment>.*)")
_LINE_ENDS = ("\n", "#", "//")


class NativeBlock(Struct, eq=False, gc=False):
    """A `Block` that holds only the place of each value, and decodes it on request."""

    type: str
    labels: Sequence[str]
    start: int
    line: int
    source: SourceText
    arguments: dict[str, Match[str] | int] = {}
    children: list["NativeBlock"] = []

    @property
    def has_blocks(self) -> bool:
        return bool(self.children)

    def blocks(self, type: str, labels: int = 0) -> Sequence["NativeBlock"]:
        found = []
        for child in self.children:  # Most have none or a few, for which a comprehension is slower.
            if child.type == type:
                found.append(child.within(self.source))
        return found

    def within(self, source: SourceText) -> "NativeBlock":
        """Give this block as part of another file that has the same text."""
        if source is self.source:
            return self
        return NativeBlock(
            self.type, self.labels, self.start, self.line, source, self.arguments, self.children
        )

    def value(self, name: str) -> Value:
        if (held := self.arguments.get(name)) is None:
            return None
        return literals.decode(held[_VALUE] if type(held) is Match else self.text_of(name))

    def reference(self, name: str) -> str | None:
        if name not in self.arguments:
            return None
        text = self.text_of(name)
        quoted = literals.decode(text) if text.startswith('"') else None
        return literals.traversal(quoted if isinstance(quoted, str) else text)

    def text_of(self, name: str) -> str:
        held = self.arguments[name]
        if type(held) is Match:
            return held[_VALUE]
        start, length = divmod(held, _SPAN)
        return self.source.text[start : start + length].rstrip(" \t")

    def offset_of(self, name: str) -> int:
        held = self.arguments[name]
        return held // _SPAN if isinstance(held, int) else held.start(_VALUE)

    def line_of(self, name: str) -> int:
        return self.source.line_at(self.offset_of(name))

    def comment_after(self, name: str) -> str:
        found = _COMMENTED_STRING(self.source.text, self.offset_of(name))
        return found["comment"] if found else ""


def read_native(source: SourceText) -> NativeBlock:
    """Read a file's body. After an error, go on at the next top-level block."""
    body = NativeBlock("", (), 0, 1, source)
    recovery = None
    at: int | None = 0
    while at is not None:
        open_blocks = [body]
        try:
            _read_lines(source, at, open_blocks)
            break
        except BadSyntax as error:
            source.report(error)
            recovery = recovery or Recovery(source.text)
            if len(open_blocks) > 1:
                body.children[-1:] = _swallowed_blocks(open_blocks, recovery)
            at = recovery.resume(error, after=open_blocks[-1].start)
    return body


def _swallowed_blocks(open_blocks: list[NativeBlock], recovery: Recovery) -> list[NativeBlock]:
    """Find the whole, unindented blocks that a missing `}` made look nested."""
    unfinished = set(open_blocks)
    return [
        child
        for block in open_blocks[1:]
        for child in block.children
        if child not in unfinished and recovery.is_at_margin(child.start)
    ]


def _read_lines(source: SourceText, at: int, open_blocks: list[NativeBlock]) -> None:
    """Read to the end of the file. This loop sees every line, so its common cases are inline."""
    text = source.text
    is_small = len(text) < _LARGE_FILE
    counted, line = at, source.line_at(at) if at else 1
    while True:
        block = open_blocks[-1]
        arguments = block.arguments
        for found in _LINE.finditer(text, at):
            kind = found.lastindex
            if kind == _FLAT_ARGUMENT or (kind == _LAST_ARGUMENT and len(open_blocks) > 1):
                if is_small:
                    if arguments.setdefault(found[_NAME], found) is not found:
                        break
                elif (name := intern(found[_NAME])) in arguments:
                    break
                else:
                    start, end = found.span(_VALUE)
                    arguments[name] = start * (_SPAN - 1) + end
                if kind == _FLAT_ARGUMENT:
                    continue
            elif kind in _HEADERS:
                if len(open_blocks) > MAX_DEPTH:
                    break
                name, first, second = found[_NAME], found[_FIRST_LABEL], found[_SECOND_LABEL]
                start = found.start(_NAME)
                if not is_small:
                    name, first = intern(name), intern(first) if second else first
                labels = () if first is None else (first,) if second is None else (first, second)
                line += text.count("\n", counted, start)
                counted = start
                child = NativeBlock(name, labels, start, line, source)
                block.children.append(child)
                if kind == _HEADER:
                    open_blocks.append(child)
                    block, arguments = child, child.arguments
                continue
            elif kind != _CLOSING_BRACE or len(open_blocks) == 1:
                break
            open_blocks.pop()
            block = open_blocks[-1]
            arguments = block.arguments
        if kind == _OTHER_ARGUMENT:
            at = _read_value(block, found[_NAME], found.end())
            if text[at : at + 1] != "\n":
                _end_argument(text, at)
            continue
        at = found.end() if kind is None else g.FREE.gap(text, found.start()).end()
        if at < len(text):
            at = _read_rare_line(source, at, open_blocks)
        elif len(open_blocks) > 1:
            raise never_closed(text, block.start, "block", "}")
        else:
            return


def _read_value(block: NativeBlock, name: str, at: int) -> int:
    text = block.source.text
    if text.startswith((" ", "\t", "/"), at):
        at = INLINE.gap(text, at).end()
    end = skip_expression(text, at, INLINE, 0)
    if name in block.arguments:
        cure = f'"{name}" is already set in this block. Remove one of the two.'
        block.source.report(BadSyntax(at, "Repeated argument", cure))
    else:
        block.arguments[name] = at * (_SPAN - 1) + end
    return end


def _end_argument(text: str, at: int) -> int:
    if at < len(text) and not text.startswith(_LINE_ENDS, at):
        cure = (
            "Put each argument on its own line, with no comma, and check its quotes and brackets."
        )
        raise unexpected(text, at, "Extra text after an argument", cure)
    return at


def _end_block(text: str, brace: int, open_blocks: list[NativeBlock]) -> int:
    open_blocks.pop()
    at = INLINE.gap(text, brace + 1).end()
    if at < len(text) and not text.startswith(_LINE_ENDS, at):
        raise unexpected(text, at, "Extra text after a block", "A newline must follow the }.")
    return at


def _read_rare_line(source: SourceText, start: int, open_blocks: list[NativeBlock]) -> int:
    text = source.text
    if text.startswith("}", start):
        if len(open_blocks) == 1:
            raise BadSyntax(start, "Unexpected }", "No block is open here. Remove the brace.")
        return _end_block(text, start, open_blocks)
    name, at = _read_item_name(text, start)
    if text.startswith("=", at):
        return _end_argument(text, _read_value(open_blocks[-1], name, at + 1))
    labels, at = _read_labels(text, at)
    if len(open_blocks) > MAX_DEPTH:
        raise too_deep(start)
    block = NativeBlock(name, labels, start, source.line_at(start), source)
    open_blocks[-1].children.append(block)
    open_blocks.append(block)
    at = INLINE.gap(text, at).end()
    if at == len(text) or text.startswith(_LINE_ENDS, at):
        return at
    if not text.startswith("}", at):
        at = _read_only_argument(block, at)
    return _end_block(text, at, open_blocks)


def _read_item_name(text: str, at: int) -> tuple[str, int]:
    if name := read_name(text, at):
        return name, INLINE.gap(text, at + len(name)).end()
    if text.startswith('"', at):
        cure = "Remove the quotes. For a map, write `name = {` in place of `name {`."
        raise BadSyntax(at, "Quoted argument name", cure)
    cure = "Start the line with a name, as in `name = value` or `name {`."
    raise unexpected(text, at, "Expected an argument or a block", cure)


def _read_labels(text: str, at: int) -> tuple[list[str], int]:
    """Read a header up to and including its brace."""
    labels = []
    while not text.startswith("{", at):
        if quoted := _LABEL(text, at):
            labels.append(literals.unescape(quoted["text"]))
            at = quoted.end()
        elif bare := read_name(text, at):
            labels.append(bare)
            at += len(bare)
        elif text.startswith('"', at):
            raise BadSyntax(at, "Invalid label", "A label is plain text in quotes, on one line.")
        else:
            cure = "Write `name = value` for an argument, or put a block's { on this line."
            raise unexpected(text, at, "Incomplete argument or block", cure)
        at = INLINE.gap(text, at).end()
    return labels, at + 1


def _read_only_argument(block: NativeBlock, at: int) -> int:
    """Read the inside of a one-line block, up to its closing brace."""
    text = block.source.text
    name, at = _read_item_name(text, at)
    if text.startswith("=", at):
        at = _read_value(block, name, at + 1)
        if text.startswith("}", at):
            return at
    cure = "It holds one argument and ends on the same line. For more, break the line after {."
    raise unexpected(text, at, "Invalid one-line block", cure)
