"""Edit configuration files: check each edit, and replace a file whole or not at all."""

import codecs
import contextlib
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scanner.errors import IncompleteError
from scanner.files.temporary import temporary_beside
from scanner.hcl.blocks import SourceText
from scanner.hcl.reader.native import NativeBlock, read_native

Part = tuple[str | int, ...]
"""A block or an argument. `("module", 1, "source")` is the source of a file's second call.

In JSON it is a string, which `json_part` names.
"""
_Reading = dict[Part, object]

# Such as `"a \"b\""`.
_JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")')


class RefusedEdit(IncompleteError):
    def __init__(self, path: str, cause: str, cure: str) -> None:
        super().__init__(f"{path} can't be written: {cause}. {cure}")
        self.reason = f"It can't be written: {cause}. {cure}"


class Edit(NamedTuple):
    path: str
    """From the top of the repo, with no symlink in it."""
    before: bytes | None
    """None for a new file."""
    after: bytes
    parts: frozenset[Part]
    """What is meant to read differently. All else must read the same."""


def append_blocks(path: str, before: bytes | None, blocks: str) -> Edit:
    """Keep the file's byte order mark and line ends, and end it with one only if it did."""
    old = before or b""
    body = old.removeprefix(codecs.BOM_UTF8)
    line_end = b"\r\n" if body.count(b"\r\n") * 2 > body.count(b"\n") else b"\n"
    is_unended = bool(body) and not body.endswith(b"\n")
    has_gap = not body or body.endswith((b"\n\n", b"\n\r\n"))
    text = "\n" * (is_unended + (not has_gap)) + blocks + "\n" * (not is_unended)
    after = old + text.encode().replace(b"\n", line_end)
    known = _read(old) or {}
    added = (part for part in _read(after) or () if len(part) == 2 and part not in known)
    return Edit(path, before, after, frozenset(added))


def json_part(text: str, offset: int) -> Part:
    """Name the string that starts at an offset."""
    return (len(_JSON_STRING.split(text[:offset])),)


def write_edits(top: Path, edits: Sequence[Edit]) -> None:
    """No file is touched until every edit is checked, and lies ready beside its file."""
    for edit in edits:
        check_edit(edit)
    write_checked(top, edits)


def write_checked(top: Path, edits: Sequence[Edit]) -> None:
    """Write edits that have passed `check_edit`."""
    with contextlib.ExitStack() as cleanup:
        ready = []
        for edit in edits:
            with _naming(edit):
                ready.append(_prepare(top.resolve() / edit.path, edit, cleanup))
        for edit, temporary in zip(edits, ready, strict=True):
            with _naming(edit):
                temporary.replace(top / edit.path)


def check_edit(edit: Edit) -> None:
    readers: dict[str, Callable[[bytes], _Reading | None]]
    readers = {"tffacts": _read, "python-hcl2": _read_with_hcl2}
    if edit.path.endswith(".json"):
        readers = {"tffacts": _read_json}
    if readers["tffacts"](edit.before or b"") is None:
        raise _refused(edit, "it has a syntax error")
    for name, read in readers.items():
        old = read(edit.before) if edit.before else {}
        if old is not None and not _differs_only_in(edit.parts, old, read(edit.after)):
            raise _refused(edit, f"{name} would read the edited file differently than intended")


def _differs_only_in(parts: frozenset[Part], old: _Reading, new: _Reading | None) -> bool:
    if new is None or not parts:
        return False
    differing = {part for part in old | new if old.get(part, ...) != new.get(part, ...)}
    return parts <= differing and all(
        any(part[:length] in parts for length in range(1, len(part) + 1)) for part in differing
    )


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


def _read(content: bytes) -> _Reading | None:
    source = SourceText("", _text(content))
    body = read_native(source)
    return None if source.problems else dict(_parts(body, ()))


def _parts(block: NativeBlock, at: Part) -> Iterator[tuple[Part, object]]:
    yield from (((*at, name), block.text_of(name)) for name in block.arguments)
    seen: Counter[str] = Counter()
    for child in block.children:
        part = (*at, child.type, seen[child.type])
        seen[child.type] += 1
        yield part, tuple(child.labels)
        yield from _parts(child, part)


def _read_json(content: bytes) -> _Reading | None:
    try:
        json.loads(text := _text(content))
    except ValueError:
        return None
    return {(index,): piece for index, piece in enumerate(_JSON_STRING.split(text))}


def _read_with_hcl2(content: bytes) -> _Reading | None:
    import hcl2

    try:
        return dict(_hcl2_parts(hcl2.loads(_text(content)), ()))
    except Exception:  # It refuses some valid files, with errors of many classes.
        return None


def _hcl2_parts(body: dict[str, Any], at: Part) -> Iterator[tuple[Part, object]]:
    for name, value in body.items():
        if name in ("__comments__", "__inline_comments__", "__is_block__"):
            continue
        blocks = list(filter(None, map(_hcl2_block, value))) if isinstance(value, list) else []
        if not blocks:
            yield (*at, name), value
        for index, (labels, inner) in enumerate(blocks):
            yield (*at, name, index), labels
            yield from _hcl2_parts(inner, (*at, name, index))


def _hcl2_block(value: object) -> tuple[list[str], dict[str, Any]] | None:
    """python-hcl2 wraps a block's body in one object for each label."""
    labels = []
    while isinstance(value, dict) and "__is_block__" not in value and len(value) == 1:
        [(label, value)] = value.items()
        labels.append(label)
    return (labels, value) if isinstance(value, dict) and "__is_block__" in value else None


def _prepare(path: Path, edit: Edit, cleanup: contextlib.ExitStack) -> Path:
    if path != path.resolve() or os.path.isabs(edit.path):
        raise _refused(edit, "it is behind a symlink or outside the repo")
    status = path.stat() if path.exists() else None
    if (path.read_bytes() if path.is_file() else status) != edit.before:
        raise _refused(edit, "it changed after it was read", "Run tffacts again.")
    with temporary_beside(path, status) as (temporary, file):
        cleanup.callback(temporary.unlink, missing_ok=True)
        file.write(edit.after)
        file.flush()
        os.fsync(file.fileno())
    return temporary


@contextlib.contextmanager
def _naming(edit: Edit) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = "Check the directory's permissions and the free space."
        raise _refused(edit, str(error.strerror), cure) from None


def _refused(edit: Edit, cause: str, cure: str = "Make the edit by hand.") -> RefusedEdit:
    return RefusedEdit(edit.path, cause, cure)
