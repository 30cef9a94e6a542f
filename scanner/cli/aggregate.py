"""`tffacts aggregate`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import ConfigOption, FactsArgument


def aggregate(
    facts: FactsArgument = None,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="Where to write metrics.json.")
    ] = Path("metrics"),
    config: ConfigOption = None,
) -> None:
    """Turn facts into metrics for the whole org.

    Example:
      tffacts aggregate facts --out metrics
    """
    from scanner.cli.reports import warn_of_duplicate
    from scanner.config import load_config
    from scanner.output.summary import summary_document
    from scanner.output.terminal import show
    from scanner.workflows import aggregate as workflow

    done = workflow.aggregate(facts or [Path("facts")], out, load_config(config), warn_of_duplicate)
    show(summary_document(done.summary, done.written))
