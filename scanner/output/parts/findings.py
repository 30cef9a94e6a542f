"""Findings grouped by cause, each with its owner, place and fix, for any report."""

from scanner.analysis.findings.model import Finding
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Item,
    Paragraph,
    Span,
    Text,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import owner_names, place, prose, severity_counts


def finding_items(
    groups: list[list[Finding]], *, limit: int | None, with_repo: bool
) -> list[DocumentBlock]:
    """Show the first `limit` causes by one finding each. With no limit, list every finding."""
    if not groups:
        return []
    if limit is None:
        return [Bullets([item for group in groups for item in _in_full(group, with_repo)])]
    blocks: list[DocumentBlock] = [
        Bullets([_by_example(group, with_repo) for group in groups[:limit]])
    ]
    if rest := groups[limit:]:
        findings = plural(sum(map(len, rest)), "more finding")
        blocks.append(Paragraph(dim(f"And {findings} with {plural(len(rest), 'other cause')}.")))
    return blocks


def unreached_line(findings: list[Finding]) -> str | None:
    if severities := [each.severity for each in findings if each.unreached]:
        return f"Listed last, as no root uses their module: {severity_counts(severities)}"
    return None


def _by_example(group: list[Finding], with_repo: bool) -> Item:
    return Item(_headline(group[0]), [_where(group, with_repo), _fix(group[0])])


def _in_full(group: list[Finding], with_repo: bool) -> list[Item]:
    alike: dict[tuple[str, str], list[Finding]] = {}
    for finding in group:
        alike.setdefault((finding.message, finding.fix), []).append(finding)
    return [
        Item(_headline(same[0]), [*(_where([each], with_repo) for each in same), _fix(same[0])])
        for same in alike.values()
    ]


def _headline(finding: Finding) -> Text:
    return (
        Span(finding.severity, finding.severity),
        " ",
        dim(f"{finding.rule} (unreached):" if finding.unreached else f"{finding.rule}:"),
        " ",
        finding.message,
    )


def _where(group: list[Finding], with_repo: bool) -> Text:
    """Give the first place, how many follow, and the owners of them all."""
    first = group[0]
    repo = (code(first.repo), " ") if with_repo else ()
    rest = f" and {len(group) - 1:,} more" if len(group) > 1 else ""
    if (repos := len({finding.repo for finding in group})) > 1:
        rest += f", in {repos:,} repos"
    owners = dict.fromkeys(owner for finding in group for owner in finding.owners)
    return *repo, code(place(first)), f"{rest} ({owner_names(list(owners))})"


def _fix(finding: Finding) -> Text:
    return dim("Fix:"), " ", *prose(finding.fix)
