"""HCL's native syntax as regular expressions, built from small named pieces.

The *flat* pieces are shortcuts: they match the commonest ASCII forms in one step, and whatever
they miss is read token by token. So they may be too narrow, but never too wide. Every repeat is
possessive, which keeps matching linear. Line ends are plain `\\n` by the time these run.
"""

import re
from collections.abc import Callable
from typing import NamedTuple, cast

Matcher = Callable[[str, int], re.Match[str] | None]
Consumer = Callable[[str, int], re.Match[str]]

# Before Python 3.11.5, a possessive group keeps the text of its last, failed, attempt.
_GROUP = "(?:" if re.fullmatch("(?:ab?c)*+a", "aca") else "(?>"


def many(pattern: str) -> str:
    return f"{_GROUP}{pattern})*+"


def either(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def matcher(pattern: str) -> Matcher:
    """Compile on first use: most files need few of the patterns, and compiling is slow."""
    compiled: Matcher | None = None

    def match(text: str, at: int) -> re.Match[str] | None:
        nonlocal compiled
        compiled = compiled or re.compile(pattern).match
        return compiled(text, at)

    return match


def consumer(pattern: str) -> Consumer:
    """Compile a pattern that can match nothing, and so never fails."""
    return cast(Consumer, re.compile(pattern).match)


# What may stand between two tokens.
SPACE = r"[ \t]*+"
BLANK = r"[ \t\n]*+"
LINE_COMMENT = r"(?:#|//)[^\n]*+"
# Such as `/* a * b **/`.
BLOCK_COMMENT = r"/\*[^*]*+\*++" + many(r"[^/*][^*]*+\*++") + "/"
# Spaces and `/* */` comments. A free gap may also hold line breaks and `#` or `//` comments.
INLINE_GAP = SPACE + many(BLOCK_COMMENT + SPACE)
FREE_GAP = BLANK + many(either(r"#[^\n]*+", r"//[^\n]*+", BLOCK_COMMENT) + BLANK)
# A line break, a comment such as ` # why`, or the end of the file.
LINE_END = either(r"\n", SPACE + either(r"\n", LINE_COMMENT, r"\Z"))

# Tokens.
NAME = r"[A-Za-z_][A-Za-z0-9_-]*+"
# Such as `my-vpc` or `größe`. It takes all that is not ASCII, and `is_name` then judges it.
ANY_NAME = r"[^\x00-@\[-^`{-\x7f][^\x00-,./:-@\[-^`{-\x7f]*+"
# No character of a name follows: `for` ends in `for x`, but not in `format`.
NAME_ENDS = r"(?![^\x00-,./:-@\[-^`{-\x7f])"
# Such as `8` or `1.5e-3`. Like HCL's own scanner, it also takes `1.2.3`, which is refused later.
NUMBER = "[0-9]" + many(r"\.*+(?:[eE][+-]?)?[0-9]++")
# Any binary operator. The `/` of `//` and `/*` is none.
OPERATOR = r"==|!=|&&|\|\||[<>]=?|[-+*%]|/(?![/*])"

# Template text. `$${` and `%%{` are escapes, and a lone `$` or `%` is itself.
TEMPLATE_SIGN = r"\$\$\{|%%\{|[$%](?!\{)"
SHORT_ESCAPE = r'\\[nrt"\\]'
_BASIC_PLANE = "(?![dD][89a-fA-F])[0-9a-fA-F]{4}"
# Such as `\u00e9` or `\U0001F600`, but not a surrogate such as `\ud800`.
UNICODE_ESCAPE = rf"\\(?:u|U0000){_BASIC_PLANE}|\\U00(?:0[1-9a-fA-F]|10)[0-9a-fA-F]{{4}}"
STRING_RUN = r'[^"\\$%\r\n]*+'
# The inside of a string that needs no evaluating, such as `50% of \"$${a}\"`.
LITERAL_TEXT = STRING_RUN + many(either(SHORT_ESCAPE, TEMPLATE_SIGN, UNICODE_ESCAPE) + STRING_RUN)

# Flat values, each under an example.
# `var.tags.team`
DOTTED_NAME = NAME + many(rf"\.{NAME}")
# `${var.name}`
FLAT_INTERPOLATION = rf"\$\{{{DOTTED_NAME}\}}"
# `"${var.name}-db\n"`
FLAT_STRING = (
    f'"{STRING_RUN}' + many(either(FLAT_INTERPOLATION, SHORT_ESCAPE, r"[$%](?![{$%])") + STRING_RUN)
) + '"'
# `[0]`, `[*]`, `["eu"]` or `[each.key]`
FLAT_INDEX = rf'\[(?:[0-9]++|\*|"{STRING_RUN}"|{DOTTED_NAME})\]'
# `aws_subnet.main[0].id`
FLAT_REFERENCE = NAME + many(rf"\.{NAME}|{FLAT_INDEX}")
# The printable ASCII of `STRING_RUN`. A set that is not negated is matched faster.
PLAIN_RUN = r"[ !#&-\[\]-~]*+"
# `"a"`, `"${var.a}"`, `local.a[0]` or `8`
FLAT_ATOM = either(f'"{PLAIN_RUN}"', FLAT_STRING, FLAT_REFERENCE, "[0-9]++")
_SHORT_ATOM = either(FLAT_STRING, DOTTED_NAME, "[0-9]++")
# `["a", var.b, 3]`, on one line or several
FLAT_LIST = rf"\[{BLANK}(?!for\b)" + many(rf"{_SHORT_ATOM}{BLANK}(?:,{BLANK}|(?=\]))") + r"\]"
_FLAT_OPERAND = either(rf"{NAME}\({DOTTED_NAME}\)", FLAT_ATOM, r"\[\]", r"\{\}")
# `optional(list(string), [])` or `try(a[0].b, "")`
FLAT_CALL = rf"{NAME}\(" + many(rf"{_FLAT_OPERAND}(?:, ?|(?=\)))") + r"\)"
_FLAT_PAIR = rf"{NAME} *+= *+{_SHORT_ATOM} *+(?:[\n,]{BLANK}|(?=\}}))"
# `{ source = "hashicorp/aws", version = "~> 5.0" }`, on one line or several
FLAT_OBJECT = rf"\{{{BLANK}(?!for\b)" + many(_FLAT_PAIR) + r"\}"
FLAT_VALUE = either(FLAT_ATOM, FLAT_LIST, FLAT_CALL, r"\{\}")


def is_name(word: str) -> bool:
    return word.isascii() or word.replace("-", "_").isidentifier()


class Spacing(NamedTuple):
    """The patterns that depend on whether a newline ends the expression."""

    gap: Consumer
    term: Consumer
    """A flat term and what `after_term` takes, or the `call` or `opener` that starts another."""
    after_term: Consumer
    """Flat traversal steps, then an `operator`, or up to the `end` or to some other `mark`."""


def _spacing(gap: str, is_no_call: str) -> Spacing:
    # What shows that a name is whole and is not a function's: `a.`, `a)`, `a == `, `a if `.
    is_no_call = rf"(?=[.,)\]}}\[]| [-+*=!<>&|?}}\]]| :[ \n]| if |{is_no_call})"
    # Such as `var`, `"a"`, `8`, `[]` or `{}`.
    flat_term = either(NAME + is_no_call, FLAT_STRING, "[0-9]++(?![.eE])", r"\[\]", r"\{\}")
    # Such as `.subnets[0].id ==`.
    after_term = (
        many(rf"\.{NAME}{NAME_ENDS}|{FLAT_INDEX}")
        + gap
        + either(r"(?=[,)\]}\n])(?P<end>)", f"(?P<operator>{OPERATOR})", "(?P<mark>)")
    )
    # Such as `var.a &&`, `merge(` or `[`. Signs such as `!` and `-` may come before it.
    term = either(flat_term + after_term, rf"{NAME}(?P<call>\()", r'(?P<opener>[(\[{"])', "")
    return Spacing(consumer(gap), consumer(gap + many(f"[-!]{gap}") + term), consumer(after_term))


INLINE = _spacing(INLINE_GAP, is_no_call=r"\n")
FREE = _spacing(FREE_GAP, is_no_call=r"\n *+(?:[)\]}?]|: )")
