"""Changes for people: the worst first, each cause once, with its roots and its fix."""

from collections.abc import Sequence
from typing import NamedTuple

from scanner.analysis.changes.model import Change
from scanner.analysis.review.rows import Group, Row, grouped
from scanner.output.document import Block, Bullets, Code, Item, Paragraph, Span, Text, code, dim
from scanner.output.phrases import Parts, names, place, prose
from scanner.output.text import plural

_MOST_PROBLEMS = 25
_MOST_NOTES = 8
_MOST_ROWS_FOR_A_FIX = 4
_MOST_NAMES = 3


class _Style(NamedTuple):
    show_all: bool
    with_repo: bool
    with_roots: bool
    """False where all is about the root at the top of the repo, whose name `.` says nothing."""


def change_blocks(changes: Sequence[Change], *, show_all: bool, with_repo: bool) -> list[Block]:
    """Unless `show_all`, creates are one row and long lists are cut short."""
    style = _Style(show_all, with_repo, any(each.module != "." for each in changes))
    creates = [] if show_all else [each for each in changes if each.action == "create"]
    groups = grouped(each for each in changes if show_all or each.action != "create")
    problems = [group for group in groups if group.rows[0][0].severity != "note"]
    notes = groups[len(problems) :]
    left = [] if show_all else problems[_MOST_PROBLEMS:] + notes[_MOST_NOTES:]
    if not show_all:
        problems, notes = problems[:_MOST_PROBLEMS], notes[:_MOST_NOTES]
    blocks: list[Block] = []
    for group in problems:
        blocks += _group(group, style)
    items = [_item(row, style) for group in notes for row in group.rows]
    if creates:
        items.append(_creates(creates))
    if items:
        blocks.append(Bullets(items))
    if left:
        more = plural(sum(len(row) for group in left for row in group.rows), "more change")
        blocks.append(Paragraph(dim(f"And {more}, which --all lists.")))
    return blocks


def _group(group: Group, style: _Style) -> list[Block]:
    shown = group.rows if style.show_all else group.rows[:_MOST_ROWS_FOR_A_FIX]
    items = [_item(row, style) for row in shown]
    if hidden := len(group.rows) - len(shown):
        items.append(Item(dim(f"And {hidden:,} more with the same fix, which --all lists.")))
    if not group.hcl:
        return [Bullets(items)]
    last = items.pop()
    items.append(Item(last.text, [*last.notes, _paste(group)]))
    return [Bullets(items), Code(group.hcl, "hcl")]


def _paste(group: Group) -> Text:
    label = f"Fix for all {len(group.rows):,}:" if len(group.rows) > 1 else "Fix:"
    is_template = any(row[0].is_template for row in group.rows)
    verb = "Fill in this template, and add it to" if is_template else "Add this to"
    return dim(label), f" {verb} ", code(group.rows[0][0].paste_in or ""), ":"


def _item(row: Row, style: _Style) -> Item:
    first = row[0]
    addresses = list(dict.fromkeys(each.address or each.module for each in row))
    headline = [*_label(first), *names(addresses, 1)]
    if first.action == "move" and first.to:
        headline += [" to ", code(first.to)]
    notes = [prose(first.message), _where(row, style)]
    if style.show_all and first.address and len(addresses) > 1:
        notes += [(code(each.module), ": ", code(each.address)) for each in row]
    if first.fix and not first.paste_in:
        notes.append((dim("Fix:"), " ", *prose(first.fix)))
    return Item(tuple(headline), [note for note in notes if note])


def _label(change: Change) -> list[str | Span]:
    return [Span(change.severity, change.severity), " ", dim(f"{change.action}:"), " "]


def _where(row: Row, style: _Style) -> Parts:
    first = row[0]
    parts: list[str | Span] = [code(first.repo), " "] if style.with_repo else []
    if first.file:
        parts.append(code(place(first)))
    roots = list(dict.fromkeys(each.module for each in row))
    if not style.with_roots or roots == [(first.file or "").rpartition("/")[0] or "."]:
        return tuple(parts)  # The root goes without saying.
    count = f"{len(roots):,} roots:" if len(roots) > 1 else "the root"
    parts.append(f", in {count} " if first.file else f"In {count} ")
    return *parts, *names(roots, None if style.show_all else _MOST_NAMES)


def _creates(creates: list[Change]) -> Item:
    addresses = list(dict.fromkeys(each.address for each in creates))
    roots = len({(each.repo, each.module) for each in creates})
    where = f", in {roots:,} roots" if roots > 1 else ""
    return Item((*_label(creates[0]), *names(addresses, _MOST_NAMES), where))
