"""`tffacts state`."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import (
    DEFAULT_FACTS,
    AllOption,
    ConfigOption,
    FactsOption,
    FailOnOption,
    FetchOption,
    Format,
    FormatOption,
    ReplaceOption,
    VarFileOption,
    VarOption,
    WorkspaceOption,
)
from scanner.cli.usage import options_in_order
from scanner.errors import InputError


def state(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A state file, a saved plan, the output of 'terraform show -json' for either, a "
            "working directory with a local state, or - for standard input.",
        ),
    ],
    path: Annotated[
        Path | None,
        typer.Option(
            "--path",
            metavar="DIR",
            help="The checkout that holds the code, or the root's directory in it. With this, no "
            "scan is needed.",
        ),
    ] = None,
    module: Annotated[
        str | None,
        typer.Option(
            "--module",
            metavar="PATH",
            help="The root's directory, relative to --path or to the top of --repo.",
        ),
    ] = None,
    env: Annotated[
        str | None,
        typer.Option("--env", metavar="NAME", help="The environment that the state belongs to."),
    ] = None,
    var_file: VarFileOption = None,
    var: VarOption = None,
    workspace: WorkspaceOption = None,
    fetch: FetchOption = False,
    replace: ReplaceOption = None,
    repo: Annotated[
        str | None,
        typer.Option(
            "--repo",
            metavar="REPO",
            help="Without --path, compare the state with the facts of this scanned repo.",
        ),
    ] = None,
    facts: FactsOption = DEFAULT_FACTS,
    everything: AllOption = False,
    fail_on: FailOnOption = None,
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
) -> None:
    """Compare a state with its code, and show what the next apply would destroy, create or move.

    It reads only a state's addresses, and never prints an attribute or output value.

    Examples:
      terraform state pull | tffacts state - --path .
      tffacts state prod.tfstate --path infra --module live/db --env production
      tffacts state plan.tfplan --repo infra --module . --fail-on error
    """
    from scanner.cli.reports import apply_gate, print_report
    from scanner.output.state import state_document
    from scanner.workflows.inputs.config_file import load_config

    if path is not None:
        from scanner.cli.progress import ProgressBar
        from scanner.workflows.state.checkout import StateRequest, check_in_checkout

        given: dict[str, Iterator[Path | str]] = {
            "var_file": iter(var_file or ()),
            "var": iter(var or ()),
        }
        variables = [next(given[name]) for name in options_in_order(context) if name in given]
        request = StateRequest(
            file, path, module or ".", repo, env, variables, workspace, fetch, replace or ()
        )
        with ProgressBar("Fetching", 0) if fetch else nullcontext() as bar:
            report = check_in_checkout(request, load_config(config), bar.show if bar else None)
    elif any((env, var_file, var, workspace, fetch, replace)):
        raise InputError(
            "--env, --var-file, --var, --workspace, --fetch and --replace go with --path, "
            "which evaluates the code. Add --path DIR."
        )
    elif repo is None and module is None:
        raise InputError(
            "Say which root this state belongs to: give its directory with --path DIR, "
            "or name a scanned root with --repo and --module."
        )
    elif module is None:
        raise InputError(
            "--repo needs --module, the root's directory in that repo. For the top, use --module ."
        )
    elif repo is None:
        raise InputError("--module needs --path DIR for a checkout, or --repo for a scanned repo.")
    else:
        from scanner.workflows.state.facts import check_state

        report = check_state(file, facts, repo, module, load_config(config))
    print_report(report, state_document(report, show_all=everything), format)
    apply_gate((change.severity for change in report.changes), fail_on)
