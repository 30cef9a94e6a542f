"""Read a file in HCL's JSON syntax.

The standard library checks the syntax and decodes values. It drops repeated keys and positions,
which HCL needs, so the few levels that hold blocks are walked here, on request.
"""

import itertools
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from sys import intern
from typing import cast

from scanner.hcl.blocks import SourceText, Value
from scanner.hcl.grammar import consumer, many
from scanner.hcl.problems import MAX_DEPTH, BadSyntax, too_deep
from scanner.hcl.reader import literals

_COMMENT_KEY = "//"
# JSON writes a type once for all its blocks, and the facts repeat it for each.
_MAX_TYPE_LENGTH = 256
# Such as `"a \"b\""`. It may be unclosed.
_STRING = r'"[^"\\]*+' + many(r'\\.[^"\\]*+') + '"?'
_SEPARATOR = consumer(r"[ \t\r\n:,]*+")
# `\\`, the start of a surrogate pair such as `\ud83d\ude00`, or `half` of one on its own.
_ESCAPE = r"\\(?:\\|u(?i:d[89ab][0-9a-f]{2}\\ud[c-f]|(?P<half>d[89a-f][0-9a-f]{2})))"
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}


def _number(text: str) -> int | float:
    return int(text) if len(text) < 100 else float(text)  # Python refuses very long integers.


_DECODER = json.JSONDecoder(parse_int=_number)
_SKIPPER = json.JSONDecoder(parse_int=len, object_pairs_hook=len)  # It keeps no object.


class JsonBlock:
    """A `Block` whose body is the JSON object at `start`."""

    __slots__ = ("_read", "_repeating", "labels", "source", "start", "type")

    has_blocks = False

    def __init__(self, type: str, labels: Sequence[str], start: int, source: SourceText) -> None:
        self.type, self.labels, self.start, self.source = type, labels, start, source
        self._read: dict[str, int] | None = None
        self._repeating: list[tuple[str, int]] | None = None

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def _offsets(self) -> dict[str, int]:
        if self._read is None:
            found = _merged(self.source, self.start)
            members = [(intern(key), at) for key, at in found if key != _COMMENT_KEY]
            self._read = dict(members)
            if len(members) > len(self._read):
                self._repeating = members
        return self._read

    @property
    def _members(self) -> Iterable[tuple[str, int]]:
        """Unlike `_offsets`, these hold a repeated key each time."""
        offsets = self._offsets
        return self._repeating or offsets.items()

    @property
    def arguments(self) -> Collection[str]:
        return self._offsets

    def blocks(self, type: str, labels: int = 0) -> Sequence["JsonBlock"]:
        starts = (at for key, at in self._members if key == type)
        return [block for at in starts for block in _unpack(self.source, type, (), labels, at)]

    def all_blocks(self, labels: Mapping[str, int]) -> Iterator["JsonBlock"]:
        """Give the blocks in file order. A key that `labels` doesn't know gives one, unread."""
        for key, at in self._members:
            if key in labels:
                yield from _unpack(self.source, key, (), labels[key], at)
            else:
                yield JsonBlock(key, (), at, self.source)

    def value(self, name: str) -> Value:
        at = self._offsets.get(name)
        return None if at is None else cast(Value, _DECODER.raw_decode(self.source.text, at)[0])

    def reference(self, name: str) -> str | None:
        value = self.value(name)
        if not isinstance(value, str):
            return None
        wrapped = value.startswith("${") and value.endswith("}")
        return literals.traversal(value[2:-1] if wrapped else value)

    def text_of(self, name: str) -> str:
        return json.dumps(self.value(name), ensure_ascii=False)

    def offset_of(self, name: str) -> int:
        return self._offsets[name]

    def line_of(self, name: str) -> int:
        return self.source.line_at(self._offsets[name])

    def comment_after(self, name: str) -> str:
        return ""


def read_json(source: SourceText) -> JsonBlock | None:
    """Read a file's body, or report why it is not JSON."""
    source.text = re.sub(_ESCAPE, _without_half_pair, source.text)
    try:
        _check_syntax(source.text)
    except BadSyntax as error:
        source.report(error)
        return None
    return JsonBlock("", (), _SEPARATOR(source.text, 0).end(), source)


def _without_half_pair(escape: re.Match[str]) -> str:
    """Half a surrogate pair can't be written as UTF-8. Terraform replaces it too."""
    return r"\ufffd" if escape["half"] else escape[0]


def _check_syntax(text: str) -> None:
    if text.startswith("\ufeff"):
        raise BadSyntax(0, "Byte order mark in JSON", "Save the file as UTF-8 without one.")
    outside_strings = re.sub(_STRING, "", text)
    changes = map(_DEPTH_CHANGE.__getitem__, re.sub(r"[^\[\]{}]++", "", outside_strings))
    if max(itertools.accumulate(changes), default=0) > MAX_DEPTH:
        raise too_deep(_deepest(text))
    try:
        _SKIPPER.decode(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise BadSyntax(error.pos, "Invalid JSON", f"{cause}.") from None
    if "NaN" in outside_strings or "Infinity" in outside_strings:
        tokens = re.finditer(f"{_STRING}|(?P<word>NaN|Infinity)", text)
        constant = next(token for token in tokens if token["word"])
        raise BadSyntax(constant.start(), "Invalid JSON", f"{constant['word']} is no JSON value.")


def _deepest(text: str) -> int:
    depth = 0
    for token in re.finditer(rf"{_STRING}|[\[\]{{}}]", text):
        depth += _DEPTH_CHANGE.get(token[0], 0)
        if depth > MAX_DEPTH:
            return token.start()
    return 0


def _items(text: str, start: int) -> Iterator[int]:
    """Give the offset of each item of an array, or each key and value of an object."""
    at = _SEPARATOR(text, start + 1).end()
    while text[at] not in "]}":
        yield at
        at = _SEPARATOR(text, _SKIPPER.raw_decode(text, at)[1]).end()


def _objects(source: SourceText, start: int) -> Iterator[int]:
    """Wherever HCL wants an object it also takes null, or an array of objects."""
    text = source.text
    for at in _items(text, start) if text[start] == "[" else [start]:
        if text[at] == "{":
            yield at
        elif text[at] != "n":
            cure = 'A block is an object, or an array of objects. "//" comments go in its body.'
            source.report(BadSyntax(at, "Expected a JSON object", cure))


def _merged(source: SourceText, start: int) -> Iterator[tuple[str, int]]:
    for at in _objects(source, start):
        items = _items(source.text, at)
        for key, value in zip(items, items, strict=True):
            yield _DECODER.raw_decode(source.text, key)[0], value


def _unpack(
    source: SourceText, type: str, labels: tuple[str, ...], count: int, start: int
) -> Iterator[JsonBlock]:
    if len(labels) == count:
        yield from (JsonBlock(type, labels, at, source) for at in _objects(source, start))
    elif labels and len(labels[0]) > _MAX_TYPE_LENGTH:
        cure = f"tffacts reads up to {_MAX_TYPE_LENGTH} characters. Check this key."
        source.report(BadSyntax(start, "Type name too long", cure))
    else:
        for label, at in _merged(source, start):
            yield from _unpack(source, type, (*labels, label), count, at)
