"""`tffacts aggregate`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import DEFAULT_FACTS, ConfigOption, FactsArgument, SnapshotsOption
from scanner.cli.streams import print_error, print_warning
from scanner.errors import Exit
from scanner.output.sinks import SINKS


def aggregate(
    facts: FactsArgument = None,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="Where to write the reports.")
    ] = Path("metrics"),
    sink: Annotated[
        list[str] | None,
        typer.Option(
            "--sink",
            metavar="NAME",
            help=f"An output: {', '.join(sink.name for sink in SINKS)}. Repeatable. "
            "Default: sinks.default in the config, or else the first three of these.",
        ),
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(
            "--baseline",
            metavar="FACTS",
            help="Facts from an earlier scan. The reports then mark findings as new or fixed.",
        ),
    ] = None,
    history: Annotated[
        Path | None,
        typer.Option(
            "--history",
            metavar="FILE",
            help="Record this run's scores and counts in this file, and draw their trend in the "
            "dashboard.",
        ),
    ] = None,
    skip_invalid: Annotated[
        bool,
        typer.Option(
            "--skip-invalid", help="Skip a facts file that can't be read, instead of stopping."
        ),
    ] = False,
    snapshots: SnapshotsOption = None,
    config: ConfigOption = None,
) -> None:
    """Turn facts into metrics, a dashboard and other reports.

    Examples:
      tffacts aggregate facts --out metrics --baseline yesterday
      tffacts aggregate facts --history history.json
    """
    from scanner.cli.reports import note_unused_rules, warn_of_duplicate
    from scanner.output.aggregate import summary_document
    from scanner.output.aggregate_history import recorded_line
    from scanner.output.formats.terminal import show
    from scanner.workflows.aggregate import run as workflow
    from scanner.workflows.inputs.config_file import load_config

    done = workflow.aggregate(
        facts or [DEFAULT_FACTS],
        out,
        load_config(config),
        sink_names=sink or (),
        baseline=baseline,
        history=history,
        snapshots_directory=snapshots,
        skip_invalid=skip_invalid,
        on_duplicate=warn_of_duplicate,
    )
    for skipped in done.report.skipped:
        print_warning(f"Skipped: {skipped.reason}")
    for warning in (*done.report.config_warnings, *done.warnings):
        print_warning(warning)
    show(summary_document(done.report, done.written))
    if history and done.recorded:
        show([recorded_line(history, *done.recorded)])
    note_unused_rules(config)
    for name, reason in done.failed.items():
        print_error(f"The {name} sink failed: {reason}")
    if done.failed:
        raise typer.Exit(Exit.INCOMPLETE)
