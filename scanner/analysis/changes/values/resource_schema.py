"""What is known of how a provider takes the arguments of one type of resource."""

import json
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal

from scanner.analysis.changes.values.verdicts import ValueVerdict
from scanner.facts.evaluated import BUILT_IN_TYPE, ArgumentPath, Datum, Evaluated
from scanner.terraform.replacements import Argument, argument_of

Effect = Literal["replace", "update", "unknown"]
Replaces = Mapping[str, Sequence[str]]
"""What the config adds to the replacement table."""

_NOT_IN_TABLE = Argument("unknown", False, False, False, None)
_BUILT_IN: dict[str, Effect] = {"input": "update", "triggers_replace": "replace"}
# Arguments that a provider reads as JSON. Elsewhere, as in a file's content, the layout may count.
_JSON_NAMES = re.compile(r"policy|policies|json|definition|pattern|document|dashboard|schema")


class ResourceSchema:
    def __init__(self, instance: Evaluated, replaces: Replaces) -> None:
        self._type = instance.type
        self._replacing = [tuple(each.split(".")) for each in replaces.get(instance.type, ())]
        self.is_provided = instance.kind == "managed" and instance.type != BUILT_IN_TYPE
        """Whether a provider converts its arguments, and fills in those that are unset."""

    def entry(self, path: ArgumentPath) -> Argument:
        names = _names(path)
        if self._type == BUILT_IN_TYPE:
            return _NOT_IN_TABLE._replace(effect=_BUILT_IN.get(names[0], "unknown"))
        entry = argument_of(self._type, names) or _NOT_IN_TABLE
        if any(names[: len(each)] == each for each in self._replacing):
            return entry._replace(effect="replace")
        return entry._replace(effect="update") if names[0] == "timeouts" else entry

    def effect(self, path: ArgumentPath, entry: Argument) -> Effect:
        """Give the effect of a change inside an argument. The config may name just a part of it."""
        names = _names(path)
        if any(names[: len(each)] == each for each in self._replacing):
            return "replace"
        holds_named_part = any(each[: len(names)] == names for each in self._replacing)
        return "unknown" if holds_named_part and entry.effect == "update" else entry.effect

    def is_as_unset(self, entry: Argument, old: Datum, new: Datum) -> bool:
        """Whether adding or removing an argument changes nothing, as when it is the default."""
        if not self.is_provided:
            return False
        if new is None or (entry.is_block and new == []):
            return entry.is_computed or _is_default(old, entry)
        return old is None and _is_default(new, entry)

    def may_hold_already(self, path: ArgumentPath, entry: Argument, old: Datum) -> bool:
        """Whether an argument that was unset may already have a value that the cloud chose.

        A cloud chooses a zone or a key, but never a snapshot to restore.
        """
        is_chosen = entry.is_computed and "snapshot" not in str(path[-1])
        return self.is_provided and is_chosen and (old is None or (entry.is_block and old == []))

    def as_provider_reads(self, path: ArgumentPath, old: Datum, new: Datum) -> ValueVerdict:
        """Judge two values that differ: a provider converts `"80"` and `80` to one type."""
        if _text(old) is None or _text(new) is None:
            return ValueVerdict.CHANGED
        if _text(old) == _text(new):
            return ValueVerdict.SAME
        if path[-1] == "location" and _as_location(old) == _as_location(new):
            return ValueVerdict.SAME
        if isinstance(old, str) and isinstance(new, str) and _is_same_json(old, new):
            is_parsed = any(map(_JSON_NAMES.search, _names(path)))
            return ValueVerdict.SAME if is_parsed else ValueVerdict.MAYBE
        return ValueVerdict.CHANGED


def _names(path: ArgumentPath) -> tuple[str, ...]:
    return tuple(step for step in path if isinstance(step, str))


def _is_default(value: Datum, entry: Argument) -> bool:
    """Where the table has no default, `false` or `0` may well differ from it."""
    if entry.default is not None:
        return _text(value) == _text(entry.default)
    return value in ([], {}) or (value == "" and entry.is_computed)


def _text(value: Datum) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return str(value) if isinstance(value, str | int | Decimal) else None


def _as_location(value: Datum) -> str:
    """Azure reads `West Europe` as `westeurope`, and Google reads `eu` as `EU`."""
    return str(value).lower().replace(" ", "")


def _is_same_json(old: str, new: str) -> bool:
    if not old.lstrip().startswith(("{", "[")):
        return False
    try:
        before, after = (json.dumps(json.loads(text), sort_keys=True) for text in (old, new))
    except (ValueError, RecursionError):
        return False
    return before == after
