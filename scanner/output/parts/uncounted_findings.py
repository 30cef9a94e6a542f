"""Words for what a count of findings leaves out: accepted, not checked and undecided."""

from collections.abc import Iterable, Iterator, Sequence

from scanner.analysis.findings.model import NO_RELEASE_SNAPSHOT, Accepted, NotChecked, Severity
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Heading,
    Item,
    Span,
    Text,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import names, owner_names, place, severity_counts

_MOST_NAMES = 3


def finding_counts(severities: Iterable[Severity], not_checked: Iterable[NotChecked]) -> str:
    """Give `2 warnings`, and never a bare `none` if a rule did not run."""
    counts = severity_counts(severities)
    if rules := {each.rule for each in not_checked}:
        found = "none found" if counts == "none" else counts
        return f"{found}, and {plural(len(rules), 'rule')} not checked"
    return counts


def by_reason(not_checked: Iterable[NotChecked]) -> dict[tuple[str, str], list[str]]:
    """Give the repos of each rule and reason."""
    repos: dict[tuple[str, str], list[str]] = {}
    for each in not_checked:
        repos.setdefault((each.rule, each.reason), []).append(each.repo)
    return repos


def not_checked_blocks(
    not_checked: Iterable[NotChecked], *, with_repos: bool, all_repos: int = 0
) -> Iterator[DocumentBlock]:
    """Rules that lack the same thing in the same repos share a line. `all_repos` is a count."""
    rules: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for (rule, reason), repos in by_reason(not_checked).items():
        rules.setdefault((reason, tuple(repos)), []).append(rule)
    if not rules:
        return
    yield Heading("Not checked")
    items = []
    for (reason, where), alike in rules.items():
        within = (" in ", *names(where, _MOST_NAMES)) if with_repos else ()
        if len(where) == all_repos > _MOST_NAMES:
            within = (" in every repo",)
        items.append(Item((*names(alike, None), *within), [reason]))
    yield Bullets(items)


def asks_for_releases(not_checked: Iterable[NotChecked]) -> bool:
    """Whether a line already asks for `tffacts releases`, so that a report need not repeat it."""
    return any(each.reason == NO_RELEASE_SNAPSHOT for each in not_checked)


def undecided_line(blocks: int) -> str:
    return f"House rules skipped the unknown instances of {plural(blocks, 'undecided block')}."


def accepted_blocks(
    accepted: Sequence[Accepted], limit: int | None, *, with_repo: bool
) -> Iterator[DocumentBlock]:
    """List the findings under each reason, up to `limit` of them."""
    yield Heading(f"Accepted: {severity_counts(each.finding.severity for each in accepted)}")
    groups: dict[str, list[Accepted]] = {}
    for each in accepted:
        until = f" (until {each.until})" if each.until else ""
        groups.setdefault(f"{' '.join(each.reason.split())}{until}", []).append(each)
    items = []
    for reason, group in groups.items():
        notes = [_accepted(each, with_repo) for each in group[:limit]]
        if rest := len(group) - len(notes):
            notes.append(dim(f"And {rest:,} more."))
        items.append(Item(Span(reason, "strong"), notes))
    if items:
        yield Bullets(items)


def _accepted(accepted: Accepted, with_repo: bool) -> Text:
    finding = accepted.finding
    repo = (code(finding.repo), " ") if with_repo else ()
    subject = (" ", code(finding.subject)) if finding.subject not in ("", finding.file) else ()
    owners = f" ({owner_names(finding.owners)})"
    return dim(f"{finding.rule}:"), " ", *repo, code(place(finding)), *subject, owners
