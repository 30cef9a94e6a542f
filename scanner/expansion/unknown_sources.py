"""Turn values into the data that `diff` compares, in which an unknown is where it comes from.

Spellings that give the same value become one: `format("%s-a", x)` is the template `"${x}-a"`.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from scanner.expansion.masking import as_data
from scanner.facts.evaluated import Datum, Derived, Hidden, ProviderAttribute, plain
from scanner.lang.marks import unmarked
from scanner.lang.values import (
    Cause,
    Derivation,
    Items,
    Marked,
    Members,
    Partial,
    Set,
    Unknown,
    Value,
)

AS_BEFORE = "as before"
"""A step whose one input is a value of the old code."""

Wanted = frozenset[str] | None
"""The attributes that will be read from the resources inside a value. None stands for all."""

# Steps that hand on items of their inputs as they are.
_HANDING_ON = ("index", "instances", "item", "value", "values", "element", "one", "for_each")
_COUNTING = ("key", "keys", "length")
# A template that holds another twice, and so on, would double at each step.
_MOST_PIECES = 1000


class Origins:
    """`roots` are the directories of the root, on both sides. The values must outlive this."""

    def __init__(self, roots: Collection[str], is_old: bool = False) -> None:
        self._roots, self._is_old = roots, is_old
        self._converted: dict[tuple[int, Wanted], Datum] = {}

    def datum(self, value: Value, secrets: Any = None) -> Datum:
        """`secrets` masks what is taken for a secret."""
        if isinstance(value, Marked):
            return Hidden(self.datum(value.value), is_marked=True)
        if isinstance(value, Unknown):
            return self._input(value, None)
        if secrets is True:
            return Hidden(self.datum(value), is_marked=False)
        if isinstance(value, Members):
            return {key: self.datum(value[key], secrets and secrets.get(key)) for key in value}
        if isinstance(value, Items):
            return list(map(self.datum, value, secrets or [None] * len(value)))
        scalar: Datum = as_data(value)
        return scalar

    def _input(self, value: Value, wanted: Wanted) -> Datum:
        """Inputs are never shown, and many unknowns may share one."""
        value, _ = unmarked(value)
        if not isinstance(value, (Unknown, Items, Members)):
            return self.datum(value)
        if (id(value), wanted) not in self._converted:
            self._converted[id(value), wanted] = self._convert(value, wanted)
        return self._converted[id(value), wanted]

    def _convert(self, value: Unknown | Items | Members, wanted: Wanted) -> Datum:
        if isinstance(value, Members):
            return {key: self._input(item, wanted) for key, item in value.items()}
        if isinstance(value, Items):
            return [self._input(item, wanted) for item in value]
        if isinstance(origin := value.origin or Derivation("", ()), Cause):
            source = self._start(origin)
        else:
            source = self._step(origin, wanted)
        members = self._only(value.members, wanted) if isinstance(value, Partial) else {}
        return Derived("with", (source, members)) if members else source

    def _only(self, members: dict[str, Value], wanted: Wanted) -> dict[str, Datum]:
        names = members if wanted is None else wanted & members.keys()
        return {name: self._input(members[name], None) for name in names}

    def _start(self, cause: Cause) -> Datum:
        root, owner = cause.owner or ("", "")
        if owner and root in self._roots:
            return ProviderAttribute(owner, cause.subject.removeprefix(owner), self._is_old)
        return Derived(f"{root} {cause.subject}", ())

    def _step(self, step: Derivation, wanted: Wanted) -> Datum:
        name, inputs = step
        if name == AS_BEFORE:
            return Origins(self._roots, is_old=True).datum(inputs[0])
        if name == "defaults" and isinstance(inputs[1], Members):
            given, defaults = self._input(inputs[0], wanted), self._only(inputs[1], wanted)
            return Derived(name, (given, defaults)) if defaults else given
        if (parts := _template_parts(step)) is not None:
            return _template([self._input(part, None) for part in parts])
        if name == "lookup" and len(inputs) == 2:
            name = "index"
        wanted = _wanted_of_inputs(name, inputs, wanted)
        return Derived(name, tuple(self._input(each, wanted) for each in inputs))


def _wanted_of_inputs(name: str, inputs: Sequence[Value], wanted: Wanted) -> Wanted:
    """So `aws_subnet.this[var.zone].id` stays the same when only the subnets' tags change."""
    match name, inputs:  # `count.index` has that name too, with one input.
        case "index", [source, str(key)] if not _is_keyed(source):
            return frozenset([key, *(wanted or ())])
    return frozenset() if name in _COUNTING else wanted if name in _HANDING_ON else None


def _is_keyed(value: Value) -> bool:
    """Whether it is an undecided block with `for_each`, in which a name is an instance's key."""
    origin = value.origin if isinstance(value, Unknown) else None
    if not isinstance(origin, Derivation) or origin.name not in ("instances", "for_each"):
        return False
    return origin.name == "for_each" or any(map(_is_keyed, origin.inputs[:1]))


def _template_parts(step: Derivation) -> Sequence[Value] | None:
    name, inputs = step.name, [unmarked(each)[0] for each in step.inputs]
    if name == "template":
        return inputs
    if not (name in ("format", "join") and inputs and isinstance(first := inputs[0], str)):
        return None
    items = inputs[1:]
    texts = first.split("%s")
    if name == "join":
        if len(items) != 1 or not isinstance(items[0], Items) or isinstance(items[0], Set):
            return None
        items = items[0]
        texts = ["", *[first] * (len(items) - 1), ""]
    elif len(texts) != len(inputs) or any("%" in text for text in texts):
        return None
    return [texts[0], *(part for pair in zip(items, texts[1:], strict=False) for part in pair)]


def _template(parts: Sequence[Datum]) -> Datum:
    flat = tuple(piece for part in parts for piece in _pieces(plain(part)) if piece != "")
    return flat[0] if len(flat) == 1 else Derived("template", flat)


def _pieces(part: Datum) -> Iterator[Datum]:
    if isinstance(part, Derived) and part.step == "template" and len(part.inputs) < _MOST_PIECES:
        yield from part.inputs
    else:
        yield str(part).lower() if isinstance(part, int) else part
