"""Parse templates: quoted strings, heredocs and template files.

Text is first cut into pieces. `~` and a heredoc's indent trim the pieces, and directives then nest.
"""

import re
import unicodedata
from typing import Protocol

from msgspec import Struct

from scanner.hcl import grammar as g
from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.hcl.problems import BadSyntax, never_closed
from scanner.hcl.reader.literals import unescape

# What Go takes for white space. Python would add four control characters.
WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)

_QUOTED_TEXT = g.consumer(g.LITERAL_TEXT)
# A line of a heredoc up to its first interpolation: `echo $HOME ` in `echo $HOME ${var.a}`.
_REST_OF_LINE = g.consumer(g.many(rf"[^$%\r\n]++|{g.TEMPLATE_SIGN}") + r"(?:\r?\n)?")
# Normalizing takes quadratic time in a run of accents, so a very long run is cut into parts.
_PARTS = re.compile(r"[\x00-\x7f]++[^\x00-\x7f]{0,1000}+|[^\x00-\x7f]{1,1000}+").findall
_SEQUENCE_OPENERS = ("${", "%{")
_ENDED_BY = {"if": ("else", "endif"), "else": ("endif",), "for": ("endfor",), "": ("",)}


class _Parser(Protocol):
    """Templates and expressions hold each other, so the other half is passed in."""

    text: str
    kind: str
    token: str
    start: int
    end: int
    sees_newlines: bool

    def advance(self) -> None: ...
    def resume_at(self, offset: int) -> None: ...
    def descend(self) -> None: ...
    def ascend(self) -> None: ...
    def wanted(self, what: str) -> BadSyntax: ...
    def expression(self) -> Node: ...
    def for_header(self) -> tuple[str, str, Node]: ...


class _Text(Struct):
    start: int
    end: int
    text: str


class _Directive(Struct):
    """`subject` is the condition of an `if`, or the collection of a `for`."""

    start: int
    word: str
    subject: Node | None = None
    names: tuple[str, str] = ("", "")


_Piece = _Text | _Directive | Node


def normalized(text: str) -> str:
    """HCL keeps every string in Unicode's composed form."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize("NFC", part) for part in _PARTS(text)])


def quoted_template(parser: _Parser) -> Node:
    start, pieces = parser.start, _Pieces(parser, parser.end)
    parser.descend()
    while True:
        written = _QUOTED_TEXT(parser.text, pieces.at)[0]
        pieces.add_text(written, unescape(written))
        if parser.text.startswith('"', pieces.at):
            break
        if not pieces.add_sequence():
            raise BadSyntax(pieces.at, "Invalid string", "Check its escapes and its closing quote.")
    parser.ascend()
    parser.resume_at(pieces.at + 1)
    return _assembled(pieces.found, start, pieces.at + 1)


def heredoc(parser: _Parser) -> Node:
    start, opener, text = parser.start, parser.token, parser.text
    marker = opener.removeprefix("<<").removeprefix("-")
    if not g.is_name(marker):
        raise BadSyntax(start, "Invalid heredoc marker", "Use a plain name, such as EOT.")
    padding = r"[^\S\r\n\x1c-\x1f]*+"
    closing_line = re.compile(rf"(?<=\n){padding}{re.escape(marker)}{padding}(?=\r?\n|\Z)").match
    pieces = _Pieces(parser, text.index("\n", parser.end) + 1)
    parser.descend()
    while not (closer := closing_line(text, pieces.at)):
        if pieces.at == len(text):
            raise never_closed(text, start, "heredoc", "its marker, alone on a line")
        pieces.add_unquoted()
    parser.ascend()
    if opener.startswith("<<-"):
        _remove_indent(pieces.found)
    parser.resume_at(closer.end())
    return _assembled(pieces.found, start, closer.end())


def bare_template(parser: _Parser) -> Node:
    pieces = _Pieces(parser, 0)
    while pieces.at < len(parser.text):
        pieces.add_unquoted()
    return _assembled(pieces.found, 0, pieces.at)


class _Pieces:
    def __init__(self, parser: _Parser, at: int) -> None:
        self._parser = parser
        self.at = at
        self.found: list[_Piece] = []
        self._trims_next = False

    def add_text(self, written: str, text: str) -> None:
        if written:
            text = text.lstrip(WHITE_SPACE) if self._trims_next else text
            self.found.append(_Text(self.at, self.at + len(written), text))
            self.at += len(written)
            self._trims_next = False

    def add_unquoted(self) -> None:
        """Add a sequence, or text up to the end of its line: a `~` trims no further than that."""
        if written := _REST_OF_LINE(self._parser.text, self.at)[0]:
            self.add_text(written, written.replace("$${", "${").replace("%%{", "%{"))
        elif not self.add_sequence():
            raise BadSyntax(
                self.at, "Invalid character", "End lines with LF or CRLF, not CR alone."
            )

    def add_sequence(self) -> bool:
        """Add the `${...}` or `%{...}` that stands here, if one does."""
        parser, start = self._parser, self.at
        if not parser.text.startswith(_SEQUENCE_OPENERS, start):
            return False
        trims = parser.text.startswith("~", start + 2)
        if trims and self.found and isinstance(last := self.found[-1], _Text):
            last.text = last.text.rstrip(WHITE_SPACE)
        outside, parser.sees_newlines = parser.sees_newlines, False
        parser.resume_at(start + 2 + trims)
        self.found.append(parser.expression() if parser.text[start] == "$" else self._directive())
        if parser.kind not in ("}", "~}"):
            raise parser.wanted("}")
        parser.sees_newlines = outside
        self.at, self._trims_next = parser.end, parser.kind == "~}"
        return True

    def _directive(self) -> _Directive:
        parser, word = self._parser, self._parser.token
        if word == "for":
            key_name, value_name, collection = parser.for_header()
            return _Directive(self.at, word, collection, (key_name, value_name))
        if word not in ("if", "else", "endif", "endfor"):
            raise parser.wanted("if, else, endif, for or endfor")
        parser.advance()
        return _Directive(self.at, word, parser.expression() if word == "if" else None)


def _remove_indent(pieces: list[_Piece]) -> None:
    """Take from each line the indent that all have. Blank lines neither count nor change."""
    lines = []
    is_at_line_start = True
    for piece in pieces:
        if not isinstance(piece, _Text):
            if is_at_line_start:
                return
            continue
        ends_line = piece.text.endswith("\n")
        if is_at_line_start and (piece.text.strip(WHITE_SPACE) or not ends_line):
            lines.append(piece)
        is_at_line_start = ends_line
    indent = min((len(line.text) - len(line.text.lstrip(WHITE_SPACE)) for line in lines), default=0)
    for line in lines:
        line.text = line.text[indent:]


def _assembled(pieces: list[_Piece], start: int, end: int) -> Node:
    if len(pieces) == 1 and isinstance(pieces[0], Node):
        return n.Group(start, end, pieces[0])
    if all(isinstance(piece, _Text) for piece in pieces):
        text = "".join([piece.text for piece in pieces if isinstance(piece, _Text)])
        return n.Literal(start, end, normalized(text))
    body, _ = _body([_Directive(end, ""), *reversed(pieces)], _Directive(start, ""))
    return n.Template(start, end, body.parts)


def _body(pending: list[_Piece], opener: _Directive) -> tuple[n.Template, _Directive]:
    """Take pieces off the end of `pending`, up to the directive that ends `opener`."""
    parts: list[Node] = []
    while True:
        piece = pending.pop()
        if isinstance(piece, _Text):
            parts.append(n.Literal(piece.start, piece.end, piece.text))
        elif isinstance(piece, Node):
            parts.append(piece)
        elif piece.subject is not None:
            parts.append(_nested(pending, piece, piece.subject))
        elif piece.word in _ENDED_BY[opener.word]:
            return n.Template(opener.start, piece.start, parts), piece
        else:
            cure = "Each if needs its endif, and each for its endfor."
            raise BadSyntax(piece.start, "Unbalanced template directive", cure)


def _nested(pending: list[_Piece], opener: _Directive, subject: Node) -> Node:
    body, closer = _body(pending, opener)
    if opener.word == "for":
        loop = n.For(opener.start, body.end, *opener.names, subject, None, body, None, False)
        return n.TemplateLoop(opener.start, body.end, loop)
    otherwise = n.Template(body.end, body.end, [])
    if closer.word == "else":
        otherwise, _ = _body(pending, closer)
    return n.Conditional(opener.start, otherwise.end, subject, body, otherwise)
