"""The report of `diff`."""

from collections.abc import Container, Iterator

from scanner.analysis.changes.model import Action
from scanner.analysis.changes.report import Diff
from scanner.analysis.findings.causes import by_cause
from scanner.analysis.findings.model import Finding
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
from scanner.output.parts.changes import LOSSES, change_blocks, counted, losses
from scanner.output.parts.findings import finding_items
from scanner.output.parts.phrases import names, place, severity_counts
from scanner.output.parts.uncounted_findings import not_checked_blocks, undecided_line

_LIMITS = "This compares addresses, not argument values or the contents of remote modules."
_LIMITS_OF_VALUES = "This compares code with code. It can't see drift or data source results."
_MOST_LISTED = 10
_MOST_FILES = 5
_OUTCOMES: dict[Action, str] = {
    "invalid": "Terraform would reject {}.",
    "state": "This change points {} at another state.",
    "undecided": "The effect on {} is unknown.",
    "not_analysed": "{} could not be analysed.",
}


def diff_document(diff: Diff, show_all: bool) -> Iterator[DocumentBlock]:
    with_repo = len(diff.repos.compared) > 1
    limit = None if show_all else _MOST_LISTED
    yield Paragraph(_verdict(diff))
    yield from change_blocks(diff.changes, show_all=show_all, with_repo=with_repo)
    if diff.findings.new:
        yield Heading("New findings", 3)
        yield from finding_items(by_cause(diff.findings.new), limit=limit, with_repo=with_repo)
    if diff.findings.fixed:
        yield Heading("Fixed findings", 3)
        yield _fixed(diff.findings.fixed, limit, with_repo)
    yield from not_checked_blocks(diff.not_checked, with_repos=with_repo)
    if diff.undecided_blocks:
        yield Paragraph(undecided_line(diff.undecided_blocks))
    for side, repos in (("old", diff.repos.only_old), ("new", diff.repos.only_new)):
        if repos:
            more = f" and {len(repos) - limit:,} more" if limit and len(repos) > limit else ""
            listed = ", ".join(repos[:limit]) + more
            yield Paragraph(f"Only on the {side} side, and so not compared: {listed}.")
    if diff.revisions and diff.revisions.path != ".":
        yield Paragraph(("This report covers only ", code(diff.revisions.path), "."))
    if diff.unread:
        count = plural(len(diff.unread), "changed file")
        files = names(diff.unread, None if show_all else _MOST_FILES)
        yield Paragraph((f"Not checked: {count} that no root is known to read: ", *files, "."))
    yield Paragraph(dim(_LIMITS if diff.affected is None else _LIMITS_OF_VALUES))


def _verdict(diff: Diff) -> Text:
    severities = diff.severities
    if not diff.repos.compared:
        return Span("Nothing was compared: the two sides share no repo.", "warning")
    if not severities:
        if diff.not_checked:
            return Span("No change was found, but not every house rule could run.", "strong")
        if diff.affected is None:
            return Span("No address, version or state changes, and no new findings.", "good")
        if diff.unread:
            return Span("No change was found in the files that could be checked.", "strong")
        return Span("Nothing changes, and there are no new findings.", "good")
    is_safe = set(severities) == {"note"} and not diff.count_roots("may_replace")
    is_whole = not (diff.unread or diff.not_checked)
    outcome = Span(_outcome(diff), "good" if is_safe and is_whole else "strong")
    environments = {each.environment for each in diff.changes if each.environment}
    apart = " Each environment counts separately." if len(environments) > 1 else ""
    return outcome, f" {severity_counts(severities)}.{apart}"


def _outcome(diff: Diff) -> str:
    """Promise that nothing is destroyed only if every root could be followed."""
    if lost := losses(diff.changes):
        return f"This change would {lost}{_where(diff, LOSSES)}."
    for action, outcome in _OUTCOMES.items():
        if roots := diff.count_roots(action):
            return outcome.format(plural(roots, "root"))
    if unsure := counted(diff.changes, "may_replace"):
        return f"This change may replace {unsure}{_where(diff, ['may_replace'])}."
    new = diff.findings.new
    added = f"This change adds {plural(len(new), 'finding')}. " if new else ""
    return f"{added}No destroy{'' if diff.affected is None else ' or replacement'} was found."


def _where(diff: Diff, actions: Container[str]) -> str:
    """Name the one root, and its environments, or else count the roots."""
    rows = [each for each in diff.changes if each.action in actions]
    roots = {(each.repo, each.module) for each in rows}
    if len(roots) > 1:
        return f" in {len(roots):,} roots"
    environments = ", ".join(sorted({each.environment for each in rows if each.environment}))
    if (module := rows[0].module) == ".":
        return f" in {environments}" if environments else ""
    return f" in {module}" + (f" ({environments})" if environments else "")


def _fixed(findings: list[Finding], limit: int | None, with_repo: bool) -> Bullets:
    items = []
    for each in findings[:limit]:
        repo = (code(each.repo), " ") if with_repo else ()
        items.append(Item((dim(f"{each.rule}:"), " ", *repo, code(place(each)))))
    if hidden := len(findings) - len(items):
        items.append(Item(dim(f"And {hidden:,} more, which --all lists.")))
    return Bullets(items)
