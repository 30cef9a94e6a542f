"""Find the one type that several can be converted to, as a conditional and `tolist` must."""

import functools
from collections.abc import Iterable, Sequence

from scanner.lang.types import ANY, COLLECTIONS, MAPPINGS, PRIMITIVES, STRING, Kind, Type

# Of two kinds that convert to each other, Terraform prefers the first.
_PREFERRED = {("list", "tuple"), ("list", "set"), ("tuple", "set"), ("map", "object")}
# Ranking types takes quadratic time. No real code has this many of mixed kinds in one collection.
_MOST_RANKED = 200


def unify(types: Iterable[Type]) -> Type | None:
    distinct = list(dict.fromkeys(types))
    if len(distinct) <= 1:
        return distinct[0] if distinct else None
    kinds = {type.kind for type in distinct}
    has_any = "any" in kinds
    kinds.discard("any")
    if len(kinds) == 1 and kinds.isdisjoint(PRIMITIVES):
        return ANY if has_any else _of_one_kind(distinct)
    if kinds in ({"map", "object"}, {"list", "tuple"}) and not has_any:
        if found := _with_structures_as_collections(distinct, "map" if "map" in kinds else "list"):
            return found
    elif {"object", "tuple"} <= kinds:
        return None
    return next((want for want in _ranked(distinct) if _all_convert(distinct, want)), None)


def _of_one_kind(types: list[Type]) -> Type | None:
    first = types[0]
    if first.kind in COLLECTIONS:
        return _as_collection(types, first.kind)
    if all(len(type.parts) == len(first.parts) and type.names == first.names for type in types):
        parts = [unify(column) for column in zip(*(type.parts for type in types), strict=True)]
        if None in parts:
            return None
        if _all_convert(types, found := first.with_parts(filter(None, parts))):
            return found
    return _as_collection(types, "map" if first.kind == "object" else "list")


def _as_collection(types: list[Type], kind: Kind) -> Type | None:
    element = unify(part for type in types for part in type.parts)
    if element is None:
        return None
    return found if _all_convert(types, found := Type(kind, (element,))) else None


def _with_structures_as_collections(types: list[Type], kind: Kind) -> Type | None:
    """Turn the tuples into one list type, or the objects into one map type, and try again."""
    merged = _as_collection([type for type in types if type.kind != kind], kind)
    return merged and unify(type if type.kind == kind else merged for type in types)


def _ranked(types: list[Type]) -> list[Type]:
    """Put each type after those that are preferred to it, and otherwise keep their order."""
    ranked: list[Type] = []
    left = types[:_MOST_RANKED]
    while left:
        best = [type for type in left if not any(_preference(type, other) > 0 for other in left)]
        ranked += best or left
        left = [type for type in left if type not in ranked]
    return ranked


def _preference(a: Type, b: Type) -> int:
    """Give -1 if `a` is the more general, 1 if `b` is, and 0 if neither."""
    if ANY in (a, b):
        return (a == ANY) - (b == ANY)
    if a.kind in PRIMITIVES and b.kind in PRIMITIVES:
        return (b == STRING) - (a == STRING)
    if a.kind != b.kind:
        return ((b.kind, a.kind) in _PREFERRED) - ((a.kind, b.kind) in _PREFERRED)
    if len(a.parts) != len(b.parts) or a.names != b.names:
        return 0
    return sum({_preference(*pair) for pair in zip(a.parts, b.parts, strict=True)})


def _all_convert(types: Sequence[Type], want: Type) -> bool:
    return all(can_convert(type, want) for type in types)


@functools.lru_cache(maxsize=4096)
def can_convert(have: Type, want: Type) -> bool:
    """Whether some value of the one type converts to the other. `"a"` is still no number."""
    if have == want or ANY in (have, want):
        return True
    if want.kind in PRIMITIVES:
        return have.kind in PRIMITIVES and STRING in (have, want)
    if want.kind == "object":
        return have.kind in MAPPINGS and _can_convert_to_object(have, want)
    if want.kind == "tuple":
        is_alike = have.kind == "tuple" and len(have.parts) == len(want.parts)
        return is_alike and all(map(can_convert, have.parts, want.parts))
    if have.kind in PRIMITIVES or (have.kind in MAPPINGS) != (want.kind == "map"):
        return False
    element = element_for(have, want)
    return element is not None and _all_convert(have.parts, element)


def _can_convert_to_object(have: Type, want: Type) -> bool:
    if have.kind == "map":
        required = (type for name, type in want.attributes.items() if name not in want.optional)
        return all(can_convert(have.element, type) for type in required)
    given = have.attributes
    return all(
        can_convert(given[name], type) if name in given else name in want.optional
        for name, type in want.attributes.items()
    )


def element_for(have: Type, want: Type) -> Type | None:
    """Give the type that each item must take. In `list(any)`, the items decide it together."""
    if want.element != ANY or have.kind in COLLECTIONS or not have.parts:
        return want.element
    element = unify(have.parts)
    if element == ANY and have.kind == "tuple" and set(have.parts) != {ANY}:
        return None
    return element
