"""Values to try for each argument of one type, and configurations made of them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from tools.replacements.formats import first_guess, guesses
from tools.replacements.objects import completed
from tools.replacements.provider import Complaint
from tools.replacements.schema import Field, Names, Object

# Which of an argument's samples to use. None leaves it out, unless it is required.
Choice = int | None

_MOST_ROUNDS = 6
_ABOUT_OTHERS = re.compile(r"conflicts with|be specified|Attribute Combination|is required")


class Samples:
    """`given` holds values that no complaint reveals."""

    def __init__(self, schema: Field, given: Mapping[Names, list[Any]]) -> None:
        self._schema = schema
        self._given = given
        self._learned = dict(given)
        self._needed: set[Names] = set()

    def learn(
        self, arguments: Sequence[Field], validate: Callable[[Object], list[Complaint]]
    ) -> None:
        """Set everything at once, and mend the values that the provider objects to."""
        present = set(arguments)
        for block in (self._schema, *arguments):
            present.update(_required_in(block))
        leaves = [
            each for each in self._schema.arguments() if each in present and not each.is_block
        ]
        tried: dict[Names, list[list[Any]]] = {}
        for _ in range(_MOST_ROUNDS):
            mended = {}
            for complaint in validate(self.config(leaves, 0)):
                if missing := re.search(r"Block (\S+) must have a config", complaint.text):
                    self.need(tuple(missing[1].split(".")))
                elif (leaf := _blamed(complaint, leaves)) and leaf.path not in self._given:
                    old = tried.setdefault(leaf.path, [])
                    new = [g for g in guesses(leaf.element, complaint.text) if g not in old]
                    mended[leaf.path] = new[0] if new else first_guess(leaf.element)
            mended = {path: new for path, new in mended.items() if new not in tried[path]}
            if not mended:
                return
            for path, new in mended.items():
                tried[path].append(new)
            self._learned |= mended

    def need(self, path: Names) -> None:
        """Put an optional argument in every configuration."""
        self._needed |= {path[:n] for n in range(1, len(path) + 1)}

    def is_needed(self, path: Names) -> bool:
        return path in self._needed

    def count(self, argument: Field) -> int:
        if argument.is_block:
            return 1 if argument.nesting == "single" or argument.max_items == 1 else 2
        return len(self._values(argument))

    def config(self, arguments: Sequence[Field], choice: Choice) -> Object:
        """The arguments, the blocks around them, and whatever is required."""
        chosen = {each.path for each in arguments}
        around = {path[:n] for path in chosen for n in range(1, len(path))} | self._needed

        def body(block: Field, nth: int) -> Object:
            made: Object = {}
            for name, part in block.parts.items():
                is_chosen = choice is not None and part.path in chosen
                if not (is_chosen or part.is_required or part.path in around):
                    continue
                index = (choice or 0) if is_chosen else 0
                if part.is_block:
                    made[name] = blocks(part, index, nth)
                elif values := self._values(part):
                    made[name] = values[(index + nth) % len(values)]
            return made

        def blocks(part: Field, extra: int, nth: int) -> Any:
            if part.nesting == "single":
                return body(part, nth)
            count = max(1, part.min_items) + extra % self.count(part)
            bodies = [body(part, nth + n) for n in range(count)]
            return [each for n, each in enumerate(bodies) if each not in bodies[:n]]

        return completed(self._schema, body(self._schema, 0))

    def _values(self, leaf: Field) -> list[Any]:
        values = self._learned.get(leaf.path) or first_guess(leaf.element)
        if leaf.nesting == "single" or not values:
            return values
        # A collection's entry changes, and then it grows.
        groups = [values[:1], values[1:2], values[:2]] if len(values) > 1 else [values]
        if leaf.nesting == "map":
            return [{f"key{n}": each for n, each in enumerate(group)} for group in groups]
        return list(groups)


def _required_in(block: Field) -> Iterator[Field]:
    for part in block.parts.values():
        if part.is_required:
            yield part
            yield from _required_in(part)


def _blamed(complaint: Complaint, leaves: Sequence[Field]) -> Field | None:
    """A complaint's path stops at a set, but its text mostly names the attribute."""
    if _ABOUT_OTHERS.search(complaint.text):
        return None
    inside = [each for each in leaves if each.path[: len(complaint.path)] == complaint.path]
    if len(inside) == 1:
        return inside[0]
    return next(named_in(complaint.text, inside), None)


def named_in(text: str, arguments: Sequence[Field]) -> Iterator[Field]:
    by_name = {".".join(each.path): each for each in arguments}
    return (by_name[word] for word in re.findall(r"[\w.]*[a-z]\w*", text) if word in by_name)
