"""How a directory relates to the rest of its repo, and a repo to the others."""

from collections.abc import Iterable, Iterator, Sequence

from scanner.analysis.explain.groups import group_by
from scanner.analysis.explain.model import Branch, Caller, Context, Focus, Reader
from scanner.output.formats.document import (
    Bullets,
    Code,
    DocumentBlock,
    Heading,
    Item,
    Paragraph,
    Text,
    code,
)
from scanner.output.formats.text import plural, printable
from scanner.output.parts.phrases import more, names, owner_names, place

_ROOT_REASONS = {
    "backend": "it has a backend block",
    "cloud": "it has a cloud block",
    "provider": "a provider block sets more than alias and version",
    "root_overrides": "it matches scan.root_overrides",
    None: "it configures a provider or matches scan.root_overrides; the facts don't say which",
}
_CHILD = (
    "A child: it has no backend or cloud block, configures no provider, "
    "and is not in scan.root_overrides."
)
_NOT_ROOTS = {"child": _CHILD, "unit": "A Terragrunt unit."}
_LIBRARY = " It has no backend and is called, so it is a library: rules about roots skip it."
_MARKS = {"above": "calls shown above", "cycle": "cycle", "missing": "not scanned"}
_TREE_ROWS_PER_ROW = 3
_DEEPEST_INDENT = 20
_MOST_NAMES = 3


def focus(module: Focus, limit: int | None) -> Iterator[DocumentBlock]:
    reason = _NOT_ROOTS.get(module.kind) or f"A root: {_ROOT_REASONS[module.root_reason]}."
    yield Paragraph(reason + (_LIBRARY if module.library else ""))
    yield from _call_tree(module.call_tree, limit and limit * _TREE_ROWS_PER_ROW)
    yield Heading(f"Callers in this repo: {_count(module.callers)}")
    if shown := module.callers[:limit]:
        yield Bullets([Item((code(place(call)), " as ", code(call.name))) for call in shown])
        yield from more(len(module.callers) - len(shown), "caller")
    if roots := module.reached_from:
        yield Paragraph(
            (f"A change here affects {plural(len(roots), 'root')}: ", *names(roots, limit))
        )


def _count(rows: Sequence[object]) -> str:
    return f"{len(rows):,}" if rows else "none"


def _call_tree(tree: list[Branch], limit: int | None) -> Iterator[DocumentBlock]:
    yield Heading(f"Call tree: {plural(len(tree), 'call') if tree else 'no calls'}")
    if shown := tree[:limit]:
        yield Code("\n".join(map(_branch, shown)))
        yield from more(len(tree) - len(shown), "call")


def _branch(branch: Branch) -> str:
    call = branch.call
    indent = "  " * min(branch.depth - 1, _DEEPEST_INDENT)
    is_unpinned = call.pinned == "none" and call.source_kind != "unknown"
    mark = _MARKS.get(branch.expansion) or ("unpinned" if is_unpinned else call.version)
    return printable(f"{indent}{call.name} -> {call.address}{f' ({mark})' if mark else ''}")


def context(found: Context, limit: int | None) -> Iterator[DocumentBlock]:
    readers = [(each.target, _reader(each)) for each in found.state_readers]
    yield from _uses("Readers of its state", found, readers, _unseen_readers(found, limit), limit)
    callers = [(each.target, _caller(each)) for each in found.module_callers]
    yield from _uses("Callers of its modules", found, callers, _unseen_callers(found), limit)


def _uses(
    title: str,
    found: Context,
    rows: list[tuple[str, Text]],
    doubts: Iterable[Text],
    limit: int | None,
) -> Iterator[DocumentBlock]:
    """Say `none` only where nothing could hide one."""
    if not found.other_repos:
        yield Heading(f"{title} in other repos: unknown, as the facts hold no other repo")
        return
    reasons = list(map(Item, doubts))
    count = _count(rows)
    if reasons:
        count = f"at least {count}" if rows else "can't tell"
    yield Heading(f"{title} in {plural(found.other_repos, 'other repo')}: {count}")
    yield from _by_target(rows, limit)
    if reasons:
        yield Paragraph("There may be more:" if rows else "None was found, but there may be some:")
        yield Bullets(reasons)


def _unseen_readers(found: Context, limit: int | None) -> Iterator[Text]:
    if roots := found.unknown_states:
        start = f"The facts don't say where the state is for {plural(len(roots), 'root')}: "
        yield start, *names(roots, limit and _MOST_NAMES)
    if found.unknown_reads:
        blocks = plural(found.unknown_reads, "block")
        yield f"Other repos read a state that the facts don't name, in {blocks}"
    if found.without_details:
        yield f"The facts of {plural(found.without_details, 'other repo')} don't record state"
    yield from _partly_read(found)


def _unseen_callers(found: Context) -> Iterator[Text]:
    if found.unknown_calls:
        yield f"Other repos have {plural(found.unknown_calls, 'call')} to an unknown source"
    yield from _partly_read(found)


def _partly_read(found: Context) -> Iterator[Text]:
    if found.partly_read:
        directories = plural(found.partly_read, "directory")
        yield f"Other repos have {directories} with a broken or unread file"


def _by_target(rows: list[tuple[str, Text]], limit: int | None) -> Iterator[DocumentBlock]:
    groups = group_by(rows, lambda row: row[0])[:limit]
    each = limit and max(limit // max(len(groups), 1), 2)
    items = [Item(code(group[0][0]), [text for _, text in group[:each]]) for group in groups]
    if items:
        yield Bullets(items)
        yield from more(len(rows) - sum(len(item.notes) for item in items), "use")


def _reader(reader: Reader) -> Text:
    return code(reader.repo), " ", code(place(reader)), f" ({owner_names(reader.owners)})"


def _caller(caller: Caller) -> Text:
    call = caller.call
    version = (" at ", code(call.version)) if call.version else (" unpinned",)
    return code(caller.repo), " ", code(place(call)), *version, f" ({owner_names(caller.owners)})"
