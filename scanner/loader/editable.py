"""Find where a file's arguments are written, and replace a few characters of them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scanner.hcl.blocks import SourceText
from scanner.hcl.parser import parse_expression
from scanner.hcl.parser.nodes import Group, Literal, Node, ObjectOf
from scanner.hcl.reader.json_syntax import JsonBlock, read_json
from scanner.hcl.reader.native import NativeBlock, read_native
from scanner.loader.edits import Edit, Part, json_part
from scanner.secrets.placeholders import UNKNOWN_TEXT

# Such as `${var.a}` or `${merge({}, var.b)}`.
_INTERPOLATION = re.compile(r"\$\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}")
# Such as `"a \"b\""`.
_STRING = re.compile(r'"(?:[^"\n\\]|\\.)*+"')
# Go writes `~>` in JSON as `~\u003e`.
_CHARACTER = re.compile(r"\\u00[2-7][0-9a-fA-F]|\\/|\\\\|.")


class Splice(NamedTuple):
    """New text for some characters of one line. `line` counts from 1, and columns from 0."""

    line: int
    start: int
    end: int
    text: str
    part: Part


class EditableExpression(NamedTuple):
    """A value as it is written, at an offset in its file."""

    text: str
    offset: int
    part: Part
    source: SourceText

    @property
    def line(self) -> int:
        return self.source.line_at(self.offset)

    @property
    def string(self) -> str | None:
        """What stands between its quotes, with `UNKNOWN_TEXT` for each interpolated character."""
        units = self._units()
        return None if units is None else "".join(map(_unescaped, units))

    def _units(self) -> list[str] | None:
        holed = _INTERPOLATION.sub(lambda found: UNKNOWN_TEXT * len(found[0]), self.text)
        is_plain = _STRING.fullmatch(holed) and "%{" not in holed and "${" not in holed
        return _CHARACTER.findall(holed[1:-1]) if is_plain else None

    def narrowed(self, node: Node) -> "EditableExpression":
        """Give one node of its tree, without the comments and parentheses around it."""
        while isinstance(node, Group):
            node = node.inner
        return self._replace(text=self.text[node.start : node.end], offset=self.offset + node.start)

    def splice(self, string: str) -> Splice:
        """Give the smallest change that turns `self.string` into another."""
        old, units = self.string or "", self._units() or []
        head = _shared_start(old, string)
        tail = _shared_start(old[head:][::-1], string[head:][::-1])
        column = self.offset - self.source.text.rfind("\n", 0, self.offset)
        start, end = (column + len("".join(units[:n])) for n in (head, len(old) - tail))
        part = self.part or json_part(self.source.text, self.offset)
        return Splice(self.line, start, end, string[head : len(string) - tail], part)


def _shared_start(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _unescaped(unit: str) -> str:
    return chr(int(unit[2:], 16)) if len(unit) > 2 else unit[-1]


class EditableBody(NamedTuple):
    """A block or a whole file, in either syntax."""

    block: NativeBlock | JsonBlock
    part: Part = ()

    @property
    def name(self) -> str:
        return self.block.labels[0] if self.block.labels else ""

    def blocks(self, type: str, labels: int = 0) -> Iterator["EditableBody"]:
        found: Iterable[NativeBlock | JsonBlock] = self.block.blocks(type, labels)
        for index, block in enumerate(found):
            yield EditableBody(block, (*self.part, type, index))

    def argument(self, name: str) -> EditableExpression | None:
        block, source = self.block, self.block.source
        if name not in block.arguments:
            return None
        if isinstance(block, NativeBlock):
            offset = block.offset_of(name)
            whole = EditableExpression(block.text_of(name), offset, (*self.part, name), source)
            return whole.narrowed(parse_expression(whole.text))
        string = _STRING.match(source.text, offset := block.offset_of(name))
        return EditableExpression(string[0] if string else block.text_of(name), offset, (), source)

    def member(self, name: str, key: str) -> EditableExpression | None:
        """Give one value of an argument that is an object."""
        if isinstance(self.block, JsonBlock):
            return next((inner.argument(key) for inner in self.blocks(name)), None)
        whole = self.argument(name)
        if whole is None or not isinstance(node := parse_expression(whole.text), ObjectOf):
            return None
        found = (v for k, v in reversed(node.pairs) if isinstance(k, Literal) and k.value == key)
        value = next(found, None)
        return None if value is None else whole.narrowed(value)


def read_body(path: str, content: bytes) -> EditableBody | None:
    """Give None for a file with a syntax error."""
    text = content.decode(errors="surrogateescape")
    is_json = path.endswith(".json")
    source = SourceText(path, text if is_json else text.removeprefix("\ufeff"))
    block = read_json(source) if is_json else read_native(source)
    return None if block is None or source.problems else EditableBody(block)


def spliced(path: str, before: bytes, splices: Iterable[Splice]) -> Edit:
    """Every other byte stays, whatever the file's encoding and line ends."""
    text = before.decode(errors="surrogateescape")
    mark = "\ufeff" * text.startswith("\ufeff")
    lines = text.removeprefix(mark).split("\n")
    ordered = sorted(set(splices), reverse=True)
    for line, start, end, new, _ in ordered:
        lines[line - 1] = lines[line - 1][:start] + new + lines[line - 1][end:]
    after = (mark + "\n".join(lines)).encode(errors="surrogateescape")
    return Edit(path, before, after, frozenset(splice.part for splice in ordered))
