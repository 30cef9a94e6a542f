"""A report as blocks of text, laid out once and rendered in any format.

Every string in a document is plain text: renderers escape it.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Style = Literal["plain", "code", "strong", "dim", "good", "error", "warning", "note"]


class Span(Struct, frozen=True):
    """A run of text with one meaning."""

    text: str
    style: Style = "plain"


Text = str | Span | tuple[str | Span, ...]


class Heading(Struct, frozen=True):
    text: str
    level: int = 2


class Paragraph(Struct, frozen=True):
    text: Text


class Table(Struct, frozen=True):
    """Rows under headers. The columns in `numeric` are aligned to the right."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Text]]
    numeric: Sequence[int] = ()


class Item(Struct, frozen=True):
    """A bullet. Each of `notes` starts a line under it."""

    text: Text
    notes: Sequence[Text] = ()


class Bullets(Struct, frozen=True):
    items: Sequence[Item]


class Code(Struct, frozen=True):
    """Lines to copy, so they are never wrapped."""

    text: str
    language: str = ""


DocumentBlock = Heading | Paragraph | Table | Bullets | Code


def code(text: str) -> Span:
    return Span(text, "code")


def dim(text: str) -> Span:
    return Span(text, "dim")


def spans(text: Text) -> list[Span]:
    parts = text if isinstance(text, tuple) else (text,)
    return [Span(part) if isinstance(part, str) else part for part in parts]
