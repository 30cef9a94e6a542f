"""Build lists, sets and maps, whose items all have one type, and go through collections."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Context
from typing import Any

from msgspec import structs

from scanner.lang.errors import Invalid
from scanner.lang.numbers import NEGATIVE_ZERO, Count, Number, Real, exact, number_text
from scanner.lang.types import ANY, Type, list_type, map_type, set_type
from scanner.lang.values import (
    Items,
    List,
    Map,
    Marked,
    Members,
    Null,
    Object,
    Partial,
    Set,
    Tuple,
    Unknown,
    Value,
    is_number,
    is_wholly_known,
    summary_of,
    type_of,
)

_GO_ESCAPES = dict(zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True))
_JUST_BELOW_ZERO = -math.ulp(0)
_TEN_DIGITS = Context(prec=10)


def list_of(items: Iterable[Value], element: Type) -> List:
    """The items must have the type `element` already. So too for `set_of` and `map_of`."""
    built = List(items)
    built.type = list_type(element)
    return built


def map_of(members: Mapping[str, Value], element: Type) -> Map:
    built = Map(members)
    built.type = map_type(element)
    return built


def set_of(items: Iterable[Value], element: Type) -> Set:
    """The items must have no marks: Terraform puts those on the set as a whole."""
    given = Tuple(items)
    if element.kind == "string" and all(type(item) is str for item in given):
        built = Set(sorted(set(given), key=str))
    else:
        distinct = {_set_identity(item): item for item in given}
        built = Set(sorted(distinct.values(), key=_set_order))
    built.type = set_type(element)
    return built


def shared_type(items: Iterable[Value]) -> Type:
    """Give the one type of these items. Those of no known type fit any."""
    types = {type_of(item) for item in items} - {ANY}
    if len(types) > 1:
        raise Invalid("all its elements must have the same type")
    return types.pop() if types else ANY


def typed(item: Value, element: Type) -> Value:
    """A null or an unknown of no type takes that of the collection which it is put in."""
    if isinstance(item, Marked):
        return Marked(typed(item.value, element), item.marks)
    if isinstance(item, (Null, Unknown)) and item.type == ANY and not isinstance(item, Partial):
        return structs.replace(item, type=element)
    return item


def with_items(collection: Items | Members, change: Callable[[Value], Value]) -> Items | Members:
    """Give a collection like this one, with a change to each item that keeps its type."""
    if isinstance(collection, Members):
        members = {key: change(item) for key, item in collection.items()}
        if isinstance(collection, Map):
            return map_of(members, collection.type.element)
        return Object(members)
    items = [change(item) for item in collection]
    if isinstance(collection, Set):
        return set_of(items, collection.type.element)
    return list_of(items, collection.type.element) if isinstance(collection, List) else Tuple(items)


def entries(collection: Items | Members) -> Sequence[tuple[Value, Value]]:
    """Give the keys and values as `for` sees them. A set's items are their own keys."""
    if isinstance(collection, Members):
        return [(key, collection[key]) for key in sorted(collection)]
    if isinstance(collection, Set):
        return [(item, item) for item in collection]
    return list(zip(map(Count, range(len(collection))), collection, strict=True))


def has_known_length(collection: Items | Members) -> bool:
    """Unknown items of a set may turn out to be the same."""
    is_open_set = isinstance(collection, Set) and summary_of(collection).has_unknown
    return not is_open_set or len(collection) == 1


def identity(value: Value) -> object:
    """Give a hashable form, which known and unmarked values of one type share if they are equal."""
    if isinstance(value, Members):
        return frozenset([(key, identity(item)) for key, item in value.items()])
    if isinstance(value, Items):
        return tuple([identity(item) for item in value])
    if is_number(value):
        # Unlike that of a number, the hash of bytes is seeded, so no code can make many collide.
        return number_text(value).encode() if value else b"0"
    return None if isinstance(value, Null) else value


def _set_identity(item: Value) -> object:
    """Each unknown is a member of its own. Terraform also keeps -0 beside 0."""
    if item is NEGATIVE_ZERO:
        return "-0"
    return identity(item) if is_wholly_known(item) else object()


def _set_order(item: Value) -> tuple[int, Any]:
    if isinstance(item, (Null, Unknown)):
        return 2 if isinstance(item, Null) else 1, 0
    if isinstance(item, (str, int)):
        return 0, _JUST_BELOW_ZERO if item is NEGATIVE_ZERO else item
    return 0, item.exact if isinstance(item, Real) else _sorting_text(item)


def _sorting_text(value: Value) -> str:
    """Terraform orders a set of anything but primitives by this spelling of its items."""
    if isinstance(value, str):
        return go_quoted(value)
    if isinstance(value, bool):
        return "T" if value else "F"
    if isinstance(value, (int, Real)):
        return _ten_digits(value)
    if not isinstance(value, (Items, Members)):
        return "~" if isinstance(value, Null) else "?"
    opener, closer = (
        "{}" if isinstance(value, Map) else "[]" if type(value) in (List, Set) else "<>"
    )
    parts = (
        (f"{_sorting_text(key)}:" if isinstance(value, Map) else "") + f"{_sorting_text(item)};"
        for key, item in entries(value)
    )
    return opener + "".join(parts) + closer


def _ten_digits(number: Number) -> str:
    """As `%.10g` spells it."""
    value = exact(number)
    short = _TEN_DIGITS.normalize(_TEN_DIGITS.divide(value.numerator, value.denominator))
    if -4 <= (exponent := short.adjusted()) < _TEN_DIGITS.prec:
        return f"{short:f}"
    return f"{short.scaleb(-exponent):f}e{exponent:+03d}"


def go_quoted(text: str) -> str:
    """Quote a string as Go's `%q` does."""
    if text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return f'"{"".join(map(_go_escaped, text))}"'


def _go_escaped(character: str) -> str:
    if character in _GO_ESCAPES:
        return f"\\{_GO_ESCAPES[character]}"
    if character.isprintable():
        return character
    code = ord(character)
    return (
        f"\\x{code:02x}"
        if code < 0x80
        else f"\\u{code:04x}"
        if code < 0x10000
        else f"\\U{code:08x}"
    )
