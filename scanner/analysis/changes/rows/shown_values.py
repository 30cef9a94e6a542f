"""Word the differences between two instances' arguments, without any secret."""

import json
import re
from collections.abc import Iterable
from typing import Any

from scanner.analysis.changes.model import SENSITIVE, UNKNOWN, ArgumentChange
from scanner.analysis.changes.values.arguments import Difference
from scanner.facts.evaluated import ArgumentPath, Datum, Derived, Hidden, ProviderAttribute

_MOST_ARGUMENTS = 100
_IS_NAME = re.compile(r"[A-Za-z_(][\w()-]*").fullmatch


def shown_differences(found: Iterable[Difference]) -> list[ArgumentChange]:
    """Give each once, however many instances have it: first those that replace, or may."""
    rows: dict[str, ArgumentChange] = {}
    for each in found:
        row = ArgumentChange(spell_path(each.path), *_both(each.before, each.after), each.forces)
        rows.setdefault(repr(row), row)
    order = {True: 0, None: 1, False: 2}
    return sorted(rows.values(), key=lambda row: order[row.forces])[:_MOST_ARGUMENTS]


def spell_path(path: ArgumentPath) -> str:
    steps = (
        f".{step}" if _IS_NAME(str(step)) else f"[{json.dumps(step, ensure_ascii=False)}]"
        for step in path
    )
    return "".join(steps).removeprefix(".")


def _both(before: Datum, after: Datum) -> tuple[Any, Any]:
    """What is a secret on one side is one on the other too."""
    if _holds_secret(before) or _holds_secret(after):
        return None if before is None else SENSITIVE, None if after is None else SENSITIVE
    return _shown(before), _shown(after)


def _holds_secret(value: Datum) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_secret, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Hidden)


def _shown(value: Datum) -> Any:
    if isinstance(value, dict):
        return {key: _shown(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_shown, value))
    return UNKNOWN if isinstance(value, ProviderAttribute | Derived) else value
