"""The `markdown` sink: the org's report, for a job's step summary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from scanner.analysis.findings.causes import by_cause
from scanner.analysis.org.model import Comparison, ModuleUse, OrgReport, ScoreChange, VersionInUse
from scanner.config.model import Config
from scanner.output.formats.document import (
    DocumentBlock,
    Heading,
    Paragraph,
    Span,
    Table,
    Text,
    code,
    dim,
)
from scanner.output.formats.markdown import render
from scanner.output.formats.text import and_units, plural
from scanner.output.parts.coverage import coverage_line
from scanner.output.parts.findings import finding_items, unreached_line
from scanner.output.parts.phrases import owner_names
from scanner.output.parts.title import org_title
from scanner.output.parts.uncounted_findings import (
    accepted_blocks,
    finding_counts,
    not_checked_blocks,
    undecided_line,
)
from scanner.output.parts.versions import NO_RELEASES, STANDING_HEADERS, standing_cells

_STEP_SUMMARY_BYTES = 1024 * 1024
_MOST_CAUSES = 15
_MOST_ROWS = 20
_MOST_VERSIONS = 4
_MOST_ACCEPTED = 5


def emit(report: OrgReport, _config: Config) -> Iterator[tuple[str, bytes]]:
    sections = (
        _headline,
        _gaps,
        _changes,
        _findings,
        _teams,
        _rates,
        _modules,
        _behind,
        _repos,
        _accepted,
    )
    blocks = (block for section in sections for block in section(report))
    yield "report.md", render(blocks, _STEP_SUMMARY_BYTES).encode()


def _headline(report: OrgReport) -> Iterator[DocumentBlock]:
    totals = report.totals
    yield Heading(org_title(report), level=1)
    yield Paragraph(
        f"{plural(totals.repos, 'repo')} with Terraform: {plural(totals.modules, 'module')} "
        f"({plural(totals.roots, 'root')}){and_units(totals.units)}, "
        f"{plural(totals.resources, 'resource')}, {plural(totals.module_calls, 'module call')}."
    )
    if totals.score is not None:
        score = Span(f"{totals.score:.1f}", "strong")
        severities = (each.severity for each in report.findings)
        findings = finding_counts(severities, report.all_not_checked)
        if report.accepted:
            findings += f". Accepted, and not counted: {len(report.accepted):,}"
        yield Paragraph(("Hygiene score ", score, f" of 100. Findings: {findings}."))
    scans = [repo.scanned_at for repo in report.repos if repo.scanned_at]
    oldest = (" The oldest facts are from ", code(min(scans)), ".") if scans else ()
    yield Paragraph(("Written at ", code(report.generated_at), ".", *oldest))


def _gaps(report: OrgReport) -> Iterator[DocumentBlock]:
    yield from (Paragraph(coverage_line(run)) for run in report.coverage)
    failed = [(code(each.repo), each.reason) for run in report.coverage for each in run.failures]
    yield from _table("Repos that failed to scan", ("Repo", "Reason"), failed)
    skipped = [(code(each.file), each.reason) for each in report.skipped]
    yield from _table("Invalid facts files, skipped", ("File", "Reason"), skipped)
    unknown = "States, lock files and line numbers"
    bare = [(code(each.repo), unknown) for each in report.repos if not each.has_details]
    yield from _table("Facts without details", ("Repo", "Unknown"), bare)
    if report.undecided:
        yield Paragraph(undecided_line(sum(report.undecided.values())))
    yield from not_checked_blocks(
        report.all_not_checked, with_repos=True, all_repos=report.totals.repos
    )


def _changes(report: OrgReport) -> Iterator[DocumentBlock]:
    if report.baseline is None:
        return
    yield Heading("Since the baseline")
    yield Paragraph(_comparison(report.baseline))
    for title, findings in (("New", report.baseline.new), ("Fixed", report.baseline.fixed)):
        if findings:
            yield Heading(title, level=3)
            yield from finding_items(by_cause(findings), limit=_MOST_CAUSES, with_repo=True)


def _comparison(baseline: Comparison) -> str:
    counts = (
        f"{plural(len(baseline.new), 'new finding')} and {len(baseline.fixed):,} fixed, "
        f"in the {plural(len(baseline.repos), 'repo')} in both scans."
    )
    return f"{counts} Score: {_change(baseline.score)}." if baseline.score else counts


def _change(score: ScoreChange) -> str:
    return f"{score.before:.1f} to {score.after:.1f} ({score.after - score.before:+.1f})"


def _findings(report: OrgReport) -> Iterator[DocumentBlock]:
    if report.findings:
        yield Heading("Fix first")
        yield from finding_items(by_cause(report.findings), limit=_MOST_CAUSES, with_repo=True)
    if unreached := unreached_line(report.findings):
        yield Paragraph(dim(f"{unreached}."))


def _teams(report: OrgReport) -> Iterator[DocumentBlock]:
    rows = [
        (
            team.owner,
            "" if team.score is None else f"{team.score:.1f}",
            *(f"{count:,}" for count in (team.errors, team.warnings, team.notes, team.repos)),
        )
        for team in report.teams
    ]
    headers = ("Team", "Score", "Errors", "Warnings", "Notes", "Repos")
    yield from _table("Teams", headers, rows, numeric=range(1, 6))
    if any(len(each.owners) > 1 for each in report.findings):
        yield Paragraph(dim("A finding that several teams own counts here for each of them."))
    if rows and report.all_not_checked:
        yield Paragraph(dim("These counts leave out the rules that were not checked."))


def _rates(report: OrgReport) -> Iterator[DocumentBlock]:
    """A rate is out of the repos, and their roots, that the rule could run on."""
    roots = {repo.repo: repo.roots for repo in report.repos if repo.score is not None}
    missed: defaultdict[str, set[str]] = defaultdict(set)
    for each in report.all_not_checked:
        if each.repo in roots:
            missed[each.rule].add(each.repo)
    rows = [
        (
            code(rate.rule),
            f"{rate.findings:,}",
            _share(rate.repos, report.totals.repos - len(missed[rate.rule])),
            _share(rate.roots, report.totals.roots - sum(roots[r] for r in missed[rate.rule])),
        )
        for rate in report.rates
        if rate.findings
    ]
    headers = ("Rule", "Findings", "Per repo", "Per root")
    yield from _table("Rates by rule", headers, rows, numeric=(1, 2, 3))


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else ""


def _modules(report: OrgReport) -> Iterator[DocumentBlock]:
    rows = [
        (code(module.address), f"{module.calls:,}", f"{module.repos:,}", _versions(module))
        for module in report.modules
    ]
    headers = ("Module", "Calls", "Repos", "Calls by version")
    yield from _table("Most used modules", headers, rows, numeric=(1, 2))


def _versions(module: ModuleUse) -> Text:
    shown, rest = module.versions[:_MOST_VERSIONS], module.versions[_MOST_VERSIONS:]
    parts = [part for use in shown for part in (", ", _version(use), f" ({use.calls:,})")]
    return *parts[1:], f" and {len(rest):,} more" if rest else ""


def _version(use: VersionInUse) -> str | Span:
    if use.version:
        return code(use.version)
    return "unpinned" if use.pinned == "none" else "no version"


def _behind(report: OrgReport) -> Iterator[DocumentBlock]:
    if report.releases_at is None and report.totals.repos:
        yield NO_RELEASES
    calls = [
        (use.standing, module.address, use.calls)
        for module in report.modules
        for use in module.versions
        if use.standing and use.standing.behind
    ]
    rows = [
        (code(address), *standing_cells(standing), f"{count:,}")
        for standing, address, count in sorted(calls, key=lambda call: -call[0].behind)
    ]
    headers = ("Module", *STANDING_HEADERS, "Calls")
    yield from _table("Modules behind their latest release", headers, rows, numeric=(3, 4))
    rows = [
        (code(tool.name), *standing_cells(tool.standing), f"{tool.directories:,}")
        for tool in report.tools
    ]
    headers = ("Name", *STANDING_HEADERS, "Directories")
    yield from _table("Terraform and providers", headers, rows, numeric=(3, 4))


def _repos(report: OrgReport) -> Iterator[DocumentBlock]:
    scored = [(repo.score, repo) for repo in report.repos if repo.score is not None]
    rows = [
        (code(repo.repo), f"{score:.1f}", f"{repo.roots:,}", owner_names(repo.owners))
        for score, repo in sorted(scored, key=lambda pair: pair[0])
    ]
    headers = ("Repo", "Score", "Roots", "Owners")
    yield from _table("Repos, lowest score first", headers, rows, numeric=(1, 2))


def _accepted(report: OrgReport) -> Iterator[DocumentBlock]:
    if report.accepted:
        yield from accepted_blocks(report.accepted, _MOST_ACCEPTED, with_repo=True)


def _table(
    title: str, headers: Sequence[str], rows: Sequence[Sequence[Text]], numeric: Sequence[int] = ()
) -> Iterator[DocumentBlock]:
    if not rows:
        return
    yield Heading(title)
    yield Table(headers, rows[:_MOST_ROWS], numeric)
    if len(rows) > _MOST_ROWS:
        yield Paragraph(dim(f"And {len(rows) - _MOST_ROWS:,} more, which the dashboard lists."))
