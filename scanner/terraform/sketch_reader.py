"""Read an expression into sketches. It takes any text, and what it can't follow is unknown."""

import re

from scanner.terraform.sketches import ANYTHING, Sketcher, Term, TooComplex, literal

_MAX_DEPTH = 50
_NAME = r"[^\W\d][\w-]*+"
_TOKEN = re.compile(
    r"(?P<gap>[^\S\n]++|~|(?:#|//)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))"
    rf"|(?P<call>{_NAME}(?:::{_NAME})*+)[ \t]*+\(|(?P<name>{_NAME}(?:::{_NAME})*+)"
    rf"|<<-?(?P<heredoc>{_NAME})\n|(?P<number>[0-9]++)|(?P<step>\.(?:[\w-]++|\*))"
    r"|\.\.\.|[=!<>]=|=>|(?s:.)"
)
_SEQUENCE = r"\$\$\{|%%\{|(?P<sign>[$%])\{"
_IN_BARE_TEMPLATE = re.compile(rf"{_SEQUENCE}|(?P<end>\Z)")
_IN_STRING = re.compile(rf'{_SEQUENCE}|\\.|(?P<end>")')
_IN_HEREDOC = re.compile(rf"{_SEQUENCE}|(?m:^)[^\S\n]*+(?P<end>{_NAME})[^\S\n]*+(?=\n|\Z)")


class SketchReader(Sketcher):
    """`literals` are the numbers and runs of text that were read, other than indexes."""

    def __init__(self, text: str, *, is_template: bool) -> None:
        super().__init__(text)
        self.literals: list[range] = []
        self._at = self._depth = 0
        if is_template:
            self._template(_IN_BARE_TEMPLATE, "")
        while self._at < len(text):
            self._items()

    def _items(self, *, in_object: bool = False) -> list[Term]:
        """Read up to a closing bracket, and step over it."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise TooComplex
        items: list[Term] = []
        mark = ","
        while mark in (",", "\n", "..."):
            item, mark = self._item(in_object)
            if item:
                items += item.items if item.items and mark == "..." else [item]
        self._depth -= 1
        return items

    def _item(self, in_object: bool) -> tuple[Term | None, str]:
        """Give the value of one expression, without any key, and the mark that ends it."""
        branches: list[Term] = []
        choices: list[tuple[str, bool]] = []
        while True:
            start = self._at
            term, mark = self._operand(in_object)
            if mark == "?":
                choices.append((self.text[start : self._at].strip(), True))
                if len(choices) > _MAX_DEPTH:
                    raise TooComplex
                continue
            is_else = mark == ":" and any(holds for _, holds in choices)
            if mark in (":", "=", "=>") and not is_else:
                choices.clear()
                continue
            if term:
                branches.append(self.given(term, choices))
            if not is_else:
                return self.either(branches) if branches[1:] else next(iter(branches), None), mark
            while not choices[-1][1]:
                choices.pop()
            choices[-1] = choices[-1][0], False

    def _operand(self, in_object: bool) -> tuple[Term | None, str]:
        """Read up to punctuation. What an operator gives is unknown."""
        terms: list[Term] = []
        mark = ""
        while token := _TOKEN.match(self.text, self._at):
            self._at = token.end()
            if token[0] in (*"?:=,)]}", "=>", "...") or (in_object and token[0] == "\n"):
                mark = token[0]
                break
            if terms and (token["step"] or token[0] == "["):
                terms[-1] = self._indexed(terms[-1], token)
            elif not token["gap"] and token[0] != "\n":
                terms.append(self._term(token))
        return ANYTHING if terms[1:] else next(iter(terms), None), mark

    def _indexed(self, collection: Term, token: re.Match[str]) -> Term:
        """Any item may be the one."""
        if not token["step"]:
            count = len(self.literals)
            self._items()
            del self.literals[count:]
        return Term(collection.sketches)

    def _term(self, token: re.Match[str]) -> Term:
        if token["call"]:
            return self.call(token["call"], self._items())
        if token["number"]:
            return self._literal(*token.span())
        if token["heredoc"]:
            return self._template(_IN_HEREDOC, token["heredoc"])
        if token[0] == '"':
            return self._template(_IN_STRING, '"')
        if token[0] not in ("(", "[", "{"):
            return ANYTHING
        items = self._items(in_object=token[0] == "{")
        return items[0] if items and token[0] == "(" else self.either(items)._replace(items=items)

    def _template(self, marks: re.Pattern[str], end: str) -> Term:
        """A directive adds nothing, so the text of both its branches is there."""
        parts, start = [], self._at
        while (mark := marks.search(self.text, self._at)) and mark["end"] != end:
            self._at = mark.end()
            if mark["sign"]:
                parts.append(self._literal(start, mark.start()))
                inside = self.either(self._items())
                parts += [inside] if mark["sign"] == "$" else []
                start = self._at
        stop, self._at = mark.span() if mark else (len(self.text), len(self.text))
        return self.joined([*parts, self._literal(start, stop)])

    def _literal(self, start: int, end: int) -> Term:
        self.literals.append(range(start, end))
        return literal(range(start, end))
