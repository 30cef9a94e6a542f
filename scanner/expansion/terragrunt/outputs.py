"""A unit's outputs, as the units that depend on it get them."""

from typing import Any

from scanner.expansion.publishing import Publisher
from scanner.expansion.repetition import main_cause
from scanner.expansion.results import Results
from scanner.lang.collections import with_items
from scanner.lang.types import ANY
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    Cause,
    Derivation,
    Items,
    Marked,
    Members,
    Null,
    Object,
    Partial,
    Unknown,
    Value,
    is_wholly_known,
    type_of,
)
from scanner.repos.tree import as_text

OF_UNIT = " of the unit "


def unknown_outputs(unit: str, why: str, *inputs: Value) -> Value:
    cause = Cause("module", f"an output{OF_UNIT}{as_text(unit)}", why)
    return unknown_from("outputs", Unknown(ANY, cause), *inputs)


def outputs_of(results: Results, unit: str) -> Value:
    if results.root is None:
        # Any of them may change with its source, or with any input.
        causes = (each.cause.subject for each in results.undecided.values())
        return unknown_outputs(unit, "which is undecided", Object(results.named), *causes)
    outputs, publisher = Object(), Publisher(results) if results.outputs else None
    for name, value in results.outputs.items():
        if publisher and not isinstance(value, Null):  # A state holds no null output.
            is_secret = _holds_true(publisher.output(name, value).sensitive)
            outputs[name] = _hidden(value, unit, name) if is_secret else _foreign(value, unit)
    if results.root.is_whole:
        return outputs
    rest = unknown_outputs(unit, "which may be in a file that was not read")
    return Partial(ANY, Derivation("outputs", (rest,)), True, members=outputs)


def _holds_true(mask: Any) -> bool:
    if isinstance(mask, dict | list):
        return any(map(_holds_true, mask.values() if isinstance(mask, dict) else mask))
    return bool(mask)


def _hidden(value: Value, unit: str, name: str) -> Value:
    """Terragrunt drops the mark, and the other unit's names don't say that it is a secret."""
    cause = Cause("secret", f"output.{name}{OF_UNIT}{as_text(unit)}", "which holds a secret")
    return unknown_from("output", Unknown(ANY, cause), value)


def _foreign(value: Value, unit: str) -> Value:
    """Name the unit in each unknown's origin: two units may have resources of one address."""
    if isinstance(value, Items | Members) and not is_wholly_known(value):
        return with_items(value, lambda item: _foreign(item, unit))
    if not isinstance(value, Unknown | Marked):
        return value
    cause = main_cause(value)
    if OF_UNIT not in cause.subject:
        kind = "outside" if cause.kind == "error" else cause.kind
        cause = Cause(kind, f"{cause.subject}{OF_UNIT}{as_text(unit)}", cause.why)
    origin = Derivation("output", (Unknown(ANY, cause), unit, value))
    if isinstance(value, Partial):
        members = {name: _foreign(each, unit) for name, each in value.members.items()}
        return Partial(ANY, origin, True, members=members)
    return Unknown(type_of(value), origin)
