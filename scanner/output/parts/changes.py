"""Changes for people: the worst first, each cause once, with its roots and its fix."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scanner.analysis.changes.model import Change
from scanner.analysis.review.rows import Row, RowGroup, grouped
from scanner.facts.evaluated import UNIT_ADDRESS
from scanner.output.formats.document import (
    Bullets,
    Code,
    DocumentBlock,
    Item,
    Paragraph,
    Span,
    Text,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.parts.arguments import argument_line, argument_lines
from scanner.output.parts.phrases import Parts, directory, names, place, prose

_MOST_PROBLEMS = 25
_MOST_NOTES = 8
_MOST_ROWS_FOR_A_FIX = 4
_MOST_NAMES = 3
_MOST_FOLDED = 5
_FOLDED = ("update", "create")
LOSSES = ("destroy", "replace")


class _Style(NamedTuple):
    show_all: bool
    with_repo: bool
    with_roots: bool
    """False where all is about the root at the top of the repo, whose name `.` says nothing."""

    def limit(self, most: int) -> int | None:
        return None if self.show_all else most


def change_blocks(
    changes: Sequence[Change], *, show_all: bool, with_repo: bool
) -> list[DocumentBlock]:
    """Unless `show_all`, updates and creates are one row each, and long lists are cut short."""
    style = _Style(show_all, with_repo, any(each.module != "." for each in changes))
    folded = () if show_all else _FOLDED
    groups = grouped(each for each in changes if each.action not in folded)
    problems = [group for group in groups if group.rows[0][0].severity != "note"]
    notes = groups[len(problems) :]
    left = [] if show_all else problems[_MOST_PROBLEMS:] + notes[_MOST_NOTES:]
    if not show_all:
        problems, notes = problems[:_MOST_PROBLEMS], notes[:_MOST_NOTES]
    blocks: list[DocumentBlock] = []
    for group in problems:
        blocks += _group(group, style)
    items = [_item(row, style) for group in notes for row in group.rows]
    for action, fold in zip(folded, (_updates, _creates), strict=False):
        if alike := [each for each in changes if each.action == action]:
            items.append(fold(alike, style))
    if items:
        blocks.append(Bullets(items))
    if left:
        more = plural(sum(len(row) for group in left for row in group.rows), "more change")
        blocks.append(Paragraph(dim(f"And {more}, which --all lists.")))
    return blocks


def counted(changes: Iterable[Change], action: str) -> str:
    """Give `1 module call and 2 resources`, or nothing."""
    kinds: Counter[str] = Counter()
    for each in changes:
        if each.action == action:
            kinds["module call" if each.is_of_call else "resource"] += len(each.instances or [each])
    return " and ".join(plural(count, kind) for kind, count in sorted(kinds.items()))


def losses(changes: Sequence[Change]) -> str:
    """Give `destroy 1 resource and replace 2 resources`, or nothing."""
    counts = {action: counted(changes, action) for action in LOSSES}
    return " and ".join(f"{action} {what}" for action, what in counts.items() if what)


def _group(group: RowGroup, style: _Style) -> list[DocumentBlock]:
    shown = group.rows[: style.limit(_MOST_ROWS_FOR_A_FIX)]
    items = [_item(row, style) for row in shown]
    if hidden := len(group.rows) - len(shown):
        items.append(Item(dim(f"And {hidden:,} more with the same fix, which --all lists.")))
    if not group.hcl:
        return [Bullets(items)]
    last = items.pop()
    items.append(Item(last.text, [*last.notes, _paste(group)]))
    return [Bullets(items), Code(group.hcl, "hcl")]


def _paste(group: RowGroup) -> Text:
    label = f"Fix for all {len(group.rows):,}:" if len(group.rows) > 1 else "Fix:"
    is_template = any(row[0].is_template for row in group.rows)
    verb = "Fill in this template, and add it to" if is_template else "Add this to"
    return dim(label), f" {verb} ", code(group.rows[0][0].paste_in or ""), ":"


def _item(row: Row, style: _Style) -> Item:
    first = row[0]
    is_move = first.action == "move" and first.to
    is_by_block = is_move and first.to != first.address
    addresses = (
        list(dict.fromkeys(each.address for each in row)) if is_by_block else _addresses(row)
    )
    headline = [*_label(first), *names(addresses, style.limit(_MOST_NAMES))]
    if first.action == "undecided" and first.address == UNIT_ADDRESS:
        headline = [*_label(first), "the Terragrunt unit"]
    if is_move:
        headline += [" to ", code(first.to or "")]
    arguments = [each for each in first.arguments if each.forces] or first.arguments
    notes = [
        *argument_lines(first.arguments if style.show_all else arguments, style.limit(_MOST_NAMES)),
        prose(first.message),
    ]
    if first.file:
        notes.append((code(place(first)),))
    if style.show_all and first.address and len({each.address for each in row}) > 1:
        notes += [(directory(each.module), ": ", code(each.address)) for each in row]
    if first.fix and not first.paste_in:
        notes.append((dim("Fix:"), " ", *prose(first.fix)))
    where = _where(row, style) if first.address else _environments(row)
    return Item((*headline, *where), notes)


def _addresses(changes: Iterable[Change]) -> list[str]:
    """Name instances where they are known, and else their blocks."""
    each_own = (each.instances or [each.address or each.module] for each in changes)
    return list(dict.fromkeys(address for own in each_own for address in own))


def _label(change: Change) -> list[str | Span]:
    return [Span(change.severity, change.severity), " ", dim(f"{change.action}:"), " "]


def _where(row: Row, style: _Style) -> Parts:
    """Give ` in live/db (staging, production)`."""
    roots = list(dict.fromkeys(each.module for each in row))
    parts: list[str | Span] = [code(row[0].repo), " "] if style.with_repo else []
    if len(roots) > 1:
        parts.append(f"{len(roots):,} roots: ")
    if style.with_roots:
        parts += names(roots, style.limit(_MOST_NAMES))
    return *([" in "] if parts else []), *parts, *_environments(row)


def _environments(row: Row) -> Parts:
    found = list(dict.fromkeys(each.environment for each in row if each.environment))
    return (f" ({', '.join(found)})",) if found else ()


def _updates(updates: list[Change], style: _Style) -> Item:
    rows = [row for group in grouped(updates) for row in group.rows]
    notes: list[Text] = []
    for row in rows[:_MOST_FOLDED]:
        arguments = row[0].arguments
        what = (": ", *argument_line(arguments[0])) if arguments else ()
        more = f", and {len(arguments) - 1:,} more" if len(arguments) > 1 else ""
        notes.append((*names(_addresses(row), 1), *_where(row, style), *what, more))
    if hidden := len(rows) - len(notes):
        notes.append(dim(f"And {hidden:,} more, which --all lists."))
    count = sum(len(each.instances or [each]) for each in updates)
    return Item((*_label(updates[0]), f"{count:,} in place"), notes)


def _creates(creates: list[Change], style: _Style) -> Item:
    listed = names(_addresses(creates), _MOST_NAMES)
    return Item((*_label(creates[0]), *listed, *_where(creates, style)))
