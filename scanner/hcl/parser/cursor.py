"""A cursor over the tokens of native syntax. It holds one token, and reads the next on request."""

import re

from scanner.hcl import grammar as g
from scanner.hcl.problems import MAX_DEPTH, BadSyntax, too_deep, unexpected

# Such as `var`, `# a comment`, `<<-EOT`, `=>` or `1.5`.
_TOKEN = g.either(
    rf"(?P<name>{g.ANY_NAME})",
    rf"(?P<newline>\r?\n|{g.LINE_COMMENT})",
    rf"(?P<heredoc><<-?{g.ANY_NAME}(?=\r?\n))",
    rf'(?P<mark>=>|\.\.\.|::|~\}}|{g.OPERATOR}|[()\[\]{{}}",.?:=!])',
    rf"(?P<number>{g.NUMBER})",
    r"(?P<end>\Z)",
    "(?P<stray>)",
)
_NEXT_ON_LINE = g.consumer(g.INLINE_GAP + _TOKEN)
_NEXT = g.consumer(g.FREE_GAP + g.many(rf"\r\n{g.FREE_GAP}") + _TOKEN)
# Such as `1`, `1.5` or `2e-3`, but not `1.2.3`.
_VALID_NUMBER = re.compile(r"[0-9]++(?:\.[0-9]*+)?(?:[eE][+-]?[0-9]{1,9})?").fullmatch


class Cursor:
    """A mark's `kind` is the mark itself. Any other is its group's name in `_TOKEN`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.kind = self.token = ""
        self.start = self.end = 0
        self.previous_end = 0
        self.sees_newlines = False
        """True in an object, where a newline ends an item."""
        self._depth = 0

    def advance(self) -> None:
        self.previous_end = self.end
        found = (_NEXT_ON_LINE if self.sees_newlines else _NEXT)(self.text, self.end)
        kind = found.lastgroup or ""
        self.token = token = found[kind]
        self.kind = token if kind == "mark" else kind
        self.start, self.end = found.span(kind)

    def resume_at(self, offset: int) -> None:
        self.end = offset
        self.advance()

    def accept(self, kind: str) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise self.wanted(kind)

    def is_word(self, word: str) -> bool:
        return self.kind == "name" and self.token == word

    def name(self) -> str:
        name = self.token
        if self.kind != "name" or not g.is_name(name):
            raise self.wanted("a name")
        self.advance()
        return name

    def number(self) -> str:
        number = self.token
        if not _VALID_NUMBER(number):
            cure = "Put a version or an IP address in quotes."
            raise BadSyntax(self.start, "Invalid number", cure)
        self.advance()
        return number

    def descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep(self.start)

    def ascend(self) -> None:
        self._depth -= 1

    def open(self) -> bool:
        """Step into a bracket, where newlines mean nothing. Give what `close` must restore."""
        self.descend()
        outside, self.sees_newlines = self.sees_newlines, False
        self.advance()
        return outside

    def close(self, mark: str, outside: bool) -> None:
        self.ascend()
        self.sees_newlines = outside
        self.expect(mark)

    def wanted(self, what: str) -> BadSyntax:
        return unexpected(self.text, self.start, "Invalid expression", f"Expected {what} here.")
