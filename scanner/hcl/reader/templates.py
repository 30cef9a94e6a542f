"""Check quoted strings and heredocs, and find their ends."""

import re
from collections.abc import Callable

from scanner.hcl import grammar as g
from scanner.hcl.grammar import FREE, Spacing, consumer, many
from scanner.hcl.names import read_name, skip_for_names
from scanner.hcl.problems import MAX_DEPTH, BadSyntax, never_closed, too_deep, unexpected

# Templates and expressions hold each other, so the caller passes its half in.
SkipExpression = Callable[[str, int, Spacing, int], int]

_STRING_TEXT = consumer(g.LITERAL_TEXT)
# White space that may stand around a closing marker, such as spaces and tabs.
_PADDING = r"[^\S\r\n\x1c-\x1f]*+"
# What could be a marker, such as `EOT`. A line such as `},` could not.
_WORD = r'[^\s$%"{}\[\](),]++'
_HEREDOC_RUN = r"[^$%\r\n]*+"
# A line break, unless the next line holds only such a word.
_NEXT_LINE = rf"\n(?!{_PADDING}{_WORD}{_PADDING}\n)"
# It runs up to a sequence such as `${f(x)}` or `%{ if`, or through a line of one `word`.
_HEREDOC_TEXT = consumer(
    _HEREDOC_RUN
    + many(g.either(_NEXT_LINE, g.FLAT_INTERPOLATION, g.TEMPLATE_SIGN) + _HEREDOC_RUN)
    + rf"(?:\n{_PADDING}(?P<word>{_WORD}){_PADDING}|)"
)


def skip_string(text: str, start: int, depth: int, skip: SkipExpression) -> int:
    at = start
    directives: list[str] = []
    while True:
        at = _STRING_TEXT(text, at).end()
        if text.startswith('"', at):
            _check_directives_ended(at, directives)
            return at + 1
        if text.startswith(("${", "%{"), at):
            at = _skip_sequence(text, at + 2, directives, depth, skip)
        elif text.startswith("\\", at):
            cure = r"Write \\ for a backslash. Escapes are \n, \r, \t, \", \uNNNN and \UNNNNNNNN."
            raise BadSyntax(at, "Invalid escape in string", cure)
        else:
            cure = 'Close it with " on the same line, or use a heredoc for several lines.'
            raise BadSyntax(at, "Unclosed string", cure)


def skip_heredoc(text: str, opener: re.Match[str], depth: int, skip: SkipExpression) -> int:
    if depth > MAX_DEPTH:
        raise too_deep(opener.start())
    at, marker = opener.end(), opener["marker"]
    directives: list[str] = []
    while True:
        run = _HEREDOC_TEXT(text, at)
        at = run.end()
        if run["word"] == marker:
            _check_directives_ended(at, directives)
            return at
        if run.lastgroup:
            continue
        if text.startswith(("${", "%{"), at):
            at = _skip_sequence(text, at + 2, directives, depth, skip)
        elif at < len(text):
            raise unexpected(text, at, "Invalid character", "Remove it from the heredoc.")
        else:
            raise never_closed(text, opener.start(), "heredoc", "its marker, alone on a line")


_MAY_END = {"else": ("if",), "endif": ("if", "else"), "endfor": ("for",)}


def _skip_sequence(
    text: str, start: int, directives: list[str], depth: int, skip: SkipExpression
) -> int:
    """Skip a `${...}` or a `%{...}`. `directives` holds the ones that are still open."""
    at = start + text.startswith("~", start)
    if text[start - 2] == "$":
        at = skip(text, at, FREE, depth)
    else:
        at = FREE.gap(text, at).end()
        word = read_name(text, at)
        if word == "if":
            at = skip(text, at + 2, FREE, depth)
        elif word == "for":
            at = skip(text, skip_for_names(text, at + 3), FREE, depth)
        elif word not in _MAY_END:
            cure = "Use if, else, endif, for or endfor. Write %%{ for the plain text."
            raise BadSyntax(at, "Unknown template directive", cure)
        elif not directives or directives.pop() not in _MAY_END[word]:
            raise BadSyntax(at, f"Unexpected {word}", f"It needs an open {_MAY_END[word][0]}.")
        else:
            at = FREE.gap(text, at + len(word)).end()
        if not word.startswith("end"):
            directives.append(word)
    if text.startswith(("}", "~}"), at):
        return text.index("}", at) + 1
    cure = "Close it with }. Write $${ or %%{ for the plain text."
    raise unexpected(text, at, "Unfinished template sequence", cure)


def _check_directives_ended(at: int, directives: list[str]) -> None:
    if directives:
        cure = "Add %{ endfor }." if directives[-1] == "for" else "Add %{ endif }."
        raise BadSyntax(at, "Unclosed template directive", cure)
