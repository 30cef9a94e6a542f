"""Which blocks `diff --write` takes from a report, and whether they did any good."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scanner.analysis.changes.model import Change

_IN_FILE = "# In "
# Each of these takes the place of a root's other rows, so it would hide their destroys.
_OBSTACLES = {"invalid": "Terraform would reject {}", "not_analysed": "{} could not be analysed"}


class _Subject(NamedTuple):
    root: str
    environment: str | None
    address: str


def proved_blocks(changes: Iterable[Change]) -> Iterator[tuple[str, str]]:
    """Give each block with its file. A fix that spans files names each in a comment."""
    for change in changes:
        if change.paste_in and not change.is_template:
            for block in change.fix.split("\n\n"):
                first, _, rest = block.partition("\n")
                is_named = first.startswith(_IN_FILE)
                yield (first.removeprefix(_IN_FILE), rest) if is_named else (change.paste_in, block)


def why_not_to_write(before: Sequence[Change], after: Sequence[Change]) -> str | None:
    """Say what is wrong with an edit, from the reports without it and with it."""
    for action, outcome in _OBSTACLES.items():
        if new := _subjects(after, action) - _subjects(before, action):
            return f"with them, {outcome.format(min(each.root for each in new))}"
    if new := _subjects(after, "destroy") - _subjects(before, "destroy"):
        return f"they would destroy {min(each.address for each in new)}"
    lost, still_lost = (_subjects(each, "destroy", "replace").total() for each in (before, after))
    return None if still_lost < lost else "they would not prevent any destroy"


def _subjects(changes: Iterable[Change], *actions: str) -> Counter[_Subject]:
    return Counter(
        _Subject(each.module, each.environment, address)
        for each in changes
        if each.action in actions
        for address in each.instances or [each.address]
    )
