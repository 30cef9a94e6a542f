"""Lay out the summary that `aggregate` prints."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scanner.analysis.summary import Summary
from scanner.output.document import Block, Bullets, Heading, Item, Paragraph, Table, code, dim
from scanner.output.text import plural

_MOST_ROWS = 5


def summary_document(summary: Summary, written: Sequence[Path]) -> Iterator[Block]:
    yield Paragraph(_size(summary))
    if faults := _faults(summary):
        yield Heading("Needs attention")
        yield Bullets(faults)
    if summary.versions:
        yield Heading(f"Modules used at several versions{_shown(len(summary.versions))}")
        rows = [
            (f"{each.value:,}", each.labels["org"], code(each.labels["address"]))
            for each in summary.versions[:_MOST_ROWS]
        ]
        yield Table(("Versions", "Org", "Module"), rows, numeric=(0,))
    if summary.scores:
        yield Heading(f"Hygiene scores, lowest first{_shown(len(summary.scores))}")
        scores = [
            (f"{each.value:.1f}", code(each.labels["repo"]), each.labels["owner"])
            for each in summary.scores[:_MOST_ROWS]
        ]
        yield Table(("Score", "Repo", "Owners"), scores, numeric=(0,))
    for path in written:
        yield Paragraph(("Wrote ", code(str(path))))
    if summary.scores:
        yield Paragraph(
            (dim("Next: "), code(f"tffacts explain {summary.scores[0].labels['repo']}"))
        )


def _size(summary: Summary) -> str:
    repos = plural(summary.repos, "repo")
    if not summary.with_terraform:
        return f"{repos}, with no Terraform."
    if summary.with_terraform < summary.repos:
        repos += f", {summary.with_terraform:,} with Terraform"
    return (
        f"{repos}: {plural(summary.modules, 'module')} ({plural(summary.roots, 'root')}), "
        f"{plural(summary.resources, 'resource')}, {plural(summary.module_calls, 'module call')}."
    )


def _faults(summary: Summary) -> list[Item]:
    faults = (
        (summary.parse_errors, "file", "with errors"),
        (summary.unlocked_roots, "root", "with no state locking"),
        (summary.unpinned_calls, "module call", "with no version or ref"),
    )
    return [Item(f"{plural(count, noun)} {fault}") for count, noun, fault in faults if count]


def _shown(count: int) -> str:
    return f" ({_MOST_ROWS} of {count:,})" if count > _MOST_ROWS else ""
