"""Find the names that an expression reads, in one pass over its tokens.

Finding them takes brackets and scopes but no precedence, so no tree is built. That also covers what
`trees` leaves out: heredocs, template directives and expressions of any length.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator

from scanner.hcl import grammar as g
from scanner.hcl.blocks import Value
from scanner.hcl.grammar import consumer, matcher
from scanner.hcl.names import skip_for_names
from scanner.hcl.problems import MAX_DEPTH, never_closed, too_deep
from scanner.hcl.reader import literals

Traversal = tuple[str, ...]
"""A name and its steps: `a.b[0].c` is `("a", "b", "[0]", "c")`."""

ANY_INDEX = "[*]"
"""A splat, or an index that is computed."""

_GAP = g.FREE_GAP
_TOKEN = consumer(
    _GAP
    + g.either(
        rf"(?P<name>{g.ANY_NAME})",
        rf"<<-?(?P<heredoc>{g.ANY_NAME})(?=\n)",
        r'(?P<quote>")|(?P<open>[(\[{])|(?P<end>[)\]}]|\Z)|(?P<unclosed>/\*)',
        rf"\.\.\.|::|\.{_GAP}{g.ANY_NAME}|{g.NUMBER}",
        r"(?P<then>\?)|(?P<colon>:)|[\s\S]",
    )
)
_STEP = matcher(
    _GAP
    + g.either(
        rf"\.{_GAP}(?:(?P<name>{g.ANY_NAME})|(?P<legacy>[0-9]++)|\*)",
        rf'\[{_GAP}(?:(?P<number>[0-9]++)|"(?P<string>{g.LITERAL_TEXT})"){_GAP}\]',
        r"(?P<computed>\[)",
    )
)
_FOR = matcher(rf"{_GAP}for{g.NAME_ENDS}")
_WORDS = re.compile(rf"{g.LINE_COMMENT}|{g.BLOCK_COMMENT}|({g.ANY_NAME})").findall
_DIRECTIVE = consumer(rf"~?{_GAP}(if|for|endfor|)")

_SEQUENCE = r"\$\$\{|%%\{|(?P<sign>[$%])\{"
_IN_BARE_TEMPLATE = re.compile(_SEQUENCE)
_IN_STRING = re.compile(rf'{_SEQUENCE}|\\.|(?P<end>")')
_IN_HEREDOC = re.compile(rf"{_SEQUENCE}|\n[^\S\n]*+(?P<end>{g.ANY_NAME})[^\S\n]*+(?=\n|\Z)")


def in_expression(text: str) -> list[Traversal]:
    """Give each name that has steps and that no `for` binds. Raises `BadSyntax`."""
    finder = _Finder(text)
    finder.expression(0, 0)
    return finder.found


def in_json(value: Value) -> list[Traversal]:
    """The same for a value in JSON syntax, where every string and key is a template."""
    found = []
    for text in _strings(value):
        finder = _Finder(text)
        finder.template(0, _IN_BARE_TEMPLATE, "", 0)
        found += finder.found
    return found


def _strings(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        yield from value
        yield from _strings(list(value.values()))


class _Finder:
    """Each method starts just past a construct's opening mark, and gives the offset of its end."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: list[Traversal] = []
        self.bound: Counter[str] = Counter()

    def expression(self, at: int, depth: int) -> int:
        """Read up to a closing bracket, or a `:` that no `?` waits for, and step over it."""
        if depth > MAX_DEPTH:
            raise too_deep(at)
        conditionals = 0
        while True:
            token = _TOKEN(self.text, at)
            kind, at = token.lastgroup, token.end()
            if kind == "name":
                at = self._traversal(token[kind], at, depth + 1)
            elif kind == "quote":
                at = self.template(at, _IN_STRING, '"', depth + 1)
            elif kind == "heredoc":
                at = self.template(at, _IN_HEREDOC, token[kind], depth + 1)
            elif kind == "open":
                at = self._brackets(at, depth + 1)
            elif kind == "end" or (kind == "colon" and not conditionals):
                return at
            elif kind == "unclosed":
                raise never_closed(self.text, at, "comment", "*/")
            else:
                conditionals += (kind == "then") - (kind == "colon")

    def template(self, at: int, marks: re.Pattern[str], end: str, depth: int) -> int:
        loops: list[tuple[str, ...]] = []
        while mark := marks.search(self.text, at):
            at = mark.end()
            if mark.lastgroup == "end" and mark["end"] == end:
                return at
            if mark["sign"] == "$":
                at = self.expression(at, depth)
            elif mark["sign"]:
                at = self._directive(at, loops, depth)
        return len(self.text)

    def _directive(self, at: int, loops: list[tuple[str, ...]], depth: int) -> int:
        word = _DIRECTIVE(self.text, at)
        if word[1] == "for":
            names, at = self._bind(word.end(), depth)
            loops.append(names)
            return at
        if word[1] == "endfor" and loops:
            self.bound.subtract(loops.pop())
        return self.expression(word.end(), depth)

    def _brackets(self, at: int, depth: int) -> int:
        names: tuple[str, ...] = ()
        if keyword := _FOR(self.text, at):
            names, at = self._bind(keyword.end(), depth)
        at = self.expression(at, depth)
        while at < len(self.text) and self.text[at - 1] == ":":  # It followed an object's key.
            at = self.expression(at, depth)
        if names:
            self.bound.subtract(names)
        return at

    def _bind(self, at: int, depth: int) -> tuple[tuple[str, ...], int]:
        """Read `key, value in collection`. The names don't yet hold in the collection."""
        collection = skip_for_names(self.text, at)
        names = tuple(_WORDS(self.text, at, collection - len("in")))
        at = self.expression(collection, depth)
        self.bound.update(names)
        return names, at

    def _traversal(self, name: str, at: int, depth: int) -> int:
        steps = [name]
        place = len(self.found)
        while name != "if" and (step := _STEP(self.text, at)):
            steps.append(_spell(step))
            at = self._brackets(step.end(), depth) if step["computed"] else step.end()
        if len(steps) > 1 and not self.bound[name]:
            self.found.insert(place, tuple(steps))
        return at


def _spell(step: re.Match[str]) -> str:
    if number := step["number"] or step["legacy"]:
        return f"[{number.lstrip('0') or 0}]"
    if step["string"] is not None:
        quoted = json.dumps(literals.unescape(step["string"]), ensure_ascii=False)
        return f"[{quoted.replace('${', '$${').replace('%{', '%%{')}]"
    return step["name"] or ANY_INDEX
