"""Whether two values are equal, as far as they are known."""

from scanner.lang.collections import identity
from scanner.lang.numbers import Real, exact, same_number
from scanner.lang.types import ANY, COLLECTIONS, Type, has_any
from scanner.lang.unknowns import has_unsure_type, is_infinite
from scanner.lang.values import (
    Items,
    Members,
    Null,
    Set,
    Unknown,
    Value,
    is_number,
    is_wholly_known,
    type_of,
)


def equal(left: Value, right: Value) -> bool | None:
    """Give None where it depends on an unknown. Neither value may hold a mark."""
    if isinstance(left, (str, int)) and isinstance(right, (str, int)):
        return left == right and (type(left) is bool) == (type(right) is bool)
    if is_infinite(left) and (is_infinite(right) or not isinstance(right, Unknown)):
        return left is right
    if isinstance(left, Unknown):
        return False if _excludes(left, right) else None
    if isinstance(right, Unknown):
        return equal(right, left)
    if isinstance(left, Null) or isinstance(right, Null):
        return isinstance(left, Null) and isinstance(right, Null)
    if isinstance(left, Real) or isinstance(right, Real):
        return is_number(left) and is_number(right) and same_number(left, right)
    left_type, right_type = type_of(left), type_of(right)
    if is_wholly_known(left) and is_wholly_known(right):
        return left_type == right_type and identity(left) == identity(right)
    if has_any(left_type) or has_any(right_type):
        return None if may_match(left_type, right_type) else False
    if left_type != right_type:
        return False
    return _equal_in_part(left, right)


def _excludes(unknown: Unknown, other: Value) -> bool:
    """Whether what is known about an unknown rules out that it is `other`."""
    if isinstance(other, (Unknown, Null)):
        return unknown.not_null and isinstance(other, Null)
    if not may_match(unknown.type, type_of(other)):
        return not has_any(unknown.type) and not has_unsure_type(unknown)
    if isinstance(other, str):
        return not other.startswith(unknown.prefix)
    if is_number(other):
        measure = exact(other)
    elif isinstance(other, (Items, Members)) and is_wholly_known(other):
        measure = len(other)
    else:
        return False
    low, high = unknown.low, unknown.high
    return (low is not None and measure < exact(low)) or (
        high is not None and measure > exact(high)
    )


def may_match(a: Type, b: Type) -> bool:
    if ANY in (a, b):
        return True
    is_alike = (a.kind, a.names, len(a.parts)) == (b.kind, b.names, len(b.parts))
    return is_alike and all(map(may_match, a.parts, b.parts))


def _equal_in_part(left: Value, right: Value) -> bool | None:
    """Compare collections of one type, of which some item is unknown."""
    if isinstance(left, Set):
        return None
    if isinstance(left, Items) and isinstance(right, Items):
        if len(left) != len(right):
            return False
        return next((same for same in map(equal, left, right) if same is not True), True)
    # Terraform looks at attributes in no fixed order, so a difference may or may not show.
    assert isinstance(left, Members) and isinstance(right, Members)
    return False if type_of(left).kind in COLLECTIONS and len(left) != len(right) else None
