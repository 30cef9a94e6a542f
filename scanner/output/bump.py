"""The diff and the summary of `bump`."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from scanner.analysis.bump import Bump, BumpLine, EditedFile
from scanner.output.formats.text import plural, printable
from scanner.secrets.texts import has_private_key
from scanner.secrets.urls import mask_secrets
from scanner.secrets.verdicts import evidence_in

# `git apply` takes a hunk with no context only at the end of a file.
_CONTEXTS = (3, 1)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_URL = re.compile(r"[^\s/]*+/(?:/|\S*+\Z)")
_REFERENCE = re.compile(r"(?:[\w-]++[.(\[]|[(\[{]).*")
# As in `https://me:${get_env("TOKEN", "a default")}@host`.
_DEFAULT_IN_LOGIN = re.compile(r'://[^/$]*+\$\{[^},]*+,\s*+"[^"][^@]*+@')
_NOT_FOUND = "Check SOURCE and PATH. Hidden directories and scan.ignore_dirs are skipped."
_UNSHOWN = (
    "Left out of the diff, as the line or one beside it holds a secret or a control character. "
)


def file_diff(file: EditedFile) -> bytes | None:
    """Give None if every diff of the file would show what must not be printed."""
    old, new = _LINE.findall(file.before), _LINE.findall(file.after)
    # A line from the middle of a key can't be told from any other.
    has_key = has_private_key(file.before.decode(errors="replace"))
    for context in _CONTEXTS[has_key:]:
        hunks = _hunks(sorted(set(file.lines)), context, len(old))
        if all(_is_showable(old[index]) for hunk in hunks for index in hunk):
            a, b = _quoted(f"a/{file.path}"), _quoted(f"b/{file.path}")
            header = f"diff --git {a} {b}\n--- {a}\n+++ {b}\n".encode()
            return header + b"".join(line for hunk in hunks for line in _lines(hunk, old, new))
    return None


def _hunks(lines: list[int], context: int, length: int) -> list[range]:
    hunks: list[range] = []
    for line in lines:
        start = max(line - 1 - context, 0)
        if hunks and start <= hunks[-1].stop:
            start = hunks.pop().start
        hunks.append(range(start, min(line + context, length)))
    return hunks


def _lines(hunk: range, old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    span = f"{hunk.start + 1},{len(hunk)}"
    yield f"@@ -{span} +{span} @@\n".encode()
    for index in hunk:
        before, after = old[index], new[index]
        for line in [b" " + before] if before == after else [b"-" + before, b"+" + after]:
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _quoted(path: str) -> str:
    """Spell a name as git does. Quotes also show `patch` where a name with a space ends."""
    plain = frozenset(range(0x20, 0x7F)) - frozenset(b'"\\')
    text = "".join(chr(b) if b in plain else f"\\{b:03o}" for b in os.fsencode(path))
    return text if text == path and " " not in path else f'"{text}"'


def _is_showable(line: bytes) -> bool:
    text = line.decode(errors="replace")
    if _CONTROL.search(text) or _DEFAULT_IN_LOGIN.search(text):
        return False
    found, strings = evidence_in(text.strip()), _QUOTED.findall(text)
    # `password = var.password` shows none.
    named = (value for value in found.named if value in strings or not _REFERENCE.fullmatch(value))
    urls = (string for string in strings if _URL.match(string))
    is_masked = any(mask_secrets(url) != url for url in urls)
    return not (is_masked or any(named) or found.passwords or found.has_private_key)


def summary(bump: Bump, unshown: Sequence[EditedFile]) -> Iterator[str]:
    noun = "constraint" if bump.is_provider else "call"
    count = sum(len(file.lines) for file in bump.files)
    what = printable(f"{bump.source} to {bump.to}")
    if count:
        verb = "Changed" if bump.is_written else "Would change"
        hint = "" if bump.is_written else " Add --write to do it."
        yield f"{verb} {plural(count, noun)} in {plural(len(bump.files), 'file')}: {what}.{hint}"
    elif bump.current or bump.held_back or bump.listed or bump.refused:
        yield f"Nothing is changed: {what}."
    else:
        cure = f"Did you mean {' or '.join(bump.similar)}?" if bump.similar else _NOT_FOUND
        yield printable(f"No {noun} of {bump.source} was found. {cure}")
    if bump.current:
        yield f"Already on that version, or a range that allows it: {plural(bump.current, noun)}."
    for option, number in sorted(bump.held_back.items()):
        yield f"Left out by {option}: {plural(number, noun)}."
    if any(option.startswith("--only") for option in bump.held_back):
        yield "'tffacts impact' gives the cause of each verdict."
    yield from _grouped("Not changed. ", [*bump.listed, *bump.refused])
    cure = "It was written." if bump.is_written else "--write still changes it."
    hidden = [BumpLine(file.path, line, cure) for file in unshown for line in file.lines]
    yield from _grouped(_UNSHOWN, hidden)


def _grouped(lead: str, listed: Sequence[BumpLine]) -> Iterator[str]:
    places = defaultdict(list)
    for path, line, reason in listed:
        places[reason].append(f"{path}:{line}" if line else path)
    for reason, paths in places.items():
        yield f"\n{lead}{printable(reason)}"
        yield from (f"  {printable(path)}" for path in paths)
