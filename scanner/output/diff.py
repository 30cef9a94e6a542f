"""The report of `diff`."""

from collections import Counter
from collections.abc import Iterator

from scanner.analysis.changes.model import Action
from scanner.analysis.changes.report import Diff
from scanner.analysis.findings.causes import by_cause
from scanner.analysis.findings.model import Finding
from scanner.output.changes import change_blocks
from scanner.output.document import Block, Bullets, Heading, Item, Paragraph, Span, Text, code, dim
from scanner.output.findings import finding_items
from scanner.output.phrases import place, severity_counts
from scanner.output.text import plural

_LIMITS = "This sees addresses, not argument values or the inside of remote modules."
_MOST_LISTED = 10
_OUTCOMES: dict[Action, str] = {
    "invalid": "Terraform would reject {}.",
    "state": "This change points {} at another state.",
    "not_analysed": "{} could not be analysed.",
}


def diff_document(diff: Diff, show_all: bool) -> Iterator[Block]:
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
    for side, repos in (("old", diff.repos.only_old), ("new", diff.repos.only_new)):
        if repos:
            more = f" and {len(repos) - limit:,} more" if limit and len(repos) > limit else ""
            names = ", ".join(repos[:limit]) + more
            yield Paragraph(f"Only on the {side} side, and so not compared: {names}.")
    if diff.revisions and diff.revisions.path != ".":
        yield Paragraph(("Only ", code(diff.revisions.path), " is reported on."))
    yield Paragraph(dim(_LIMITS))


def _verdict(diff: Diff) -> Text:
    severities = diff.severities
    if not diff.repos.compared:
        return Span("Nothing was compared: the two sides share no repo.", "warning")
    if not severities:
        return Span("No address, version or state changes, and no new findings.", "good")
    outcome = Span(_outcome(diff), "good" if set(severities) == {"note"} else "strong")
    return outcome, f" {severity_counts(severities)}."


def _outcome(diff: Diff) -> str:
    """Promise that nothing is destroyed only if every root could be followed."""
    if destroys := [each for each in diff.changes if each.action == "destroy"]:
        roots = diff.count_roots("destroy")
        where = f" in {roots:,} roots" if roots > 1 else ""
        kinds = Counter("module call" if each.is_of_call else "resource" for each in destroys)
        blocks = " and ".join(plural(count, kind) for kind, count in sorted(kinds.items()))
        return f"This change would destroy {blocks}{where}."
    for action, outcome in _OUTCOMES.items():
        if roots := diff.count_roots(action):
            return outcome.format(plural(roots, "root"))
    return "No destroy was found."


def _fixed(findings: list[Finding], limit: int | None, with_repo: bool) -> Bullets:
    items = []
    for each in findings[:limit]:
        repo = (code(each.repo), " ") if with_repo else ()
        items.append(Item((dim(f"{each.rule}:"), " ", *repo, code(place(each)))))
    if hidden := len(findings) - len(items):
        items.append(Item(dim(f"And {hidden:,} more, which --all lists.")))
    return Bullets(items)
