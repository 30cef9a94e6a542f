"""Lay out the summary that `aggregate` prints."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from scanner.analysis.findings.causes import by_cause
from scanner.analysis.org.model import OrgReport
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Heading,
    Item,
    Paragraph,
    Table,
    code,
    dim,
)
from scanner.output.formats.text import and_units, plural
from scanner.output.parts.coverage import coverage_line
from scanner.output.parts.findings import finding_items, unreached_line
from scanner.output.parts.phrases import owner_names
from scanner.output.parts.uncounted_findings import (
    asks_for_releases,
    finding_counts,
    not_checked_blocks,
    undecided_line,
)
from scanner.output.parts.versions import NO_RELEASES

_MOST_ROWS = 5
_MOST_CAUSES = 3


def summary_document(
    report: OrgReport, written: Mapping[str, Sequence[Path]]
) -> Iterator[DocumentBlock]:
    yield Paragraph(_size(report))
    if report.totals.repos:
        yield Bullets([Item(line) for line in _headlines(report)])
    if report.findings:
        yield Heading("Fix first")
        yield from finding_items(by_cause(report.findings), limit=_MOST_CAUSES, with_repo=True)
    yield from not_checked_blocks(
        report.all_not_checked, with_repos=True, all_repos=report.totals.repos
    )
    scored = sorted((r for r in report.repos if r.score is not None), key=lambda r: r.score or 0)
    if len(scored) > 1:
        shown = f" ({_MOST_ROWS} of {len(scored):,})" if len(scored) > _MOST_ROWS else ""
        yield Heading(f"Hygiene scores, lowest first{shown}")
        rows = [
            (f"{r.score:.1f}", code(r.repo), owner_names(r.owners)) for r in scored[:_MOST_ROWS]
        ]
        yield Table(("Score", "Repo", "Owners"), rows, numeric=(0,))
    if written:
        yield Heading("Output")
        yield Bullets([_delivery(sink, paths) for sink, paths in written.items()])
    if scored:
        if report.releases_at is None and not asks_for_releases(report.all_not_checked):
            yield NO_RELEASES
        yield Paragraph((dim("Next: "), code(f"tffacts explain {scored[0].repo}")))


def _size(report: OrgReport) -> str:
    totals, repos = report.totals, plural(len(report.repos), "repo")
    if not totals.repos:
        return f"{repos}, with no Terraform."
    if totals.repos < len(report.repos):
        repos += f", {totals.repos:,} with Terraform"
    return (
        f"{repos}: {plural(totals.modules, 'module')} ({plural(totals.roots, 'root')})"
        f"{and_units(totals.units)}, {plural(totals.resources, 'resource')}, "
        f"{plural(totals.module_calls, 'module call')}."
    )


def _headlines(report: OrgReport) -> Iterator[str]:
    severities = (each.severity for each in report.findings)
    yield f"Findings: {finding_counts(severities, report.all_not_checked)}"
    if unreached := unreached_line(report.findings):
        yield unreached
    if report.accepted:
        yield f"Accepted, and not counted: {plural(len(report.accepted), 'finding')}"
    if report.undecided:
        yield undecided_line(sum(report.undecided.values()))
    if report.totals.score is not None:
        yield f"Mean hygiene score: {report.totals.score:.1f}"
    if baseline := report.baseline:
        change = f"{len(baseline.new):,} new, {len(baseline.fixed):,} fixed"
        if score := baseline.score:
            change += f", score {score.before:.1f} to {score.after:.1f}"
        yield f"Since the baseline, in {plural(len(baseline.repos), 'repo')}: {change}"
    yield from map(coverage_line, report.coverage)
    if report.skipped:
        yield f"Skipped as invalid: {plural(len(report.skipped), 'facts file')}"


def _delivery(sink: str, paths: Sequence[Path]) -> Item:
    if len(paths) > 1:
        return Item((f"{sink}: {len(paths):,} files in ", code(str(paths[0].parent))))
    return Item((f"{sink}: ", code(str(paths[0])) if paths else "done"))
