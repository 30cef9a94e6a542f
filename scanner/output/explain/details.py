"""The sections below the first screen: the lists."""

from collections import Counter
from collections.abc import Iterator

from scanner.analysis.explain.groups import (
    calls_by_version,
    problems_by_cause,
    roots_by_backend,
)
from scanner.analysis.explain.model import (
    Call,
    Problem,
    RepoExplanation,
    Root,
    RootEnvironment,
    Unit,
)
from scanner.analysis.findings.model import Finding
from scanner.output.explain.first_screen import MOST_CAUSES
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Heading,
    Item,
    Paragraph,
    Span,
    Table,
    Text,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.parts.findings import finding_items
from scanner.output.parts.phrases import more, names, owner_names, place

_MOST_NAMES = 3
_STATE_UNKNOWN = (
    "A state is unknown if the backend's settings don't locate it. Look for a setting that is "
    "missing, computed, a placeholder, or not valid (such as a bucket name that is too short)."
)
_LOCKING = {"on": Span("on", "good"), "off": Span("off", "warning"), "unknown": dim("unknown")}
_PINNING = {
    "exact": Span("exact", "good"),
    "range": Span("range"),
    "ref": Span("branch or movable tag"),
    "none": Span("unpinned", "warning"),
    "local": dim("local"),
    "unknown": dim("unknown"),
}


def diagnostics(problems: list[Problem], limit: int | None) -> Iterator[DocumentBlock]:
    if not problems:
        return
    groups = problems_by_cause(problems)
    severities = Counter(sorted(problem.severity for problem in problems))
    yield Heading(f"Diagnostics: {', '.join(plural(n, name) for name, n in severities.items())}")
    items = []
    for group in groups[:limit]:
        first = group[0]
        severity = Span(first.severity, "error" if first.severity == "error" else "warning")
        places = names([place(each) for each in group], limit and _MOST_NAMES)
        notes: list[Text] = [places, dim(first.detail)] if first.detail else [places]
        items.append(Item((severity, f": {first.summary}"), notes))
    yield Bullets(items)
    yield from more(sum(map(len, groups[len(items) :])), "diagnostic")


def roots(found: list[Root], limit: int | None) -> Iterator[DocumentBlock]:
    if not found:
        return
    yield Heading(f"Roots: {len(found):,}")
    groups = roots_by_backend(found)
    if limit and len(found) > limit:
        grouped = [
            (f"{len(group):,}", *_state(group[0]), code(group[0].module))
            for group in groups[:limit]
        ]
        yield Table(("Roots", "Backend", "Locking", "For example"), grouped, numeric=(0,))
        yield from more(len(found) - len(grouped), "root")
        return
    rows = [
        (
            code(root.module),
            *_state(root),
            root.required_version or dim("any"),
            owner_names(root.owners),
        )
        for root in found
    ]
    yield Table(("Root", "Backend", "Locking", "Terraform", "Owners"), rows)


def _state(root: Root) -> tuple[Text, Text]:
    if root.library:
        return dim("library"), dim("-")
    if root.run_by_terragrunt and root.locking == "unknown":
        return dim("Terragrunt's"), dim("-")
    return root.backend or dim("none"), _LOCKING[root.locking]


def units(found: list[Unit], limit: int | None) -> Iterator[DocumentBlock]:
    if not found:
        return
    yield Heading(f"Terragrunt units: {len(found):,}")
    rows = [
        (
            code(unit.module),
            unit.backend or dim("unknown"),
            _LOCKING[unit.locking],
            owner_names(unit.owners),
        )
        for unit in found[:limit]
    ]
    yield Table(("Unit", "Backend", "Locking", "Owners"), rows)
    yield from more(len(found) - len(rows), "unit")


def environments(repo: RepoExplanation, limit: int | None) -> Iterator[DocumentBlock]:
    """List those of the one directory that is explained. A unit speaks for the root it runs."""
    holders: list[Root | Unit] = [*repo.units, *repo.roots]
    if not (found := holders and holders[0].environments):
        return
    how = "from config" if found[0].found_by == "config" else "found by convention"
    yield Heading(f"Environments: {len(found):,}, {how}")
    yield Bullets(list(map(_environment, found[:limit])))
    yield from more(len(found[limit:]) if limit else 0, "environment")
    if not all(each.state for each in found[:limit]):
        yield Paragraph(dim(_STATE_UNKNOWN))


def _environment(environment: RootEnvironment) -> Item:
    state = code(environment.state) if environment.state else dim("unknown")
    workspace = (", workspace ", code(environment.workspace)) if environment.workspace else ()
    notes: list[Text] = [("State ", state, *workspace, ", locking ", _LOCKING[environment.locking])]
    if environment.files:
        notes.append(("Files: ", *names(environment.files, None)))
    return Item(code(environment.name) if environment.name else dim("no name"), notes)


def calls(found: list[Call], limit: int | None) -> Iterator[DocumentBlock]:
    if not found:
        return
    counts = Counter(map(_pinning, found))
    kinds = (f"{counts[name]:,} {span.text}" for name, span in _PINNING.items() if counts[name])
    yield Heading(f"Module calls: {', '.join(kinds)}")
    groups = calls_by_version(found)
    yield Bullets([_call_group(group, limit is None) for group in groups[:limit]])
    yield from more(sum(map(len, groups[limit:])) if limit else 0, "call")


def _call_group(calls: list[Call], everything: bool) -> Item:
    first = calls[0]
    version = (" ", code(first.version)) if first.version else ()
    if everything or len(calls) == 1:
        places = (" in ", *names([place(call) for call in calls], None))
    else:
        places = (f" in {plural(len(calls), 'call')}, such as ", code(place(first)))
    address = code(first.address) if first.address else dim("no source")
    return Item(address, [(_PINNING[_pinning(first)], *version, *places)])


def _pinning(call: Call) -> str:
    if call.source_kind in ("local", "unknown"):
        return call.source_kind
    if call.source_kind == "git" and call.pinned == "range":
        return "ref"
    return call.pinned or "unknown"


def every_finding(causes: list[list[Finding]]) -> Iterator[DocumentBlock]:
    count = sum(map(len, causes))
    if count > len(causes[:MOST_CAUSES]):
        yield Heading(f"All findings: {count:,}")
        yield from finding_items(causes, limit=None, with_repo=False)
