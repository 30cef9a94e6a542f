"""Print a report, apply `--fail-on`, and give the warnings that several commands share."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import typer
from msgspec import Struct

from scanner.analysis.findings.model import SEVERITIES, Severity, any_at_least
from scanner.cli.options import FailOn, Format
from scanner.cli.streams import print_error, print_note, print_warning
from scanner.errors import Exit
from scanner.output.formats import markdown
from scanner.output.formats.document import DocumentBlock
from scanner.output.formats.json_files import indented
from scanner.output.formats.text import plural
from scanner.workflows.inputs.config_file import LOCAL_CONFIG, named_config, unused_local_rules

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


def apply_gate(
    severities: Iterable[Severity], fail_on: FailOn | None, show_counts: bool = True
) -> None:
    """Exit with 1 if any severity reaches `--fail-on`, and say so after the report."""
    if fail_on is None:
        return
    counts = Counter(severities)
    failing = [each for each in SEVERITIES if counts[each] and any_at_least([each], fail_on.value)]
    if not failing:
        return
    found = ", ".join(plural(counts[severity], severity) for severity in failing)
    if not show_counts:
        found = f"at least one {failing[0]}"
    sys.stdout.flush()
    print_error(f"--fail-on {fail_on} failed: found {found}.")
    raise typer.Exit(Exit.GATE_FAILED)


def note_unused_rules(config: Path | None) -> None:
    """Say so if another config is in use, and lacks house rules that ./tffacts.toml has."""
    if (in_use := named_config(config)) and (count := len(unused_local_rules(in_use))):
        sys.stdout.flush()
        print_note(
            f"{plural(count, 'house rule')} in ./{LOCAL_CONFIG} did not run, because the config "
            f"in use is {in_use}. Copy the [[rules]] there to run them."
        )


def warn_of_duplicate(used: Path, passed_over: Path) -> None:
    print_warning(
        f"{passed_over} is left out: {used} holds the same repo, and is at least as recent."
    )
