"""The answer of `who-uses` as a document, as CSV, and as notes on what it leaves out."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import astuple

from scanner.analysis.repo.places import directory_in_words
from scanner.analysis.uses.model import Usage, Use, UseKind
from scanner.output.formats.csv_files import csv_text
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Heading,
    Item,
    Paragraph,
    Span,
    Text,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import more, place

_NOUNS = {"module": "call", "provider": "use", "resource": "block", "state": "reader"}
_UNCOUNTED = (
    "Instances can't be counted if a module's code was not fetched, or a count or for_each is "
    "unknown. 'tffacts expand' in the caller's repo gives each cause and its fix."
)
_MOST_ROWS = 20
_MOST_NAMES = 5


def uses_document(usage: Usage, everything: bool) -> Iterator[DocumentBlock]:
    if not usage.uses or usage.kind is None:
        yield Paragraph(("No uses of ", code(usage.query), "."))
        return
    noun, repos = _NOUNS[usage.kind], len({use.repo for use in usage.uses})
    total = f"{plural(len(usage.uses), noun)} in {plural(repos, 'repo')}"
    yield Paragraph((f"{usage.kind.capitalize()} ", code(usage.query), f": {total}."))
    for address, group in groupby(usage.uses, lambda use: use.address):
        yield Heading(address)
        for _, same_version in groupby(group, lambda use: (use.in_use, use.in_use or use.version)):
            uses = list(same_version)
            yield Paragraph(_summary(uses, noun))
            yield from _listing(uses, usage.kind, everything)
    if any(use.instances_undecided and not use.disabled for use in usage.uses):
        yield Paragraph(dim(_UNCOUNTED))


def _summary(uses: Sequence[Use], noun: str) -> Text:
    first, count = uses[0], plural(len(uses), noun)
    if disabled := sum(use.disabled for use in uses):
        count += f", {disabled:,} disabled"
    if first.written_by:
        writers = ", ".join(each.removesuffix(":.") for each in first.written_by)
        return (f"{count}. Written by ", code(writers), ".")
    if not (first.in_use or first.pinned):
        return f"{count}."
    is_tagged = all(use.version == f"v{first.in_use}" for use in uses)
    version = first.version if is_tagged else first.in_use or first.version
    parts = [Span(version or "No version", "strong")]
    if known := next((use for use in uses if use.latest), None):
        behind = f", {plural(known.behind, 'minor release')} behind" if known.behind else ""
        parts.append(Span(f" (latest {known.latest}{behind})"))
    if any(use.uncertain for use in uses):
        parts.append(Span(" (may match)", "warning"))
    return (*parts, f": {count}.")


def _listing(uses: Sequence[Use], kind: UseKind, everything: bool) -> Iterator[DocumentBlock]:
    """List by repo and owner. A path leaves no room for columns beside it."""
    shown = sorted(uses if everything else uses[:_MOST_ROWS], key=_team)
    yield Bullets(
        [
            Item(
                f"{repo}, owner {', '.join(owners)}",
                [_line(use, kind, everything) for use in group],
            )
            for (repo, owners), group in groupby(shown, _team)
        ]
    )
    yield from more(len(uses) - len(shown), _NOUNS[kind])


def _team(use: Use) -> tuple[str, list[str]]:
    return use.repo, use.owners


def _name(use: Use, kind: UseKind) -> str:
    match kind:
        case "module":
            return "Terragrunt unit" if (use.file or "").endswith(".hcl") else f"module.{use.name}"
        case "provider":
            return f"provider {use.name}"
        case "resource":
            return f"{use.address}.{use.name}"
        case "state":
            return f"data source {use.name}"


def _line(use: Use, kind: UseKind, everything: bool) -> Text:
    parts = [code(place(use)), Span(f" {_name(use, kind)}")]
    if use.in_use and use.version and use.version.lstrip("= v") != use.in_use:
        parts += [dim(", written as "), code(use.version)]
    if use.roots:
        parts.append(
            dim(f", reached from {_listed(list(map(directory_in_words, use.roots)), everything)}")
        )
    if use.disabled:
        parts.append(Span(", disabled", "warning"))
    elif use.instances is not None:
        parts.append(dim(f", {_instances(use, everything)}"))
    return tuple(parts)


def _instances(use: Use, everything: bool) -> str:
    count = plural(use.instances or 0, "instance")
    if use.instances_undecided:
        count = f"at least {count}" if use.instances else "instances not counted"
    return f"{count} in {_listed(use.environments, everything)}" if use.environments else count


def _listed(names: Sequence[str], everything: bool = False) -> str:
    hidden = 0 if everything else max(len(names) - _MOST_NAMES, 0)
    return ", ".join(names[: len(names) - hidden]) + (f" and {hidden:,} more" if hidden else "")


def uses_csv(usage: Usage) -> str:
    rows = (
        [",".join(cell) if isinstance(cell, list) else cell for cell in astuple(use)]
        for use in usage.uses
    )
    return csv_text(Use.__struct_fields__, rows)


def uses_warnings(usage: Usage) -> Iterator[str]:
    """Say what a reader of any format would otherwise miss."""
    if usage.unread_states:
        yield f"Nothing is known to read the state {_listed(usage.unread_states)}"
    elif not usage.matched:
        nearest = " The nearest:" if usage.similar else ""
        yield "\n".join(
            [f"No {usage.kind or 'address'} matches {usage.query}.{nearest}", *usage.similar]
        )
    elif usage.similar:
        yield f"Only exact matches are shown. These match in part:\n{_listed(usage.similar)}."
    if usage.matched and not usage.uses:
        yield f"The filters leave out every match ({plural(usage.matched, 'use')})."
    if usage.other_kinds:
        others = (f"--kind {kind} ({count:,})" for kind, count in usage.other_kinds.items())
        yield f"Showing {usage.kind}s. The query also matches with {', '.join(others)}."
    if uncertain := sum(use.uncertain for use in usage.uses):
        yield (
            f"Included: {plural(uncertain, 'use')} whose range may or may not select a version\n"
            "within --constraint. A snapshot from 'tffacts releases' resolves most.\n"
            "--certain leaves them out."
        )
    if usage.undecided and usage.kind == "state":
        yield f"Left out: {plural(usage.undecided, 'reader')} whose state is not written literally."
    elif usage.undecided:
        yield (
            f"Left out: {plural(usage.undecided, 'use')} with no version or releases to\n"
            "compare, such as a branch, an unresolved range or a local module."
        )
