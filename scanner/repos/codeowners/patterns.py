"""Turn GitHub's and GitLab's CODEOWNERS patterns into regular expressions."""

import re
from typing import NamedTuple

_ANY_DEPTH = "**"
_ESCAPE = re.compile(r"\\(.)")
# Such as `[0-9]` or `[!a]`.
_CLASS = re.compile(r"\[.[^\]]{0,99}+\]")
# One part of a name: a class, a run of stars, or any other character.
_PART = re.compile(rf"{_CLASS.pattern}|\*++|.")

# What may follow the names that a pattern matched. In a `subject`, each name ends with a slash.
_NOTHING, _SOMETHING, _ANYTHING = "$", "[^/]", ""


class Pattern(NamedTuple):
    expression: str
    """It is matched against a file's `subject`."""
    matches_everything: bool


def subject(file_path: str) -> str:
    """End each name with a slash, so that `./live/main.tf` becomes `live/main.tf/`."""
    return file_path.removeprefix("./") + "/"


def parse_github_pattern(text: str) -> Pattern | None:
    """Give None for gitignore syntax that GitHub lacks: negation, ranges and a leading `\\#`."""
    unescaped = _ESCAPE.sub("", text)
    if text.startswith(("!", "\\#")) or any(char in unescaped for char in "[]\\"):
        return None
    names = _names(text)
    if not names:
        return None
    if "/" not in text.rstrip("/"):
        names.insert(0, _ANY_DEPTH)
    if names[-1] == _ANY_DEPTH:
        names.append("*")
    if text.endswith("/"):
        return _pattern(names, _SOMETHING)
    # Unlike in gitignore, `docs/*` stops at the files directly in `docs`.
    return _pattern(names, _NOTHING if names[-1] == "*" else _ANYTHING)


def parse_gitlab_pattern(text: str) -> Pattern | None:
    """Only a leading `/` anchors it, and only a trailing one makes it a directory's."""
    if any(char in _CLASS.sub("", _ESCAPE.sub("", text)) for char in "[\\"):
        return None
    names = _names(re.sub(r"(?<!\\)\[\^", "[!", text))
    if not text.startswith("/"):
        names.insert(0, _ANY_DEPTH)
    if text.endswith("/"):
        names += [_ANY_DEPTH, "*"]
    elif names[-1] == _ANY_DEPTH:  # It crosses directories only before a `/`.
        names[-1] = "*"
    return _pattern(names, _NOTHING)


def _names(text: str) -> list[str]:
    """Split a pattern at its slashes. An escaped wildcard becomes a class: `\\*` is `[*]`."""
    plain = _ESCAPE.sub(lambda found: f"[{found[1]}]" if found[1] in "*?[" else found[1], text)
    return [name for name in plain.split("/") if name]


def _pattern(names: list[str], followed_by: str) -> Pattern:
    expression = f"^{''.join(map(_name_expression, names))}{followed_by}"
    *directories, last = names
    is_catch_all = set(directories) == {_ANY_DEPTH} and last == "*" and followed_by == _NOTHING
    return Pattern(expression, is_catch_all)


def _name_expression(name: str) -> str:
    if name == _ANY_DEPTH:
        return "(?:[^/]*/)*"
    return "".join(map(_part_expression, _PART.findall(name))) + "/"


def _part_expression(part: str) -> str:
    if part.startswith("*"):
        return "[^/]*"
    if part == "?":
        return "[^/]"
    if len(part) == 1:
        return re.escape(part)
    # Only a dash between two members makes a range.
    members = re.sub(r"(?<=.)\\-(?=.)", "-", re.escape(part[1:-1].removeprefix("!")))
    return f"[^{members}/]" if part.startswith("[!") else f"[{members}]"
