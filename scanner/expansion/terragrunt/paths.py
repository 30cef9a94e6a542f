"""Terragrunt's absolute paths, which start wherever the repo is checked out.

To the evaluator that start is unknown, so nothing that depends on it passes for known. What follows
it can still be read from the steps that made the value, and that is enough to find a file.
"""

import posixpath
from functools import lru_cache

from scanner.expansion.terragrunt.unresolved import Unresolved
from scanner.lang.types import STRING
from scanner.lang.values import Cause, Derivation, Unknown, Value
from scanner.loader.constants import UNKNOWN, known_text

_CHECKOUT = Unknown(
    STRING, Cause("outside", "the repo's directory", "which depends on the machine"), not_null=True
)
_CHECKOUT_NAME = "\0"  # No real directory can have this name.
ROOT = f"/{_CHECKOUT_NAME}"
"""Stands for the checkout in a path that is spelled out."""

_MOST_PARTS = 200


@lru_cache(maxsize=4096)
def absolute(path: str) -> Value:
    return as_value(ROOT if path == "." else f"{ROOT}/{path}")


def spelled(value: Value) -> str | None:
    """Give a string in which nothing is unknown but the checkout."""
    texts, pending = [], [value]
    for _ in range(_MOST_PARTS):
        part = pending.pop()
        if part is _CHECKOUT:
            texts.append(ROOT)
        elif isinstance(part, Unknown) and isinstance(step := part.origin, Derivation):
            if step.name != "template":
                return None
            pending += reversed(step.inputs)
        elif (text := known_text(part)) is None or _CHECKOUT_NAME in text:
            return None
        else:
            texts.append(text)
        if not pending:
            return known_text("".join(texts))
    return None


def as_value(text: str) -> Value:
    """Undo `spelled`."""
    first, *rest = pieces = text.split(ROOT)
    if any(_CHECKOUT_NAME in piece for piece in pieces):
        return UNKNOWN
    parts = [part for piece in rest for part in (_CHECKOUT, piece)]
    return Unknown(STRING, Derivation("template", (first, *parts)), not_null=True) if rest else text


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def ancestors(path: str) -> list[str]:
    """Give the path itself first, and the repo root last."""
    found = [path]
    while found[-1] != ".":
        found.append(parent(found[-1]))
    return found


def from_root(path: str, directory: str) -> str:
    """Give a path from the repo root. A relative one starts at `directory`."""
    if f"{path}/".startswith(f"{ROOT}/"):
        path, directory = f".{path.removeprefix(ROOT)}", "."
    if _CHECKOUT_NAME in path or path.startswith("/"):
        raise Unresolved
    return posixpath.normpath(f"{directory}/{path}")


def in_repo(path: str, directory: str) -> str:
    found = from_root(path, directory)
    if found.partition("/")[0] == "..":
        raise Unresolved
    return found


def relative(path: str, start: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{start}")


def template_parts(value: Value) -> list[Value]:
    """Take a string apart into its known texts and the values between them."""
    parts: list[Value] = []
    pending = [value]
    for _ in range(_MOST_PARTS * 10):
        part = pending.pop()
        step = part.origin if isinstance(part, Unknown) else None
        if isinstance(step, Derivation) and step.name == "template":
            pending += reversed(step.inputs)
        else:
            parts.append(part)
        if not pending:
            return parts
    return [value]
