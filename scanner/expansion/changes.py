"""Remember what functions made of texts, which may later turn out to be secrets."""

from scanner.lang.marks import unmarked
from scanner.lang.values import Items, Members, Value
from scanner.secrets.functions import changed_argument

Changes = dict[tuple[str, str | int], Value]
"""Each result, by the text and the result. A collection is told apart by its `id`."""


def note_change(changes: Changes, function: str, arguments: list[Value], result: Value) -> None:
    if (argument := changed_argument(function, arguments)) is None:
        return
    text, result = unmarked(argument)[0], unmarked(result)[0]
    if isinstance(text, str) and isinstance(result, str | Items | Members) and result != text:
        changes[text, result if isinstance(result, str) else id(result)] = result
