"""Undo the encodings that a secret travels in."""

import binascii
import html
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, unquote_plus

from scanner.secrets.placeholders import UNKNOWN_TEXT

_LAYERS = 3
_DEEPEST_JSON = 64
_MOST_EXPANSION = 100
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{6,}+")
# Most runs are lower-case names. Without a capital, only these digits can spell four ASCII bytes.
# An example is `aw5kb`.
_MAY_BE_TEXT = re.compile(r"[A-Z]|[a-f][g-nw-z0-3][cdghklopstwx014589][a-z0-9+/_-][a-f]")
_LINE_BREAK = re.compile(r"[\r\n]\s*+")
_TO_STANDARD = bytes.maketrans(b"-_", b"+/")
# Four characters or more, none of them a control character or a bad byte.
_TEXT = re.compile(r"[^\x00-\x08\x0e-\x1f\ufffd]{4,}+")
# Such as `\u0041` or `\n`.
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})++|\\[\\/\"bfnrt]")
# Python refuses very long integers, and eight digits are already beyond every character.
# It matches `&#0065`.
_CHARACTER_NUMBER = re.compile(r"&#0*([0-9]{1,8})[0-9]*+")
_CONTAINER = re.compile(r"\s*+[\[{]")


def readings(text: str) -> set[str]:
    """Give a text, and what it says with up to three layers of encoding taken off."""
    found = layer = {text}
    most = _MOST_EXPANSION * len(text)
    for _ in range(_LAYERS):
        layer = {reading for each in layer for reading in _decoded(each, most)} - found
        if not layer:
            break
        found = found | layer
    return found


def _decoded(text: str, most: int) -> Iterator[str]:
    """`most` is the size that unpacking may reach. It holds for all layers, or they multiply."""
    if "\\" in text:
        yield _ESCAPE.sub(lambda escape: str(json.loads(f'"{escape[0]}"')), text)
    if "%" in text:
        yield unquote(text)
    if "%" in text or "+" in text:
        yield unquote_plus(text)
    if "&" in text:
        yield html.unescape(_CHARACTER_NUMBER.sub(r"&#\1", text))
    joined = _LINE_BREAK.sub("", text) if "\n" in text or "\r" in text else text
    runs = filter(_MAY_BE_TEXT.search, _BASE64.findall(joined))
    if pieces := [piece for run in runs for piece in _from_base64(run, most // len(text))]:
        yield UNKNOWN_TEXT.join(pieces)


def _from_base64(run: str, expansion: int) -> Iterator[str]:
    """Give the stretches of text in it. What precedes the encoded part may shift it by 0 to 3."""
    digits = run.encode().translate(_TO_STANDARD)
    for shift in range(4):
        shifted = digits[shift:]
        data = binascii.a2b_base64(shifted + (b"A==" if len(shifted) % 4 == 1 else b"=="))
        if data.startswith(b"\x1f\x8b"):
            data = _gunzip(data, max(expansion, 1))
        elif data[1:8:2] == bytes(4):  # UTF-16, as PowerShell's encoded commands are.
            data = data[::2]
        yield from _TEXT.findall(data.decode(errors="replace"))


def _gunzip(data: bytes, expansion: int) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(data, expansion * len(data))
    except zlib.error:
        return data


def plain_of_base64(text: str) -> str | None:
    """Give the text that the whole of this one encodes, if it does."""
    try:
        plain = binascii.a2b_base64(text, strict_mode=True).decode()
    except ValueError:
        return None
    return plain if _TEXT.fullmatch(plain) else None


def json_document(text: str) -> dict[str, Any] | list[Any] | None:
    """Give the object or array that a string holds, if parsing loses none of it."""
    if not _CONTAINER.match(text):
        return None
    try:
        document: dict[str, Any] | list[Any] = json.loads(text, object_pairs_hook=_unique)
    except (ValueError, RecursionError):
        return None
    return document if _is_shallow(document) else None


def _is_shallow(document: Any) -> bool:
    level = [document]
    for _ in range(_DEEPEST_JSON):
        level = [
            item
            for each in level
            for item in (each.values() if isinstance(each, dict) else each)
            if isinstance(item, (dict, list))
        ]
        if not level:
            return True
    return False


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("A repeated key hides a value.")
    return members
