"""Turn a value into JSON data with two masks, and take out whatever must not be shown."""

from decimal import Decimal
from typing import Any, NamedTuple

from scanner.lang.numbers import Real, as_decimal
from scanner.lang.values import Items, Marked, Members, Null, Unknown, Value, summary_of


class Masked(NamedTuple):
    """A mask is True, False, or a list or an object of masks."""

    data: Any
    unknown: Any
    sensitive: Any


def as_data(value: Value) -> Any:
    """Give all that is known of a value, its secrets too."""
    if isinstance(value, (str, bool)):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Members):
        return {
            key: each if type(each := value[key]) is str else as_data(each) for key in sorted(value)
        }
    if isinstance(value, Items):
        return [as_data(item) for item in value]
    if isinstance(value, Marked):
        return as_data(value.value)
    return _number(value) if isinstance(value, Real) else None


def _number(number: Real) -> int | float | Decimal:
    exact = as_decimal(number)
    if exact == exact.to_integral_value():
        return int(exact)
    return float(exact) if Decimal(repr(float(exact))) == exact else exact


def masked(value: Value, data: Any, secrets: Any) -> Masked:
    """`data` is `as_data(value)`, and `secrets` masks what is taken for a secret in it."""
    if isinstance(value, Marked):
        return Masked(None, isinstance(value.value, Unknown), True)
    if isinstance(value, Unknown):
        return Masked(None, True, False)
    if secrets is True and not isinstance(value, Null):
        return Masked(None, False, True)
    summary = summary_of(value)
    if not (secrets or summary.has_unknown or summary.marks):
        return Masked(data, False, False)
    if isinstance(value, Members):
        return _masked_object(value, data, secrets or {})
    if not isinstance(value, Items):
        return Masked(data, False, False)
    parts = list(map(masked, value, data, secrets or [False] * len(value)))
    unknown, sensitive = [part.unknown for part in parts], [part.sensitive for part in parts]
    return Masked(
        [part.data for part in parts], any(unknown) and unknown, any(sensitive) and sensitive
    )


def _masked_object(value: Members, data: dict[str, Any], secrets: dict[str, Any]) -> Masked:
    shown, unknown, sensitive = {}, {}, {}
    for key, member in data.items():
        if isinstance(value[key], (str, int)) and key not in secrets:
            shown[key] = member
            continue
        part = masked(value[key], member, secrets.get(key))
        if part.unknown is not True and part.sensitive is not True:
            shown[key] = part.data
        if part.unknown:
            unknown[key] = part.unknown
        if part.sensitive:
            sensitive[key] = part.sensitive
    return Masked(shown, unknown or False, sensitive or False)


def marked_parts(value: Value) -> list[Value]:
    """Give the parts of a value that are sensitive or ephemeral."""
    if isinstance(value, Marked):
        return [value.value]
    if not (isinstance(value, (Items, Members)) and summary_of(value).marks):
        return []
    items = value.values() if isinstance(value, Members) else value
    return [part for item in items for part in marked_parts(item)]
