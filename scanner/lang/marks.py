"""Put marks on values, and take them off. They say that a value is sensitive or ephemeral."""

from scanner.lang.collections import with_items
from scanner.lang.values import Items, Marked, Members, Value, summary_of


def marked(value: Value, marks: int) -> Value:
    if not marks:
        return value
    if isinstance(value, Marked):
        return Marked(value.value, value.marks | marks)
    return Marked(value, marks)


def unmarked(value: Value) -> tuple[Value, int]:
    """Take off a value's own marks. Those of its items stay."""
    return (value.value, value.marks) if isinstance(value, Marked) else (value, 0)


def unmarked_deep(value: Value) -> tuple[Value, int]:
    marks = summary_of(value).marks
    return (_stripped(value) if marks else value), marks


def _stripped(value: Value) -> Value:
    if isinstance(value, Marked):
        value = value.value
    if isinstance(value, (Items, Members)) and summary_of(value).marks:
        return with_items(value, _stripped)
    return value
