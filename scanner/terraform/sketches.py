"""Sketch the strings that an expression may build, knowing where each character was written.

Unlike a value, a sketch survives unknown parts, and there is one for each way that a choice may go.
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scanner.terraform.secrets import HOLE

UNKNOWN = -1
FORMAT_VERB = re.compile(r"%(?:%|[-+# 0-9.]{0,9}+(?:\[([0-9]{1,4})\])?[A-Za-z])")

_MAX_PAIRS = 64
_GROWTH = 200
_MAX_ROOM = 2_000_000

_Choices = frozenset[tuple[str, bool]]

# The arguments that can reach a function's result. Those of any other are keys, paths or commands.
_PASSED_ON = {
    **dict.fromkeys(("base64decode", "base64encode", "urlencode", "tostring"), slice(1)),
    **dict.fromkeys(("chomp", "trim", "trimprefix", "trimspace", "trimsuffix"), slice(1)),
    **dict.fromkeys(("lower", "upper", "title", "strrev", "substr"), slice(1)),
    **dict.fromkeys(("element", "one", "sensitive", "nonsensitive"), slice(1)),
    **dict.fromkeys(("coalesce", "coalescelist", "merge", "tomap", "try"), slice(None)),
    **dict.fromkeys(("get_env", "indent", "regex", "split"), slice(1, 2)),
    "lookup": slice(0, 3, 2),
}
_LIST_FUNCTIONS = ("compact", "concat", "distinct", "flatten", "tolist", "values")


class TooComplex(Exception):
    """The sketches would be out of all proportion to the expression."""


class Sketch(NamedTuple):
    offsets: Sequence[int]
    """Each character's place in the expression, or `UNKNOWN` for a part from elsewhere."""
    choices: _Choices = frozenset()
    """The conditions that lead to it, by their text."""


class Term(NamedTuple):
    sketches: list[Sketch]
    """For a collection, those of all its items."""
    items: Sequence["Term"] = ()


ANYTHING = Term([Sketch([UNKNOWN])])


def literal(offsets: Sequence[int]) -> Term:
    return Term([Sketch(offsets)])


class Sketcher:
    """Joins terms as templates and functions do. `built` has every string made on the way."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.built: list[Sketch] = []
        self._room = min(_GROWTH * len(text), _MAX_ROOM)

    def spelled(self, sketch: Sketch) -> str:
        self._spend(len(sketch.offsets))
        return "".join([HOLE if at == UNKNOWN else self.text[at] for at in sketch.offsets])

    def either(self, terms: Iterable[Term]) -> Term:
        sketches = [sketch for term in terms for sketch in term.sketches]
        self._spend(len(sketches))
        return Term(sketches) if sketches else ANYTHING

    def given(self, term: Term, choices: Iterable[tuple[str, bool]]) -> Term:
        if not (more := frozenset(choices)):
            return term
        self._spend(sum(len(more) + len(each.choices) for each in term.sketches))
        return Term([Sketch(each.offsets, each.choices | more) for each in term.sketches])

    def joined(self, terms: Iterable[Term], choices: _Choices = frozenset()) -> Term:
        sketches = [Sketch([], choices)]
        for term in terms:
            sketches = [self._both(*pair) for pair in _pairs(sketches, term.sketches)]
        self.built += sketches
        return Term(sketches)

    def call(self, function: str, arguments: list[Term]) -> Term:
        match function, arguments:
            case "format" | "formatlist", [template, *values]:
                return self.either(self._format(each, values) for each in template.sketches)
            case "join", [separator, *lists]:
                parts = [part for item in self._flat(lists) for part in (separator, item)]
                return self.joined(parts[1:])
            case "replace", [whole, old, new]:
                pairs = _pairs(whole.sketches, old.sketches)
                return self.either(self._replace(*pair, new) for pair in pairs)
            case _ if function in _LIST_FUNCTIONS:
                return self.either(arguments)._replace(items=self._flat(arguments))
        return self.either(arguments[_PASSED_ON.get(function, slice(0))])

    def _format(self, template: Sketch, values: list[Term]) -> Term:
        parts, at, position = [], 0, 0
        for verb in FORMAT_VERB.finditer(self.spelled(template)):
            if verb[0] != "%%":
                position = int(verb[1] or position + 1)
                value = values[position - 1] if 0 < position <= len(values) else ANYTHING
                parts += [literal(template.offsets[at : verb.start()]), value]
                at = verb.end()
        return self.joined([*parts, literal(template.offsets[at:])], template.choices)

    def _replace(self, whole: Sketch, old: Sketch, new: Term) -> Term:
        text, search = self.spelled(whole), self.spelled(old)
        if len(search) > 2 and search[0] == search[-1] == "/":
            search = search[1:-1]  # A pattern from a scanned repo is never run, only looked for.
        parts, at = [], 0
        for piece in text.split(search) if search.strip(HOLE) else [text]:
            parts += [new, literal(whole.offsets[at : at + len(piece)])]
            at += len(piece) + len(search)
        return self.joined(parts[1:], whole.choices)

    def _flat(self, terms: Sequence[Term]) -> list[Term]:
        self._spend(len(terms))
        return [item for term in terms for item in self._flat(term.items) or [term]]

    def _both(self, first: Sketch, second: Sketch) -> Sketch:
        both = Sketch([*first.offsets, *second.offsets], first.choices | second.choices)
        self._spend(1 + len(both.offsets) // 8 + len(both.choices))
        return both

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise TooComplex


def _pairs(firsts: list[Sketch], seconds: list[Sketch]) -> list[tuple[Sketch, Sketch]]:
    """Give the pairs whose conditions agree. If there are too many, each sketch is in one."""
    if len(firsts) * len(seconds) > _MAX_PAIRS:
        count = max(len(firsts), len(seconds))
        return [(firsts[at % len(firsts)], seconds[at % len(seconds)]) for at in range(count)]
    pairs = list(itertools.product(firsts, seconds))
    return [pair for pair in pairs if _agree(*pair)] or pairs


def _agree(first: Sketch, second: Sketch) -> bool:
    return first.choices.isdisjoint((condition, not holds) for condition, holds in second.choices)
