"""A repo's facts as indented JSON."""

from collections.abc import Iterator

from msgspec import json, structs

from scanner.facts.model import Repo

_MODULES_AT_ONCE = 16
_PIECE_BYTES = 1 << 20
_OPENING, _CLOSING = b'\n  "modules": [', b"\n  ]"


def encode_repo(repo: Repo) -> Iterator[bytes]:
    """Give it in pieces: as one, a large repo's text would take more memory than its facts."""
    head, _, tail = _indented(structs.replace(repo, modules=[])).partition(_OPENING + b"]")
    yield head + _OPENING
    for start in range(0, len(repo.modules), _MODULES_AT_ONCE):
        text = _indented({"modules": repo.modules[start : start + _MODULES_AT_ONCE]})
        yield b"," if start else b""
        for at in range(len(b"{" + _OPENING), end := text.rindex(_CLOSING), _PIECE_BYTES):
            yield text[at : min(at + _PIECE_BYTES, end)]
    yield (_CLOSING if repo.modules else b"]") + tail + b"\n"


def _indented(value: object) -> bytes:
    return json.format(json.encode(value), indent=2)
