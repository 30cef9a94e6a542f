"""The report on a state against its root."""

from collections.abc import Iterator

from scanner.analysis.changes.state.report import StateReport, StateSummary
from scanner.output.formats.document import DocumentBlock, Heading, Paragraph, Span, Text, code, dim
from scanner.output.formats.text import plural
from scanner.output.parts.changes import change_blocks, losses
from scanner.output.parts.phrases import severity_counts

_WRONG_PAIR = (
    "The state and the root share no address, so this is probably another root's state. "
    "Check {}, --module and the workspace."
)
_SCOPE = "This compares addresses, not values, instance keys or the inside of remote modules."
_SCOPE_OF_KEYS = (
    "This compares addresses and instance keys, not values. "
    "A variable that was given no value has its default."
)


def state_document(report: StateReport, *, show_all: bool) -> Iterator[DocumentBlock]:
    environment = f" ({report.environment})" if report.environment else ""
    root = report.repo if report.module == "." else f"{report.module} in {report.repo}"
    yield Heading(f"State of {root}{environment}", 1)
    yield Paragraph(_contents(report.state))
    if identity := _identity(report.state):
        yield Paragraph(dim(identity))
    if report.shares_nothing:
        option = "--path" if report.compares_keys else "--repo"
        yield Paragraph(Span(_WRONG_PAIR.format(option), "warning"))
    elif report.changes:
        yield Paragraph(_summary(report))
    if report.changes:
        yield from change_blocks(report.changes, show_all=show_all, with_repo=False)
    else:
        yield Paragraph(Span("The state and the code agree on every address.", "good"))
    yield Paragraph(dim(_SCOPE_OF_KEYS if report.compares_keys else _SCOPE))


def _summary(report: StateReport) -> Text:
    counts = severity_counts(change.severity for change in report.changes)
    if lost := losses(report.changes):
        lost += "" if report.compares_keys else " (each block counts once)"
        return Span(f"A plan would {lost}.", "strong"), f" {counts}."
    return f"Compared with the code: {counts}."


def _contents(state: StateSummary) -> Text:
    marks = {"tainted": state.tainted, "deposed": state.deposed}
    marked = "".join(f", {count:,} {mark}" for mark, count in marks.items() if count)
    source = "The state on standard input" if state.file == "-" else code(state.file)
    return source, f" holds {plural(state.objects, 'object')}{marked}."


def _identity(state: StateSummary) -> str:
    known = {
        "serial": state.serial,
        "lineage": state.lineage,
        "written by version": state.terraform_version,
    }
    text = ", ".join(f"{name} {value}" for name, value in known.items() if value is not None)
    return text and f"{text[0].upper()}{text[1:]}."
