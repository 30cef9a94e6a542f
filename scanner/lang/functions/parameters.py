"""Parameters that many functions on collections have, and checks of their arguments."""

from scanner.lang.calling import Parameter
from scanner.lang.errors import Invalid
from scanner.lang.numbers import Number, whole
from scanner.lang.types import ANY, Type, described, list_type
from scanner.lang.values import Value, type_of

ANYTHING = Parameter(ANY, null=True, unknown=True, untyped=True, marked=True)
CONTAINER = Parameter(ANY, partly_unknown=True, marked=True, shallow=True)
"""A collection whose items are only moved, so they may be unknown and they keep their marks."""
ANY_LIST = list_type(ANY)

LISTS = ("list", "tuple")


def wrong_kind(value: Value, wanted: str) -> Invalid:
    return Invalid(f"{wanted} is required, not {described(type_of(value))}")


def checked_type(value: Value, kinds: tuple[str, ...]) -> Type:
    """Give the type of an argument, which must be of one of these kinds."""
    type = type_of(value)
    if type.kind not in kinds:
        *others, last = ("an object" if kind == "object" else f"a {kind}" for kind in kinds)
        raise wrong_kind(value, f"{', '.join(others)} or {last}")
    return type


def integer(number: Number, what: str) -> int:
    """Give a number that Terraform reads into 64 bits. `what` names it, as in `the index`."""
    value = whole(number)
    if value is None or not -(2**63) <= value < 2**63:
        raise Invalid(f"{what} must be a whole number that fits in 64 bits")
    return value
