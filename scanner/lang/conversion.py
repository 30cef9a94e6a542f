"""Convert a value to a type, by Terraform's rules."""

import functools
from collections.abc import Iterable

from scanner.lang.collections import has_known_length, list_of, map_of, set_of, shared_type, typed
from scanner.lang.errors import Invalid
from scanner.lang.marks import marked, unmarked_deep
from scanner.lang.numbers import Real, number_text, parse_number
from scanner.lang.types import (
    ANY,
    COLLECTIONS,
    MAPPINGS,
    PRIMITIVES,
    SEQUENCES,
    Type,
    described,
    has_any,
    list_type,
    set_type,
    without_optional,
)
from scanner.lang.unification import can_convert, element_for, unify
from scanner.lang.unknowns import (
    MINUS_INFINITY,
    PLUS_INFINITY,
    has_unsure_type,
    is_infinite,
    member_of,
    unknown_from,
)
from scanner.lang.values import (
    Cause,
    Items,
    Map,
    Marked,
    Members,
    Null,
    Object,
    Partial,
    Tuple,
    Unknown,
    Value,
    type_of,
)

_BOOLS = {"true": True, "1": True, "false": False, "0": False}
_MAPS_IN_SET = Cause("limit", "a set of objects made from maps", "which Terraform may refuse")
_INFINITIES = {
    sign + word: MINUS_INFINITY if sign == "-" else PLUS_INFINITY
    for sign in ("", "+", "-")
    for word in ("Inf", "inf")
}


def convert(value: Value, want: Type) -> Value:
    """Raise `Invalid` with a clause that says why not, as in `a number is required`."""
    kind = want.kind
    if kind == "any" or (kind == "string" and type(value) is str):
        return value
    if isinstance(value, Marked):
        return marked(convert(value.value, want), value.marks)
    if isinstance(value, Unknown):
        return _convert_unknown(value, want)
    if isinstance(value, Null):
        _check_types(value.type, want)
        return Null(_filled_in(want, value.type))
    if kind in PRIMITIVES:
        return _to_primitive(value, want)
    if isinstance(value, (Items, Members)) and value.type == want:
        return value
    if kind == "object" and isinstance(value, Members):
        return _to_object(value, want)
    if kind == "tuple" and isinstance(value, Tuple) and len(value) == len(want.parts):
        return Tuple([convert(item, part) for item, part in zip(value, want.parts, strict=True)])
    if kind == "map" and isinstance(value, Members):
        items, element = _to_elements(value, value.values(), want)
        return map_of(dict(zip(value, items, strict=True)), element)
    if kind in ("list", "set") and isinstance(value, Items):
        return _to_sequence(value, want)
    raise _mismatch(type_of(value), want)


def _mismatch(have: Type, want: Type) -> Invalid:
    if have.kind == want.kind and have.kind not in COLLECTIONS:
        return Invalid(f"this {have.kind} has not the shape that is required")
    return Invalid(f"{described(want)} is required, not {described(have)}")


def _check_types(have: Type, want: Type) -> None:
    if not can_convert(have, want):
        raise _mismatch(have, want)


def _to_primitive(value: Value, want: Type) -> Value:
    converted: Value | None = None
    if isinstance(value, str):
        if want.kind == "number":
            converted = _INFINITIES.get(value) or parse_number(value)
        else:
            converted = _BOOLS.get(value)
        if converted is None:
            raise Invalid(f"{described(want)} is required, and this string spells none")
    elif isinstance(value, bool):
        converted = {"bool": value, "string": "true" if value else "false"}.get(want.kind)
    elif isinstance(value, (int, Real)) and want.kind != "bool":
        converted = value if want.kind == "number" else number_text(value)
    if converted is None:
        raise _mismatch(type_of(value), want)
    return converted


def _to_object(value: Members, want: Type) -> Object:
    converted = Object()
    for name, part in zip(want.names, want.parts, strict=True):
        if name in value:
            try:
                converted[name] = convert(value[name], part)
            except Invalid as error:
                raise Invalid(f'in the attribute "{name}", {error.message}') from None
        elif name in want.optional:
            converted[name] = Null(without_optional(part))
        else:
            raise Invalid(f'the attribute "{name}" is required')
    return converted


def _to_sequence(value: Items, want: Type) -> Value:
    if want.kind == "list" and not has_known_length(value):
        _check_types(type_of(value), want)
        return unknown_from("convert", value, type=list_type(type_of(value).element))
    items, element = _to_elements(value, value, want)
    if want.kind == "list":
        return list_of(items, element)
    plain, marks = unmarked_deep(Tuple(items))
    assert isinstance(plain, Items)
    if _may_be_refused(value, want.element):
        return marked(Unknown(set_type(element), _MAPS_IN_SET), marks)
    return marked(set_of(plain, element), marks)


def _may_be_refused(items: Items, element: Type) -> bool:
    """In an object made from a map, Terraform gives nested optional attributes an odd type."""
    is_nested = element.optional and any(part != without_optional(part) for part in element.parts)
    return bool(is_nested) and len(items) > 1 and any(type_of(item).kind == "map" for item in items)


def _to_elements(
    value: Items | Members, items: Iterable[Value], want: Type
) -> tuple[list[Value], Type]:
    """Convert a collection's items to one type, and give that type."""
    if not value:
        _check_types(have := type_of(value), want)
        keeps_own = want.element == ANY and have.kind in COLLECTIONS
        return [], have.element if keeps_own else without_optional(want.element)
    converted = [convert(item, want.element) for item in items]
    if not has_any(want.element):
        plain = without_optional(want.element)
        # A null or an unknown may have come out in another type than the one that was asked for.
        odd = (item for item in converted if isinstance(item, (Null, Unknown, Marked)))
        if all(type_of(item) == plain for item in odd):
            return converted, plain
    try:
        if want.element == ANY:
            converted = _all_converted(converted, element_for(type_of(value), want))
        if _is_unified_again(value, want, converted):
            converted = _all_converted(converted, unify(map(type_of, converted)))
        element = shared_type(converted)
        return [typed(item, element) for item in converted], element
    except Invalid:
        if has_unsure_type(value):
            return converted, ANY if has_any(want.element) else without_optional(want.element)
        raise


def _is_unified_again(value: Items | Members, want: Type, converted: list[Value]) -> bool:
    """Items that were converted one by one may differ where the type has an `any`."""
    if want.kind == "map":
        types = set(map(type_of, converted))
        if isinstance(value, Map) and any(map(has_any, types)):
            return False
        return all(type.kind in (*COLLECTIONS, "object") for type in types)
    return want.kind == "list" and isinstance(value, Tuple)


def _all_converted(items: list[Value], element: Type | None) -> list[Value]:
    if element is None:
        raise Invalid("all its elements must have the same type")
    return [item if isinstance(item, Partial) else convert(item, element) for item in items]


def _convert_unknown(value: Unknown, want: Type) -> Value:
    if value.type == want:
        return value
    if is_infinite(value) and want.kind == "string":
        return "+Inf" if value is PLUS_INFINITY else "-Inf"
    if isinstance(value, Partial) and want.kind == "object":
        return Object({name: _member(value, name, part) for name, part in want.attributes.items()})
    if not can_convert(value.type, want):
        if not has_unsure_type(value):
            raise _mismatch(value.type, want)
        return Unknown(without_optional(want), value.origin, value.not_null)
    low = high = None
    if want.kind in COLLECTIONS and value.type.kind != "any":
        size = len(value.type.parts)
        low, high = (value.low, value.high) if value.type.kind in COLLECTIONS else (size, size)
        if want.kind == "set" and low:
            low = 1
    return Unknown(_filled_in(want, value.type), value.origin, value.not_null, "", low, high)


def _member(resource: Partial, name: str, want: Type) -> Value:
    """The provider may give an attribute another shape than the code wrote."""
    try:
        return convert(member_of(resource, name), want)
    except Invalid:
        return unknown_from("index", resource, name, type=without_optional(want))


@functools.lru_cache(maxsize=4096)
def _filled_in(want: Type, have: Type) -> Type:
    """Give the type of a null or an unknown once converted: `have` fills in each `any`."""
    if want == ANY:
        return have
    if have == ANY or not want.parts:
        return without_optional(want)
    is_alike = (want.kind in MAPPINGS and have.kind in MAPPINGS) or (
        want.kind in SEQUENCES and have.kind in SEQUENCES
    )
    if want.kind == "tuple" and have.kind != "tuple":  # Terraform fails here, with a panic.
        return Type("tuple")
    if not is_alike:
        # A map's elements need not fit an optional attribute, and an object is then left empty.
        return Type("object") if want.kind == "object" else without_optional(want)
    if want.kind in COLLECTIONS:
        given = [unify(have.parts) or ANY]
    elif have.kind in COLLECTIONS:
        given = [have.element] * len(want.parts)
    elif want.kind == "object":
        given = [have.attributes.get(name, ANY) for name in want.names]
    else:
        given = [*have.parts, *[ANY] * len(want.parts)]
    return want.with_parts(map(_filled_in, want.parts, given))
