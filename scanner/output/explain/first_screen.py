"""What a reviewer sees without scrolling. Its length does not grow with the repo."""

from collections import Counter
from collections.abc import Iterator, Sequence

from scanner.analysis.explain.groups import group_by
from scanner.analysis.explain.model import RepoExplanation, Root, Spread, Unit
from scanner.analysis.findings.model import Finding
from scanner.analysis.repo.places import directory_in_words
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
from scanner.output.formats.text import ago, and_units, plural
from scanner.output.parts.findings import finding_items, unreached_line
from scanner.output.parts.phrases import Parts, names, owner_names, place
from scanner.output.parts.uncounted_findings import finding_counts, undecided_line

MOST_CAUSES = 5
_MOST_SPREADS = 3
_MOST_VERSIONS = 4
_LOCKING = {
    "off": Span("unlocked", "warning"),
    "on": Span("locked", "good"),
    "unknown": dim("locking unknown"),
}


def overview(repo: RepoExplanation) -> Iterator[DocumentBlock]:
    commit = f"Commit {repo.commit[:12]}" if repo.commit else "No commit"
    changes = " with uncommitted changes" if repo.dirty else ""
    age = "at an unknown time" if repo.age_seconds is None else ago(repo.age_seconds)
    yield Heading(_title(repo), level=1)
    yield Bullets(
        [Item(f"{commit}{changes}, scanned {age}"), Item(_size(repo)), Item(_score(repo))]
    )


def _title(repo: RepoExplanation) -> str:
    if repo.focus:
        return f"{repo.repo}: {directory_in_words(repo.focus.path)}"
    return f"{repo.repo}: what {repo.selected_owner} owns" if repo.selected_owner else repo.repo


def _size(repo: RepoExplanation) -> str:
    counts = repo.counts
    if not counts.modules:
        return plural(counts.units, "Terragrunt unit") if counts.units else "No Terraform"
    return (
        f"{plural(counts.modules, 'module')} ({plural(len(repo.roots), 'root')}), "
        f"{plural(counts.resources, 'resource')}, "
        f"{plural(counts.lines, 'line')} in {plural(counts.files, 'file')}"
        f"{and_units(counts.units)}"
    )


def _score(repo: RepoExplanation) -> Text:
    owners = owner_names(repo.owners)
    if repo.score is None:
        return f"Owners: {owners}"
    score = ("Hygiene score ", Span(f"{repo.score:.1f}", "strong"), " of 100")
    if repo.focus or repo.selected_owner:
        score = (*score[:2], f" of 100 (whole repo: {repo.repo_score:.1f})")
    return score if repo.selected_owner else (*score, f"; owners: {owners}")


def not_known(repo: RepoExplanation, everything: bool) -> Iterator[DocumentBlock]:
    if items := list(map(Item, _unknowns(repo, None if everything else 1))):
        yield Heading("Skipped or unknown")
        yield Bullets(items)


def _unknowns(repo: RepoExplanation, limit: int | None) -> Iterator[Text]:
    if repo.skipped_dirs is None:
        yield (
            "These facts have no details, so locking, shared or committed state, lock files and "
            "skipped directories are unknown. Scan with tffacts to add them."
        )
    elif skipped := repo.skipped_dirs:
        yield f"{plural(len(skipped), 'directory')} skipped: ", *names(skipped, limit)
    errors = (each for each in repo.diagnostics if each.severity == "error")
    if broken := sorted({each.file or each.module for each in errors}):
        yield f"{plural(len(broken), 'file')} with errors may hide blocks: ", *names(broken, limit)
    # A warning with no line is about a whole file, and says that it was not read.
    warnings = (each for each in repo.diagnostics if each.severity == "warning")
    if unread := sorted({each.file for each in warnings if each.file and not each.line}):
        yield f"{plural(len(unread), 'file')} not read: ", *names(unread, limit)
    if calls := [place(call) for call in repo.module_calls if call.source_kind == "unknown"]:
        yield f"{plural(len(calls), 'call')} to an unknown source: ", *names(calls, limit)
    unsure = sum(bool(root.backend) and root.locking == "unknown" for root in _standalone(repo))
    if unsure and repo.skipped_dirs is not None:
        yield f"Locking of {plural(unsure, 'root')}: the backend block doesn't show it"
    if repo.undecided:
        yield undecided_line(repo.undecided)
    if repo.context and (blind := repo.context.without_details):
        yield f"The state of {plural(blind, 'other repo')}, whose facts have no details"


def biggest_problems(repo: RepoExplanation, causes: list[list[Finding]]) -> Iterator[DocumentBlock]:
    if not causes and repo.score is None and not repo.hidden:
        return
    shown = causes[:MOST_CAUSES]
    cut = f" (top {len(shown)} of {len(causes):,} causes; see --all)" if causes != shown else ""
    counts = finding_counts((each.severity for each in repo.findings), repo.not_checked)
    yield Heading(f"Problems{' not hidden' if repo.hidden else ''}: {counts}{cut}")
    yield from finding_items(shown, limit=MOST_CAUSES, with_repo=False)


def unreached_count(repo: RepoExplanation) -> Iterator[DocumentBlock]:
    hidden = f"Hidden, as no root uses their module: {plural(repo.hidden, 'finding')}"
    if text := hidden if repo.hidden else unreached_line(repo.findings):
        line: Parts = (dim(text),)
        if not repo.context:
            line += (dim(". "), code("--context"), dim(" looks for callers in every other repo"))
        yield Paragraph((*line, dim(".")))


def accepted_count(repo: RepoExplanation) -> DocumentBlock:
    count = plural(len(repo.accepted), "accepted finding")
    return Paragraph(
        (dim(f"Not counted: {count}. "), code("--accepted"), dim(" gives the reasons."))
    )


def backends(repo: RepoExplanation) -> Iterator[DocumentBlock]:
    roots = group_by(_standalone(repo), lambda root: root.backend)
    units = group_by(repo.units, lambda unit: unit.backend)
    lines = [_backend(group, "root", "no backend block") for group in roots]
    lines += [_backend(group, "unit", "no known backend") for group in units]
    if lines:
        yield Heading("Backends and locking")
        yield Bullets(list(map(Item, lines)))


def _standalone(repo: RepoExplanation) -> list[Root]:
    """A library's state is its caller's, and a unit speaks for the root that it runs."""
    return [root for root in repo.roots if not (root.library or root.run_by_terragrunt)]


def _backend(roots: Sequence[Root | Unit], noun: str, absent: str) -> Parts:
    if not roots[0].backend:
        return (f"{absent}: {plural(len(roots), noun)}",)
    counts = Counter[str](root.locking for root in roots)
    parts: Parts = (f"{roots[0].backend}: {plural(len(roots), noun)}",)
    for locking, label in _LOCKING.items():
        if counts[locking]:
            parts += (", " if len(counts) == 1 else f", {counts[locking]:,} ", label)
    return parts


def versions(spreads: list[Spread], everything: bool) -> Iterator[DocumentBlock]:
    if not spreads:
        return
    shown = spreads if everything else spreads[:_MOST_SPREADS]
    cut = f" (top {len(shown)}; see --all)" if shown != spreads else ""
    yield Heading(f"Modules at several versions: {len(spreads):,}{cut}")
    yield Bullets([Item(code(each.address), [_uses(each, everything)]) for each in shown])


def _uses(spread: Spread, everything: bool) -> Parts:
    shown = spread.versions if everything else spread.versions[:_MOST_VERSIONS]
    parts: Parts = ()
    for use in shown:
        version = code(use.version) if use.version else Span("unpinned", "warning")
        parts += (", ", version, f" ({use.calls:,})")
    hidden = len(spread.versions) - len(shown)
    return *parts[1:], f" and {hidden:,} more" if hidden else ""
