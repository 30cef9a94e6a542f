"""Find where to go on reading after a syntax error."""

import functools
import re

from scanner.hcl import grammar as g
from scanner.hcl.problems import BadSyntax

_MAX_ERRORS = 1000
# Going back after a construct that ran to the end of the file reads the rest again.
_MAX_REREADS = 3

_QUOTED = r'"[^"\n]*+"'
# Such as `locals {` or `resource "aws_vpc" "main" {`.
_HEADER = rf"{g.NAME}{g.many(g.SPACE + g.either(_QUOTED, g.NAME))}{g.SPACE}\{{"
# The start of something that may hide a false header: `"a"`, `# a`, `/*` or `<<EOT`.
_COVER = g.either(
    _QUOTED,
    g.LINE_COMMENT,
    r"(?P<comment>/\*)",
    rf"<<-?(?P<marker>{g.NAME})$",
)


class Recovery:
    """Gives up once a file has had so many errors that going on would not be linear."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._errors = 0
        self._rereads = 0
        self._resumed = 0

    def resume(self, error: BadSyntax, after: int) -> int | None:
        """Give the offset of the next top-level block that starts past `after`."""
        self._errors += 1
        at = error.at
        if error.shown_at > after and at == len(self._text) and self._may_reread():
            at = self._text.find("\n", error.shown_at) + 1 or at
        elif error.heredoc is not None and at < len(self._text):
            at = error.heredoc  # The rest of its text may look like blocks.
        # The error may be in the next block's header, if the last one left a bracket open.
        line_start = self._text.rfind("\n", 0, at) + 1
        floor = max(after, self._resumed)
        found = self._next_header(line_start if line_start > floor else max(at, floor + 1))
        if found is None or self._errors >= _MAX_ERRORS:
            return None
        self._resumed = found
        return found

    def is_at_margin(self, at: int) -> bool:
        return self._text.endswith(f"\n{self._margin}", 0, at)

    @functools.cached_property
    def _margin(self) -> str:
        """The indent of top-level blocks: none, unless the whole file is indented."""
        indents = re.finditer(rf"^{g.SPACE}(?=[A-Za-z_}}])", self._text, re.MULTILINE)
        return min((indent[0] for indent in indents), key=len, default="")

    def _may_reread(self) -> bool:
        self._rereads += 1
        return self._rereads <= _MAX_REREADS

    def _next_header(self, at: int) -> int | None:
        landmarks = re.compile(rf"^(?P<indent>{g.SPACE}){_HEADER}|{_COVER}", re.MULTILINE)
        while found := landmarks.search(self._text, at):
            at = found.end()
            if found["indent"] == self._margin:
                return found.end("indent")
            if found["comment"] or found["marker"]:
                end = r"\*/" if found["comment"] else rf"\n[ \t]*+{found['marker']}[ \t]*+\n"
                if closed := re.compile(end).search(self._text, at):
                    at = closed.end()
                elif not self._may_reread():
                    break
        return None
