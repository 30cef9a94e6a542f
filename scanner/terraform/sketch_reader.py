"""Read an expression into sketches. It takes any text, and what it can't follow is unknown."""

import re

from scanner.secrets.urls import HOLE
from scanner.terraform.sketches import ANYTHING, Sketcher, Term, TooComplex, literal

_MAX_DEPTH = 50
_NAME = r"[^\W\d][\w-]*+"
_TOKEN = re.compile(
    r"(?P<gap>[^\S\n]++|~|(?:#|//)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))"
    rf"|(?P<call>{_NAME}(?:::{_NAME})*+)[ \t]*+\(|(?P<name>{_NAME}(?:::{_NAME})*+)"
    rf"|<<-?(?P<heredoc>{_NAME})\n|(?P<number>[0-9]++)|(?P<step>\.(?:[\w-]++|\*))"
    r"|\.\.\.|[=!<>]=|=>|(?s:.)"
)
_SEQUENCE = r"(?P<escaped>\$\$\{[\w.]++\})|\$\$\{|%%\{|(?P<sign>[$%])\{"
_IN_BARE_TEMPLATE = re.compile(rf"{_SEQUENCE}|(?P<end>\Z)")
_IN_STRING = re.compile(rf'{_SEQUENCE}|\\.|(?P<end>")')
_IN_HEREDOC = re.compile(rf"{_SEQUENCE}|(?m:^)[^\S\n]*+(?P<end>{_NAME})[^\S\n]*+(?=\n|\Z)")
_DIRECTIVE = re.compile(r"~?\s*+(\w*+)")
_BARE_KEY = re.compile(rf"\s*+({_NAME})\s*+[=:]")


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
        """Give the value of one expression, with its key, and the mark that ends it."""
        key = HOLE
        branches: list[Term] = []
        choices: list[tuple[str, bool]] = []
        while True:
            start = self._at
            term, mark = self._operand(in_object)
            if mark == "?":
                choices.append((self.text[start : self._at - 1].strip(), True))
                if len(choices) > _MAX_DEPTH:
                    raise TooComplex
                continue
            is_else = mark == ":" and any(holds for _, holds in choices)
            if mark in (":", "=", "=>") and not is_else:
                bare = _BARE_KEY.fullmatch(self.text, start, self._at)
                key = bare[1] if bare else self.as_key(term or ANYTHING)
                choices.clear()
                continue
            if term:
                branches.append(self.given(term, choices))
            if not is_else:
                value = self.union(branches) if branches[1:] else next(iter(branches), None)
                return value._replace(key=key) if value else None, mark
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
            elif token["gap"]:
                self.built += literal(range(*token.span())).sketches  # A comment may hold a URL.
            elif token[0] != "\n":
                terms.append(self._term(token))
        return ANYTHING if terms[1:] else next(iter(terms), None), mark

    def _indexed(self, collection: Term, token: re.Match[str]) -> Term:
        if token["step"]:
            return self.item(collection, token[0][1:].replace("*", HOLE))
        count = len(self.literals)
        key = self.as_key(self.either(self._items()))
        del self.literals[count:]
        return self.item(collection, key)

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
        if token[0] == "(":
            return self.either(items)
        return self.collection(items, is_object=token[0] == "{")

    def _template(self, marks: re.Pattern[str], end: str) -> Term:
        parts: list[Term] = []
        opened: list[tuple[int, str, list[Term]]] = []
        start = self._at
        while (mark := marks.search(self.text, self._at)) and mark["end"] != end:
            self._at = mark.end()
            if mark["escaped"]:
                self.placeholders.update(range(*mark.span()))
            elif mark["sign"]:
                parts.append(self._literal(start, mark.start()))
                if mark["sign"] == "$":
                    parts.append(self.either(self._items()))
                else:
                    self._directive(parts, opened)
                start = self._at
        stop, self._at = mark.span() if mark else (len(self.text), len(self.text))
        return self.joined([*parts, self._literal(start, stop)])

    def _directive(self, parts: list[Term], opened: list[tuple[int, str, list[Term]]]) -> None:
        """`opened` has, for each open directive, its first part, condition and ended branches."""
        found = _DIRECTIVE.match(self.text, self._at)
        word, start = (found[1], found.end()) if found else ("", self._at)
        self._items()
        if word in ("if", "for"):
            opened.append((len(parts), self.text[start : self._at - 1].strip("~ \t\n"), []))
        elif opened:
            first, condition, branches = opened[-1]
            branches.append(self.given(self.joined(parts[first:]), [(condition, not branches)]))
            del parts[first:]
            if word != "else":
                opened.pop()
                otherwise = (
                    [] if branches[1:] else [self.joined([], frozenset([(condition, False)]))]
                )
                parts.append(self.union(branches + otherwise))

    def _literal(self, start: int, end: int) -> Term:
        self.literals.append(range(start, end))
        return literal(range(start, end))
