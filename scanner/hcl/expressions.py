"""Check an expression's grammar and find its end, without building a tree.

Each function takes the offset just past the construct's opening mark, and returns the offset just
past its closing one. With no tree, precedence doesn't matter: an expression is a row of terms
joined by operators, in which every `?` has its `:`. A level of nesting may take four calls at
most, so that the deepest expression fits Python's stack.
"""

import re

from scanner.hcl import grammar as g
from scanner.hcl.grammar import FREE, INLINE, Spacing, consumer, many, matcher
from scanner.hcl.problems import MAX_DEPTH, BadSyntax, never_closed, too_deep, unexpected

_NAME = matcher(g.ANY_NAME)
_NUMBER = matcher(g.NUMBER)
_VALID_NUMBER = re.compile(r"[0-9]++(?:\.[0-9]*+)?(?:[eE][+-]?[0-9]{1,9})?").fullmatch
_HEREDOC = matcher(rf"<<-?({g.ANY_NAME})(?=\n)")

# A run of flat items, then group 1 for `for`, 2 for the closing mark, 3 for a plain key and `=`.
_FOR = rf"(for{g.NAME_ENDS})"
_FLAT_ITEMS = many(rf"{g.FLAT_ATOM}{g.BLANK}(?:,{g.FREE_GAP}|(?=\]))")
_LIST_RUN = consumer(rf"{g.FREE_GAP}(?:{_FOR}|{_FLAT_ITEMS}(\])?)")
_KEY = rf'(?:{g.NAME}|"{g.STRING_RUN}"){g.SPACE}(?:=(?!=)|:(?!:)){g.SPACE}'
_FLAT_PAIRS = many(rf"{_KEY}{g.FLAT_VALUE}{g.SPACE}(?:[\n,]|(?=[#}}]|//)){g.FREE_GAP}")
_OBJECT_RUN = consumer(rf"{g.FREE_GAP}(?:{_FOR}|{_FLAT_PAIRS}(?:(\}})|{_KEY}()|))")
_FOR_NAMES = matcher(
    rf"{g.FREE_GAP}({g.ANY_NAME}){g.FREE_GAP}(?:,{g.FREE_GAP}({g.ANY_NAME}){g.FREE_GAP})?"
    rf"in{g.NAME_ENDS}"
)
_IF = matcher(f"if{g.NAME_ENDS}")

_STRING_TEXT = consumer(g.LITERAL_TEXT)
# Heredoc text runs up to a template sequence, or to a line that holds one word and may end it.
_PADDING = r"[^\S\r\n\x1c-\x1f]*+"
_WORD = r'[^\s$%"{}\[\](),]++'
_HEREDOC_RUN = r"[^$%\r\n]*+"
_NEXT_LINE = rf"\n(?!{_PADDING}{_WORD}{_PADDING}\n)"
_HEREDOC_TEXT = consumer(
    _HEREDOC_RUN
    + many(g.either(_NEXT_LINE, g.FLAT_INTERPOLATION, g.TEMPLATE_SIGN) + _HEREDOC_RUN)
    + rf"(?:\n{_PADDING}({_WORD}){_PADDING}|)"
)


def skip_expression(text: str, at: int, spacing: Spacing, depth: int) -> int:
    """Return the offset of the first token after the expression."""
    _, term, after_term = spacing
    open_conditionals = 0
    while True:
        found = term(text, at)
        at = found.end()
        if found.lastindex is None:
            at = _skip_rare_term(text, at, spacing, depth + 1)
        elif found.lastindex > 1:
            if depth >= MAX_DEPTH:
                raise too_deep(at - 1)
            skip = _skip_call if found.lastindex == 2 else _SKIP_BY_OPENER[found[3]]
            at = skip(text, at, depth + 1)
        while True:
            found = after_term(text, at)
            at = found.end()
            if found.lastindex:
                break
            mark = text[at : at + 1]
            if mark == "[":
                at = _skip_index(text, at + 1, spacing, depth + 1)
            elif mark == "." and not text.startswith("...", at):
                at = _skip_attribute(text, at + 1, spacing)
            elif mark == "?" or (open_conditionals and mark == ":"):
                open_conditionals += 1 if mark == "?" else -1
                at += 1
                break
            elif open_conditionals:
                cure = "Write `condition ? a : b`, in parentheses if it spans lines."
                raise unexpected(text, at, "Conditional has no false value", cure)
            else:
                return at


def read_name(text: str, at: int) -> str:
    """Give the identifier at `at`, or nothing."""
    found = _NAME(text, at)
    if found is None:
        return ""
    if not g.is_name(found[0]):
        raise unexpected(text, _first_stray(found), "Invalid character", "Remove it from the name.")
    return found[0]


def _first_stray(word: re.Match[str]) -> int:
    strays = (n for n, letter in enumerate(word[0]) if not g.is_name(f"_{letter}"))
    return word.start() + next(strays, 0)


def _skip_rare_term(text: str, at: int, spacing: Spacing, depth: int) -> int:
    if name := read_name(text, at):
        return _skip_named(text, at + len(name), spacing, depth)
    if heredoc := _HEREDOC(text, at):
        if not g.is_name(heredoc[1]):
            raise BadSyntax(at, "Invalid heredoc marker", "Use a plain name, such as EOT.")
        try:
            return _skip_heredoc(text, heredoc, depth)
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
        at = FREE.gap(text, at).end()
        if text.startswith(")", at):
            return at + 1
        at = skip_expression(text, at, FREE, depth)
        if text.startswith("...", at):
            return _close(text, FREE.gap(text, at + 3).end(), ")", "function call", start)
        if not text.startswith(",", at):
            return _close(text, at, ")", "function call", start, "a comma or ")
        at += 1


def _skip_list(text: str, start: int, depth: int) -> int:
    at = start
    while True:
        run = _LIST_RUN(text, at)
        if run.lastindex == 2:
            return run.end()
        if run.lastindex == 1 and at == start:
            return _skip_for(text, run.end(), "]", start, depth)
        at = skip_expression(text, run.start(1) if run.lastindex else run.end(), FREE, depth)
        if not text.startswith(",", at):
            return _close(text, at, "]", "list", start, "a comma or ")
        at += 1


def _skip_object(text: str, start: int, depth: int) -> int:
    at = start
    while True:
        run = _OBJECT_RUN(text, at)
        if run.lastindex == 2:
            return run.end()
        if run.lastindex == 1 and at == start:
            return _skip_for(text, run.end(), "}", start, depth)
        at = run.start(1) if run.lastindex == 1 else run.end()
        if run.lastindex != 3:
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


def _skip_for_names(text: str, at: int) -> int:
    names = _FOR_NAMES(text, at)
    if names is None or not all(map(g.is_name, names.groups(""))):
        cure = "Write `for value in collection` or `for key, value in collection`."
        raise BadSyntax(at, "Invalid for", cure + " Quote a key that is named for.")
    return names.end()


def _skip_for(text: str, at: int, closer: str, start: int, depth: int) -> int:
    at = skip_expression(text, _skip_for_names(text, at), FREE, depth)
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
    at = start
    directives: list[str] = []
    while True:
        at = _STRING_TEXT(text, at).end()
        if text.startswith('"', at):
            _check_directives_ended(at, directives)
            return at + 1
        if text.startswith(("${", "%{"), at):
            at = _skip_sequence(text, at + 2, directives, depth)
        elif text.startswith("\\", at):
            cure = r"Write \\ for a backslash. Escapes are \n, \r, \t, \", \uNNNN and \UNNNNNNNN."
            raise BadSyntax(at, "Invalid escape in string", cure)
        else:
            cure = 'Close it with " on the same line, or use a heredoc for several lines.'
            raise BadSyntax(at, "Unclosed string", cure)


def _skip_heredoc(text: str, opener: re.Match[str], depth: int) -> int:
    if depth > MAX_DEPTH:
        raise too_deep(opener.start())
    at, marker = opener.end(), opener[1]
    directives: list[str] = []
    while True:
        run = _HEREDOC_TEXT(text, at)
        at = run.end()
        if run[1] == marker:
            _check_directives_ended(at, directives)
            return at
        if run.lastindex:
            continue
        if text.startswith(("${", "%{"), at):
            at = _skip_sequence(text, at + 2, directives, depth)
        elif at < len(text):
            raise unexpected(text, at, "Invalid character", "Remove it from the heredoc.")
        else:
            raise never_closed(text, opener.start(), "heredoc", "its marker, alone on a line")


_MAY_END = {"else": ("if",), "endif": ("if", "else"), "endfor": ("for",)}


def _skip_sequence(text: str, start: int, directives: list[str], depth: int) -> int:
    """Skip a `${...}` or a `%{...}`. `directives` holds the ones that are still open."""
    at = start + text.startswith("~", start)
    if text[start - 2] == "$":
        at = skip_expression(text, at, FREE, depth)
    else:
        at = FREE.gap(text, at).end()
        word = read_name(text, at)
        if word == "if":
            at = skip_expression(text, at + 2, FREE, depth)
        elif word == "for":
            at = skip_expression(text, _skip_for_names(text, at + 3), FREE, depth)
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


_SKIP_BY_OPENER = {"(": _skip_parentheses, "[": _skip_list, "{": _skip_object, '"': _skip_string}
