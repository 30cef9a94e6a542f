"""Sketch the strings that an expression may build, knowing where each character was written.

Unlike a value, a sketch survives unknown parts, and there is one for each way that a choice may go.
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scanner.secrets.urls import HOLE

UNKNOWN = -1
FORMAT_VERB = re.compile(r"%(?:%|[-+# 0-9.]{0,9}+(?:\[([0-9]{1,4})\])?[A-Za-z])")

_MAX_WAYS_TO_GUESS = 12
_GROWTH = 200
_MAX_ROOM = 2_000_000

_Choices = frozenset[tuple[object, object]]

# The arguments that can reach a function's result. Those of any other are keys, paths or commands.
_PASSED_ON = {
    **dict.fromkeys(("base64decode", "base64encode", "urlencode", "tostring"), slice(1)),
    **dict.fromkeys(("chomp", "trimspace", "lower", "upper", "title", "strrev"), slice(1)),
    **dict.fromkeys(("sensitive", "nonsensitive"), slice(1)),
    **dict.fromkeys(("coalesce", "coalescelist", "tomap", "try"), slice(None)),
    **dict.fromkeys(("get_env", "indent"), slice(1, 2)),
}
# The argument of which only a part does.
_CUT = {"trim": 0, "trimprefix": 0, "trimsuffix": 0, "substr": 0, "regex": 1, "split": 1}
_LIST_FUNCTIONS = ("compact", "concat", "distinct", "flatten", "tolist", "values")


class TooComplex(Exception):
    """The sketches would be out of all proportion to the expression."""


class Sketch(NamedTuple):
    offsets: Sequence[int]
    """Each character's place in the expression, or `UNKNOWN` for a part from elsewhere."""
    choices: _Choices = frozenset()
    """Each question on the way to it, such as a condition's text, with its answer."""
    path: tuple[str, ...] = ()
    """The keys that lead to it in a collection. One that is computed has `HOLE` in it."""


class Term(NamedTuple):
    sketches: list[Sketch]
    """For a collection, those of all its items."""
    items: Sequence["Term"] = ()
    key: str = HOLE
    """Its name, as an item of an object."""


ANYTHING = Term([Sketch([UNKNOWN])])


def literal(offsets: Sequence[int]) -> Term:
    return Term([Sketch(offsets)])


class Sketcher:
    """Joins terms as templates and functions do.

    `built` has every string made on the way, and `guessed` those that need two choices to go
    together, which they may never do. `placeholders` are the offsets of text that gets replaced.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.built: list[Sketch] = []
        self.guessed: list[Sketch] = []
        self.placeholders: set[int] = set()
        self._room = min(_GROWTH * len(text), _MAX_ROOM)

    def spelled(self, sketch: Sketch) -> str:
        self._spend(len(sketch.offsets))
        return "".join([HOLE if at == UNKNOWN else self.text[at] for at in sketch.offsets])

    def as_key(self, term: Term) -> str:
        return HOLE if term.sketches[1:] else self.spelled(term.sketches[0])

    def union(self, terms: Iterable[Term]) -> Term:
        sketches = [sketch for term in terms for sketch in term.sketches]
        self._spend(sum(1 + len(each.choices) + len(each.path) for each in sketches))
        return Term(sketches) if sketches else ANYTHING

    def either(self, terms: Sequence[Term]) -> Term:
        if len(terms) == 1:
            return terms[0]
        question = object()
        return self.union(self.given(term, [(question, at)]) for at, term in enumerate(terms))

    def given(self, term: Term, choices: Iterable[tuple[object, object]]) -> Term:
        if not (more := frozenset(choices)):
            return term
        self._spend(sum(len(more) + len(each.choices) for each in term.sketches))
        return Term([each._replace(choices=each.choices | more) for each in term.sketches])

    def collection(self, items: Sequence[Term], *, is_object: bool = False) -> Term:
        members: list[Term] = []
        for at, item in enumerate(items):
            name = item.key.replace(HOLE, f"{HOLE}{at}") if is_object else str(at)
            members.append(Term([each._replace(path=(name, *each.path)) for each in item.sketches]))
        return self.union(members)._replace(items=items)

    def item(self, collection: Term, key: str) -> Term:
        """Where a key is computed, any item may be the one."""
        found: dict[str, list[Sketch]] = {}
        self._spend(len(collection.sketches))
        for each in collection.sketches:
            name = each.path[0] if each.path else key
            if name == key or HOLE in name or HOLE in key:
                found.setdefault(name, []).append(each._replace(path=each.path[1:]))
        return self.either([Term(sketches) for sketches in found.values()])

    def joined(self, terms: Sequence[Term], choices: _Choices = frozenset()) -> Term:
        """Follow one choice at a time. What hangs on another is unknown meanwhile."""
        ways = dict.fromkeys([choices, *(each.choices for term in terms for each in term.sketches)])
        sketches = [self._along(way, terms) for way in ways if way >= choices]
        self.built += sketches
        if len(ways) <= _MAX_WAYS_TO_GUESS:
            both = {first | second for first, second in itertools.combinations(ways, 2)}
            possible = [way for way in both if way > choices and len(dict(way)) == len(way)]
            self.guessed += [self._along(way, terms) for way in possible if way not in ways]
        return Term(sketches)

    def call(self, function: str, arguments: list[Term]) -> Term:
        match function, arguments:
            case "format", [template, *values]:
                return self.union(self._format(each, values) for each in template.sketches)
            case "formatlist", [template, *lists]:
                return self.call("format", [template, *(self.item(each, HOLE) for each in lists)])
            case "join", [separator, *lists]:
                parts = [part for item in self._flat(lists) for part in (separator, item)]
                return self.joined(parts[1:])
            case "replace", [whole, old, new]:
                search = self.as_key(old)
                return self.union(self._replace(each, search, new) for each in whole.sketches)
            case "lookup" | "element", [collection, key, *default]:
                return self.either([self.item(collection, self.as_key(key)), *default])
            case "one", [collection]:
                return self.item(collection, HOLE)
            case "merge", _:
                return self._merge(arguments)
            case _ if function in _CUT and arguments[_CUT[function] :]:
                whole = arguments[_CUT[function]]  # The part that is kept may be the unknown one.
                return self.union(Term([s]) for s in whole.sketches if HOLE not in self.spelled(s))
            case _ if function in _LIST_FUNCTIONS:
                items = sorted(self._flat(arguments), key=lambda item: item.key)
                # What `compact` drops is unknown, so any position may hold any item.
                return self.collection(items, is_object=function == "compact")
        return self.either(arguments[_PASSED_ON.get(function, slice(0))])

    def _merge(self, objects: list[Term]) -> Term:
        last = {item.key: at for at, each in enumerate(objects) for item in each.items}
        last.pop(HOLE, None)
        return self.either(
            [
                self.union(
                    Term([s]) for s in each.sketches if s.path and last.get(s.path[0], 0) <= at
                )
                for at, each in enumerate(objects)
            ]
        )

    def _format(self, template: Sketch, values: list[Term]) -> Term:
        parts, at, position = [], 0, 0
        for verb in FORMAT_VERB.finditer(self.spelled(template)):
            if verb[0] != "%%":
                position = int(verb[1] or position + 1)
                value = values[position - 1] if 0 < position <= len(values) else ANYTHING
                parts += [literal(template.offsets[at : verb.start()]), value]
                at = verb.end()
                self.placeholders.update(template.offsets[verb.start() : at])
        return self.joined([*parts, literal(template.offsets[at:])], template.choices)

    def _replace(self, whole: Sketch, search: str, new: Term) -> Term:
        text = self.spelled(whole)
        if len(search) > 2 and search[0] == search[-1] == "/":
            search = search[1:-1]  # A pattern from a scanned repo is never run, only looked for.
        parts, at = [], 0
        for piece in text.split(search) if search.strip(HOLE) else [text]:
            end = at + len(piece)
            parts += [new, literal(whole.offsets[at:end])]
            at = end + len(search)
            if "@" not in search:  # With it, this takes real credentials out of a URL.
                self.placeholders.update(whole.offsets[end:at])
        return self.joined(parts[1:], whole.choices)

    def _flat(self, terms: Sequence[Term]) -> list[Term]:
        self._spend(len(terms))
        return [item for term in terms for item in self._flat(term.items) or [term]]

    def _along(self, way: _Choices, terms: Sequence[Term]) -> Sketch:
        offsets: list[int] = []
        for term in terms:
            known = [each for each in term.sketches if each.choices <= way and not each.path]
            best = max(known or ANYTHING.sketches, key=lambda each: len(each.choices))
            self._spend(1 + (len(term.sketches) + len(best.offsets)) // 8)
            offsets += best.offsets
        return Sketch(offsets, way)

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise TooComplex
