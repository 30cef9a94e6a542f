"""Printing that the commands which read facts share."""

import sys
from collections.abc import Iterable
from pathlib import Path

import typer
from msgspec import Struct

from scanner.analysis.findings.model import Severity, any_at_least
from scanner.cli.options import FailOn, Format
from scanner.cli.streams import print_error, print_warning
from scanner.errors import Exit
from scanner.output.formats import markdown
from scanner.output.formats.document import DocumentBlock
from scanner.output.formats.json_files import indented

_COMMENT_LIMIT = 65_536  # The longest comment that GitHub takes on a pull request.


def print_report(answer: Struct, document: Iterable[DocumentBlock], format: Format) -> None:
    """Print an answer as JSON, or its document for people."""
    match format:
        case Format.JSON:
            sys.stdout.buffer.write(indented(answer))
        case Format.MARKDOWN:
            sys.stdout.buffer.write(markdown.render(document, _COMMENT_LIMIT).encode())
        case Format.TEXT:
            from scanner.output.formats.terminal import show

            show(document)


def apply_gate(severities: Iterable[Severity], fail_on: FailOn | None) -> None:
    """Exit with 1 if any severity reaches `--fail-on`, and say so after the report."""
    if fail_on and any_at_least(severities, fail_on.value):
        sys.stdout.flush()
        print_error(f"--fail-on {fail_on} failed: something is of that severity or worse.")
        raise typer.Exit(Exit.GATE_FAILED)


def warn_of_duplicate(used: Path, passed_over: Path) -> None:
    print_warning(f"{passed_over} is left out: {used} holds the same repo and is no older.")
