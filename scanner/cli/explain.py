"""`tffacts explain`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import ConfigOption, FailOnOption, Format, FormatOption, SnapshotsOption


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
        typer.Option("--facts", metavar="DIR", help="The facts directory. Default: facts."),
    ] = None,
    module: Annotated[
        str | None,
        typer.Option(
            "--module", metavar="PATH", help="Only this directory, with its call tree and callers."
        ),
    ] = None,
    owner: Annotated[
        str | None, typer.Option("--owner", metavar="TEAM", help="Only what this team owns.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Cut no list short, and list untyped variables too.")
    ] = False,
    accepted: Annotated[
        bool, typer.Option("--accepted", help="List the accepted findings, with their reasons.")
    ] = False,
    context: Annotated[
        bool, typer.Option("--context", help="Read all of --facts, to add what crosses repos.")
    ] = False,
    fail_on: FailOnOption = None,
    format: FormatOption = Format.TEXT,
    snapshots: SnapshotsOption = None,
    config: ConfigOption = None,
) -> None:
    """Show what a repo holds, and what to fix first.

    Examples:
      tffacts explain acme/infra
      tffacts explain infra --module live/prod --context
      tffacts explain facts/acme__infra.json --format markdown --fail-on error
    """
    from scanner.analysis.explain.selection import Selection
    from scanner.cli.reports import apply_gate, print_report, warn_of_duplicate
    from scanner.cli.streams import print_warning
    from scanner.cli.unchecked_gate import require_checked
    from scanner.output.explain.report import explain_document
    from scanner.workflows import explain as workflow
    from scanner.workflows.config_file import load_config

    explanation, warnings = workflow.explain(
        targets or [],
        facts,
        load_config(config),
        selection=Selection(module, owner),
        snapshots_directory=snapshots,
        with_context=context,
        on_duplicate=warn_of_duplicate,
    )
    for warning in warnings:
        print_warning(warning)
    print_report(explanation, explain_document(explanation, everything, accepted), format)
    apply_gate((each.severity for repo in explanation.repos for each in repo.findings), fail_on)
    require_checked((each for repo in explanation.repos for each in repo.not_checked), fail_on)
