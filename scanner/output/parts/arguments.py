"""An argument's change on one line: `engine: "mysql" -> "postgres"`."""

import json
import re
from collections.abc import Sequence
from typing import Any

from scanner.analysis.changes.model import SENSITIVE, UNKNOWN, ArgumentChange
from scanner.output.formats.document import Text, code, dim
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import Parts

_LONGEST_VALUE = 60
_CONTEXT = 15
# Terragrunt's block `generate "provider"` has the path `["generate.provider"]`.
_GENERATED = re.compile(r'\["generate\.([^"]++)"\]')


def argument_lines(arguments: Sequence[ArgumentChange], limit: int | None) -> list[Text]:
    shown = arguments[:limit]
    lines: list[Text] = [argument_line(each) for each in shown]
    if hidden := len(arguments) - len(shown):
        lines.append(dim(f"And {plural(hidden, 'more argument')}, which --all lists."))
    return lines


def argument_line(change: ArgumentChange) -> Parts:
    block = _GENERATED.fullmatch(change.path)
    name = code(f'generate "{block[1]}"' if block else change.path)
    before, after = _spelled(change.before), _spelled(change.after)
    if before == after:
        is_sure = after != UNKNOWN or change.forces
        return name, f" {'changes' if is_sure else 'may change'} {after}"
    before, after = _around_difference(before, after)
    return name, ": ", code(before), " -> ", code(after)


def _spelled(value: Any) -> str:
    if value is None or value in (UNKNOWN, SENSITIVE):
        return value or "(unset)"
    return json.dumps(value, ensure_ascii=False, default=str)


def _around_difference(before: str, after: str) -> tuple[str, str]:
    """Cut long values so that the first place where they differ shows."""
    if max(len(before), len(after)) <= _LONGEST_VALUE:
        return before, after
    pairs = enumerate(zip(before, after, strict=False))
    same = next((at for at, (a, b) in pairs if a != b), min(len(before), len(after)))
    start = max(same - _CONTEXT, 0)
    end = start + _LONGEST_VALUE
    first, second = (
        "..." * bool(start) + text[start:end] + "..." * (len(text) > end)
        for text in (before, after)
    )
    return first, second
