"""Lay out what `explain` prints: one function for each section."""

from collections import Counter
from collections.abc import Iterator

from scanner.analysis.explain import Call, Explanation, Problem, RepoExplanation, Root
from scanner.analysis.groups import calls_by_version, group_by, problems_by_cause, roots_by_backend
from scanner.analysis.hygiene import Check
from scanner.output.document import (
    Block,
    Bullets,
    Heading,
    Item,
    Paragraph,
    Span,
    Table,
    Text,
    code,
    dim,
)
from scanner.output.text import ago, plural

_MOST_ROWS = 10
_MOST_NAMES = 3
_LOCKING = {"on": Span("on", "good"), "off": Span("off", "warning"), "unknown": dim("unknown")}
_PINNING = {
    "exact": Span("exact", "good"),
    "range": Span("range"),
    "none": Span("unpinned", "warning"),
    "local": dim("local"),
    "unknown": dim("unknown"),
}


def explain_document(explanation: Explanation, everything: bool) -> Iterator[Block]:
    """Group and shorten long lists, unless `everything` is asked for."""
    limit = None if everything else _MOST_ROWS
    for repo in explanation.repos:
        yield from _overview(repo)
        yield from _not_known(repo, limit)
        yield from _diagnostics(repo.diagnostics, limit)
        yield from _roots(repo.roots, limit)
        yield from _calls(repo.module_calls, limit)
        yield from _score(repo)
        if everything:
            yield from _gaps(repo)


def _overview(repo: RepoExplanation) -> Iterator[Block]:
    commit = f"Commit {repo.commit[:12]}" if repo.commit else "No commit"
    changes = " with uncommitted changes" if repo.dirty else ""
    age = "" if repo.age_seconds is None else f", scanned {ago(repo.age_seconds)}"
    counts = repo.counts
    size = (
        f"{plural(counts.modules, 'module')} ({plural(len(repo.roots), 'root')}), "
        f"{plural(counts.resources, 'resource')}, "
        f"{plural(counts.lines, 'line')} in {plural(counts.files, 'file')}"
    )
    items = [Item(f"{commit}{changes}{age}"), Item(f"Owners: {', '.join(repo.owners)}")]
    if repo.score is None:
        items.append(Item("No Terraform"))
    else:
        score = Span(f"{repo.score:.1f}", "strong")
        items += [Item(size), Item(("Hygiene score ", score, " of 100"))]
    yield Heading(repo.repo, level=1)
    yield Bullets(items)


def _not_known(repo: RepoExplanation, limit: int | None) -> Iterator[Block]:
    items = []
    if repo.skipped_dirs is None:
        items.append(Item("These facts have no details, so locking and skipped paths are unknown."))
    elif repo.skipped_dirs:
        skipped = _names(repo.skipped_dirs, limit and _MOST_NAMES)
        items.append(Item((f"{plural(len(repo.skipped_dirs), 'directory')} skipped: ", *skipped)))
    if unknown := sum(call.source_kind == "unknown" for call in repo.module_calls):
        items.append(Item(f"{plural(unknown, 'module call')} with an unknown source, not scored"))
    if items:
        yield Heading("Skipped or unknown")
        yield Bullets(items)


def _diagnostics(problems: list[Problem], limit: int | None) -> Iterator[Block]:
    if not problems:
        return
    groups = problems_by_cause(problems)
    severities = Counter(sorted(problem.severity for problem in problems))
    yield Heading(f"Diagnostics: {', '.join(plural(n, name) for name, n in severities.items())}")
    items = []
    for group in groups[:limit]:
        first = group[0]
        severity = Span(first.severity, "error" if first.severity == "error" else "warning")
        places = _names([_place(each) for each in group], limit and _MOST_NAMES)
        notes: list[Text] = [places, dim(first.detail)] if first.detail else [places]
        items.append(Item((severity, f": {first.summary}"), notes))
    yield Bullets(items)
    yield from _more(sum(map(len, groups[len(items) :])), "diagnostic")


def _roots(roots: list[Root], limit: int | None) -> Iterator[Block]:
    if not roots:
        return
    yield Heading(f"Roots: {len(roots):,}")
    groups = roots_by_backend(roots)
    if limit and len(roots) > limit:
        grouped = [
            (f"{len(group):,}", *_state(group[0]), code(group[0].module))
            for group in groups[:limit]
        ]
        yield Table(("Roots", "Backend", "Locking", "For example"), grouped, numeric=(0,))
        yield from _more(len(roots) - len(grouped), "root")
        return
    rows = [
        (code(root.module), *_state(root), root.required_version or dim("any"), _owners(root))
        for root in roots
    ]
    yield Table(("Root", "Backend", "Locking", "Terraform", "Owners"), rows)


def _state(root: Root) -> tuple[Text, Text]:
    if root.library:
        return dim("library"), dim("-")
    return root.backend or dim("none"), _LOCKING[root.locking]


def _owners(root: Root) -> str:
    return ", ".join(root.owners)


def _calls(calls: list[Call], limit: int | None) -> Iterator[Block]:
    if not calls:
        return
    counts = Counter(map(_pinning, calls))
    kinds = (f"{counts[name]:,} {span.text}" for name, span in _PINNING.items() if counts[name])
    yield Heading(f"Module calls: {', '.join(kinds)}")
    groups = calls_by_version(calls)
    yield Bullets([_call_group(group, limit is None) for group in groups[:limit]])
    yield from _more(sum(map(len, groups[limit:])) if limit else 0, "call")


def _call_group(calls: list[Call], everything: bool) -> Item:
    first = calls[0]
    version = (" ", code(first.version)) if first.version else ()
    if everything or len(calls) == 1:
        places = (" in ", *_names([_place(call) for call in calls], None))
    else:
        places = (f" in {plural(len(calls), 'call')}, such as ", code(_place(first)))
    return Item(code(first.address), [(_PINNING[_pinning(first)], *version, *places)])


def _pinning(call: Call) -> str:
    if call.source_kind in ("local", "unknown"):
        return call.source_kind
    return call.pinned or "unknown"


def _score(repo: RepoExplanation) -> Iterator[Block]:
    if repo.score is None:
        return
    rows = [
        (
            check.name,
            Span(check.status, "good" if check.status == "pass" else "warning"),
            f"{check.passed:,}/{check.total:,}",
            f"{check.weight:g}",
            _gain(check),
        )
        for check in repo.checks
    ]
    yield Heading(f"Hygiene score: {repo.score:.1f}, the weighted mean of these rates")
    yield Table(("Check", "Status", "Rate", "Weight", "If fixed"), rows, numeric=(2, 3, 4))


def _gain(check: Check) -> str:
    if check.status == "pass" or not check.weight:
        return ""
    return f"+{check.gain:.1f}" if check.gain else "<0.1"


def _gaps(repo: RepoExplanation) -> Iterator[Block]:
    for gaps in group_by(repo.gaps, lambda gap: gap.lacks):
        yield Heading(f"No {gaps[0].lacks}: {len(gaps):,}")
        yield Bullets(
            [
                Item(code(group[0].module), [_names([gap.address for gap in group], None)])
                for group in group_by(gaps, lambda gap: gap.module)
            ]
        )


def _place(row: Call | Problem) -> str:
    return f"{row.file}:{row.line}" if row.file and row.line else row.file or row.module


def _names(names: list[str], limit: int | None) -> tuple[str | Span, ...]:
    shown = names[:limit]
    parts = [part for name in shown for part in (Span(", "), code(name))][1:]
    if len(names) > len(shown):
        parts.append(Span(f" and {len(names) - len(shown):,} more"))
    return tuple(parts)


def _more(count: int, noun: str) -> Iterator[Block]:
    if count:
        yield Paragraph(
            (dim(f"{plural(count, f'more {noun}')}: "), code("--all"), dim(" lists them."))
        )
