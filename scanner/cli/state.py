"""`tffacts state`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import (
    DEFAULT_FACTS,
    AllOption,
    ConfigOption,
    FactsOption,
    FailOnOption,
    Format,
    FormatOption,
)


def state(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A state, a saved plan, 'terraform show -json' of either, a working directory, "
            "or - for standard input.",
        ),
    ],
    repo: Annotated[
        str, typer.Option("--repo", metavar="REPO", help="The scanned repo that holds the root.")
    ],
    module: Annotated[
        str,
        typer.Option("--module", metavar="PATH", help="The root's directory in that repo, or '.'."),
    ],
    facts: FactsOption = DEFAULT_FACTS,
    everything: AllOption = False,
    fail_on: FailOnOption = None,
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
) -> None:
    """Show what the next apply would destroy, create or move.

    It reads addresses only, and never prints an attribute or output value.

    Examples:
      terraform state pull | tffacts state - --repo infra --module live/prod
      tffacts state plan.tfplan --repo infra --module . --fail-on error
    """
    from scanner.cli.reports import apply_gate, print_report
    from scanner.output.state import state_document
    from scanner.workflows.config_file import load_config
    from scanner.workflows.state import check_state

    report = check_state(file, facts, repo, module, load_config(config))
    print_report(report, state_document(report, show_all=everything), format)
    apply_gate((change.severity for change in report.changes), fail_on)
