"""Syntax errors, worded for the person who must fix them. They never quote the file."""

from typing import NamedTuple

MAX_DEPTH = 200


class SyntaxProblem(NamedTuple):
    summary: str
    detail: str
    line: int


class BadSyntax(Exception):
    """Reading stopped at `at`. `opened` is where a construct began, if that is the better hint."""

    def __init__(self, at: int, summary: str, detail: str, opened: int | None = None) -> None:
        self.at, self.summary, self.detail = at, summary, detail
        self.shown_at = at if opened is None else opened
        self.heredoc: int | None = None
        """Where the outermost heredoc around the error opens."""


_USE_STRAIGHT_QUOTES = 'Write strings between straight double quotes (").'
_STRAY_CHARACTERS = {
    **dict.fromkeys("'`\u2018\u2019\u201c\u201d", _USE_STRAIGHT_QUOTES),
    ";": "End an argument with a newline, not a semicolon.",
    "\\": "A backslash belongs inside a string. Quotes inside ${...} need none.",
    "\r": "End lines with LF or CRLF, not CR alone.",
    "\u00a0": "This is a no-break space. Replace it with a plain one.",
    "&": "Write && for a logical and.",
    "|": "Write || for a logical or.",
}


def unexpected(text: str, at: int, summary: str, detail: str) -> BadSyntax:
    """Describe what stands at `at`, unless it is wrong wherever it stands."""
    found = text[at : at + 1]
    if text.startswith("/*", at):
        return never_closed(text, at, "comment", "*/")
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>"), at):
        return BadSyntax(at, "Merge conflict marker", "Finish resolving the conflict.")
    if found in _STRAY_CHARACTERS:
        return BadSyntax(at, "Invalid character", _STRAY_CHARACTERS[found])
    if not found.isprintable() and found not in "\t\n":
        return BadSyntax(at, "Invalid character", f"Remove the invisible U+{ord(found):04X}.")
    return BadSyntax(at, summary, detail)


def never_closed(text: str, opened: int, what: str, closer: str) -> BadSyntax:
    detail = f"The file ends inside this {what}. Close it with {closer}."
    return BadSyntax(len(text), f"Unclosed {what}", detail, opened)


def too_deep(at: int) -> BadSyntax:
    detail = f"tffacts reads up to {MAX_DEPTH} levels. Flatten this value or block."
    return BadSyntax(at, "Nested too deeply", detail)
