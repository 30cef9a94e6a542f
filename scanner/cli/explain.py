"""`tffacts explain`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import ConfigOption, Format, FormatOption


def explain(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[REPO | FACTS...]",
            help="A repo's name, or facts files or directories. Default: every repo in --facts.",
            show_default=False,
        ),
    ] = None,
    facts: Annotated[
        Path, typer.Option("--facts", metavar="DIR", help="Where to look for a repo by name.")
    ] = Path("facts"),
    everything: Annotated[
        bool, typer.Option("--all", help="List everything, with no list cut short.")
    ] = False,
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
) -> None:
    """Show a repo's roots, module calls, diagnostics and score.

    Examples:
      tffacts explain acme/infra
      tffacts explain facts/acme__infra.json --format json
    """
    from scanner.cli.reports import print_report, warn_of_duplicate
    from scanner.config import load_config
    from scanner.output.explain import explain_document
    from scanner.workflows import explain as workflow

    explanation = workflow.explain(targets or [], facts, load_config(config), warn_of_duplicate)
    print_report(explanation, explain_document(explanation, everything), format)
