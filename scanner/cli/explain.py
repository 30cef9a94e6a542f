"""`tffacts explain`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import (
    ConfigOption,
    FailOnOption,
    Format,
    FormatOrCsv,
    FormatOrCsvOption,
    SnapshotsOption,
)
from scanner.errors import InputError


class CsvList(StrEnum):
    FINDINGS = "findings"
    SCORE = "score"
    ROOTS = "roots"
    CALLS = "calls"


def explain(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[REPO | FACTS...]",
            help="A repo's name, or facts files or directories. Default: every repo in --facts.",
        ),
    ] = None,
    facts: Annotated[
        Path | None,
        typer.Option(
            "--facts",
            metavar="DIR",
            help="The directory to which scan or org wrote the facts. Default: facts.",
        ),
    ] = None,
    module: Annotated[
        str | None,
        typer.Option(
            "--module",
            metavar="PATH",
            help="Report only on this directory of the repo, with the modules that it calls and "
            "those that call it.",
        ),
    ] = None,
    owner: Annotated[
        str | None,
        typer.Option(
            "--owner", metavar="TEAM", help="Report only on the directories that this team owns."
        ),
    ] = None,
    everything: Annotated[
        bool,
        typer.Option(
            "--all", help="Show long lists in full, with every place that lowers the hygiene score."
        ),
    ] = False,
    accepted: Annotated[
        bool,
        typer.Option(
            "--accepted", help="Also list the findings that the config accepts, with their reasons."
        ),
    ] = False,
    context: Annotated[
        bool,
        typer.Option(
            "--context",
            help="Also read the other repos in --facts, to show which of them share this repo's "
            "state, read it or call its modules.",
        ),
    ] = False,
    hide_unreached: Annotated[
        bool,
        typer.Option(
            "--hide-unreached",
            help="Hide findings in modules that no root calls. They still count for --fail-on.",
        ),
    ] = False,
    fail_on: FailOnOption = None,
    format: FormatOrCsvOption = FormatOrCsv.TEXT,
    csv_list: Annotated[
        CsvList | None,
        typer.Option(
            "--list",
            metavar="LIST",
            help="Which list --format csv prints: findings (the default), score, roots or calls.",
        ),
    ] = None,
    snapshots: SnapshotsOption = None,
    config: ConfigOption = None,
) -> None:
    """Show what a repo holds, and what to fix first.

    Examples:
      tffacts explain acme/infra
      tffacts explain infra --module live/prod --context
      tffacts explain facts/acme__infra.json --format markdown --fail-on error
      tffacts explain --owner payments --format csv > findings.csv
    """
    from scanner.analysis.explain.selection import DirectoryFilter
    from scanner.cli.reports import apply_gate, note_unused_rules, print_report, warn_of_duplicate
    from scanner.cli.streams import print_warning
    from scanner.cli.unchecked_gate import require_checked
    from scanner.output.explain.csv_lists import csv_list_text, left_out_of_csv
    from scanner.output.explain.report import explain_document
    from scanner.workflows import explain as workflow
    from scanner.workflows.inputs.config_file import load_config

    if csv_list and format is not FormatOrCsv.CSV:
        raise InputError("--list chooses the rows of a CSV file. Add --format csv.")
    explanation, warnings = workflow.explain(
        targets or [],
        facts,
        load_config(config),
        selection=DirectoryFilter(module, owner),
        snapshots_directory=snapshots,
        with_context=context,
        on_duplicate=warn_of_duplicate,
    )
    for warning in warnings:
        print_warning(warning)
    shown = workflow.without_unreached(explanation) if hide_unreached else explanation
    if format is FormatOrCsv.CSV:
        name = csv_list or CsvList.FINDINGS
        if name is CsvList.FINDINGS and (left_out := left_out_of_csv(shown)):
            print_warning(left_out)
        sys.stdout.buffer.write(csv_list_text(shown, name, with_accepted=accepted).encode())
    else:
        print_report(shown, explain_document(shown, everything, accepted), Format(format.value))
    note_unused_rules(config)
    apply_gate((each.severity for repo in explanation.repos for each in repo.findings), fail_on)
    require_checked((each for repo in explanation.repos for each in repo.not_checked), fail_on)
