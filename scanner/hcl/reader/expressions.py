"""Check an expression's grammar and find its end, without building a tree.

Each function takes the offset just past the construct's opening mark, and returns the offset just
past its closing one. With no tree, precedence doesn't matter: an expression is a row of terms
joined by operators, in which every `?` has its `:`. A level of nesting may take four calls at
most, so that the deepest expression fits Python's stack.
"""

import re

from scanner.hcl import grammar as g
from scanner.hcl.grammar import FREE, INLINE, Spacing, consumer, many, matcher
from scanner.hcl.names import read_name, skip_for_names
from scanner.hcl.problems import MAX_DEPTH, BadSyntax, never_closed, too_deep, unexpected
from scanner.hcl.reader.templates import skip_heredoc, skip_string

_NUMBER = matcher(g.NUMBER)
# Such as `1`, `1.5` or `2e-3`, but not `1.2.3`.
_VALID_NUMBER = re.compile(r"[0-9]++(?:\.[0-9]*+)?(?:[eE][+-]?[0-9]{1,9})?").fullmatch
# Such as `<<EOT` or `<<-EOT`, at the end of a line.
_HEREDOC = matcher(rf"<<-?(?P<marker>{g.ANY_NAME})(?=\n)")

# Each run takes as many flat items as it can. Its last group tells what stopped it: the word
# `for`, the closing mark, or a plain key whose value is not flat.
_FOR = rf"(?P<for>for{g.NAME_ENDS})"
# Such as `"a", var.b, 3]`.
_FLAT_ITEMS = many(rf"{g.FLAT_ATOM}{g.BLANK}(?:,{g.FREE_GAP}|(?=\]))")
_LIST_RUN = consumer(rf"{g.FREE_GAP}(?:{_FOR}|{_FLAT_ITEMS}(?P<closer>\])?)")
# Such as `var.tags, "team")`.
_FLAT_ARGUMENTS = many(rf"{g.FLAT_ATOM}{g.BLANK}(?:,{g.FREE_GAP}|(?=\)))")
_CALL_RUN = consumer(rf"{g.FREE_GAP}{_FLAT_ARGUMENTS}(?P<closer>\))?")
# Such as `name = ` or `"a/b": `, but not `a == ` or `provider::`.
_KEY = rf'(?:{g.NAME}|"{g.STRING_RUN}") *+(?:=(?!=)|:(?!:)) *+'
# Such as `a = 1, b = ["x"] }`, on one line or several.
_FLAT_PAIRS = many(rf"{_KEY}{g.FLAT_VALUE}{g.SPACE}(?:[\n,]|(?=[#}}]|//)){g.FREE_GAP}")
_OBJECT_RUN = consumer(rf"{g.FREE_GAP}(?:{_FOR}|{_FLAT_PAIRS}(?:(?P<closer>\}})|{_KEY}(?P<key>)|))")
_IF = matcher(f"if{g.NAME_ENDS}")


def skip_expression(text: str, at: int, spacing: Spacing, depth: int) -> int:
    """Return the offset of the first token after the expression."""
    _, term, after_term = spacing
    open_conditionals = 0
    read = term
    while True:
        found = read(text, at)
        kind, at = found.lastgroup, found.end()
        read = after_term
        if kind == "end" and not open_conditionals:
            return at
        if kind == "call" or kind == "opener":
            if depth >= MAX_DEPTH:
                raise too_deep(at - 1)
            skip = _skip_call if kind == "call" else _SKIP_BY_OPENER[text[at - 1]]
            at = skip(text, at, depth + 1)
        elif kind == "operator":
            read = term
        elif kind is None:
            at = _skip_rare_term(text, at, spacing, depth + 1)
        elif (mark := text[at : at + 1]) == "?" or (open_conditionals and mark == ":"):
            open_conditionals += 1 if mark == "?" else -1
            at, read = at + 1, term
        elif mark == "[":
            at = _skip_index(text, at + 1, spacing, depth + 1)
        elif mark == "." and not text.startswith("...", at):
            at = _skip_attribute(text, at + 1, spacing)
        elif open_conditionals:
            cure = "Write `condition ? a : b`, in parentheses if it spans lines."
            raise unexpected(text, at, "Conditional has no false value", cure)
        else:
            return at


def _skip_rare_term(text: str, at: int, spacing: Spacing, depth: int) -> int:
    if name := read_name(text, at):
        return _skip_named(text, at + len(name), spacing, depth)
    if heredoc := _HEREDOC(text, at):
        if not g.is_name(heredoc["marker"]):
            raise BadSyntax(at, "Invalid heredoc marker", "Use a plain name, such as EOT.")
        try:
            return skip_heredoc(text, heredoc, depth, skip_expression)
        except BadSyntax as error:
            error.heredoc = at
            raise
    if number := _NUMBER(text, at):
        if not _VALID_NUMBER(number[0]):
            raise BadSyntax(at, "Invalid number", "Put a version or an IP address in quotes.")
        return number.end()
    cure = "A value must follow here. To break an expression over lines, put it in parentheses."
    if text.startswith("<<", at):
        cure = "Start a heredoc with <<NAME, unquoted and with nothing after it on the line."
    raise unexpected(text, at, "Missing expression", cure)


def _skip_named(text: str, at: int, spacing: Spacing, depth: int) -> int:
    """Skip what follows a name: nothing for a variable, else the rest of a call."""
    ahead = spacing.gap(text, at).end()
    if not text.startswith(("(", "::"), ahead):
        return at
    cure = "Write a provider function as provider::name::function(...)."
    while text.startswith("::", ahead):
        at = spacing.gap(text, ahead + 2).end()
        if not (name := read_name(text, at)):
            raise unexpected(text, at, "Missing function name", cure)
        ahead = spacing.gap(text, at + len(name)).end()
    if not text.startswith("(", ahead):
        raise unexpected(text, ahead, "Missing function arguments", cure)
    if depth > MAX_DEPTH:
        raise too_deep(ahead)
    return _skip_call(text, ahead + 1, depth)


def _skip_attribute(text: str, at: int, spacing: Spacing) -> int:
    at = spacing.gap(text, at).end()
    if not text.startswith("*", at):
        return _skip_step(text, at)
    at += 1
    while True:  # The steps after `.*` belong to the splat, and can't hold another.
        dot = spacing.gap(text, at).end()
        if not text.startswith(".", dot) or text.startswith("...", dot):
            return at
        at = spacing.gap(text, dot + 1).end()
        if text.startswith("*", at):
            raise BadSyntax(at, "Nested splat", "Write [*] in place of .* here.")
        at = _skip_step(text, at)


def _skip_step(text: str, at: int) -> int:
    if name := read_name(text, at):
        return at + len(name)
    number = _NUMBER(text, at)
    if number is None:
        raise unexpected(text, at, "Missing attribute name", "A name must follow the dot.")
    if "." in number[0] or not _VALID_NUMBER(number[0]):
        raise BadSyntax(at, "Invalid index", "Write [0][1] in place of .0.1 here.")
    return number.end()


def _skip_index(text: str, at: int, spacing: Spacing, depth: int) -> int:
    star = spacing.gap(text, at).end()
    if text.startswith("*", star):
        end = spacing.gap(text, star + 1).end()
    elif depth > MAX_DEPTH:
        raise too_deep(at - 1)
    else:
        end = skip_expression(text, at, FREE, depth)
    return _close(text, end, "]", "index", at)


def _close(text: str, at: int, closer: str, what: str, start: int, other: str = "") -> int:
    if text.startswith(closer, at):
        return at + 1
    if at >= len(text):
        raise never_closed(text, start - 1, what, closer)
    raise unexpected(text, at, f"Unfinished {what}", f"Expected {other}{closer} here.")


def _skip_parentheses(text: str, at: int, depth: int) -> int:
    return _close(text, skip_expression(text, at, FREE, depth), ")", "parenthesis", at)


def _skip_call(text: str, start: int, depth: int) -> int:
    at = start
    while True:
        run = _CALL_RUN(text, at)
        if run.lastgroup == "closer":
            return run.end()
        at = skip_expression(text, run.end(), FREE, depth)
        mark = text[at : at + 1]
        if mark == ")":
            return at + 1
        if text.startswith("...", at):
            return _close(text, FREE.gap(text, at + 3).end(), ")", "function call", start)
        if mark != ",":
            return _close(text, at, ")", "function call", start, "a comma or ")
        at += 1


def _skip_list(text: str, start: int, depth: int) -> int:
    at = start
    while True:
        run = _LIST_RUN(text, at)
        if (stop := run.lastgroup) == "closer":
            return run.end()
        if stop == "for" and at == start:
            return _skip_for(text, run.end(), "]", start, depth)
        at = skip_expression(text, run.start("for") if stop == "for" else run.end(), FREE, depth)
        if not text.startswith(",", at):
            return _close(text, at, "]", "list", start, "a comma or ")
        at += 1


def _skip_object(text: str, start: int, depth: int) -> int:
    at = start
    while True:
        run = _OBJECT_RUN(text, at)
        if (stop := run.lastgroup) == "closer":
            return run.end()
        if stop == "for" and at == start:
            return _skip_for(text, run.end(), "}", start, depth)
        at = run.start("for") if stop == "for" else run.end()
        if stop != "key":
            if at >= len(text):
                raise never_closed(text, start - 1, "object", "}")
            at = skip_expression(text, at, INLINE, depth)
            if not text.startswith(("=", ":"), at):
                cure = "Write `key = value`, or close the object above with }."
                raise unexpected(text, at, "Object key has no value", cure)
            at += 1
        at = skip_expression(text, at, INLINE, depth)
        if text.startswith(",", at):
            at += 1
        elif not text.startswith(("\n", "#", "//"), at):
            return _close(text, at, "}", "object", start, "a newline, a comma or ")


def _skip_for(text: str, at: int, closer: str, start: int, depth: int) -> int:
    at = skip_expression(text, skip_for_names(text, at), FREE, depth)
    at = skip_expression(text, _close(text, at, ":", "for expression", start), FREE, depth)
    if closer == "}":
        if not text.startswith("=>", at):
            raise unexpected(text, at, "Invalid for", "In braces, write `key => value`.")
        at = skip_expression(text, at + 2, FREE, depth)
        if text.startswith("...", at):
            at = FREE.gap(text, at + 3).end()
    if _IF(text, at):
        at = skip_expression(text, at + 2, FREE, depth)
    return _close(text, at, closer, "for expression", start)


def _skip_string(text: str, start: int, depth: int) -> int:
    return skip_string(text, start, depth, skip_expression)


_SKIP_BY_OPENER = {"(": _skip_parentheses, "[": _skip_list, "{": _skip_object, '"': _skip_string}
