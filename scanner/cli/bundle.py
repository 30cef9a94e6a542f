"""`tffacts bundle`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import ConfigOption
from scanner.cli.streams import print_warning


def bundle(
    plan_json: Annotated[
        Path,
        typer.Argument(
            metavar="PLAN_JSON",
            help="What 'terraform show -json' prints for a saved plan, or - for standard input.",
        ),
    ],
    path: Annotated[
        Path,
        typer.Option("--path", metavar="DIR", help="The directory of the root that was planned."),
    ] = Path("."),
    out: Annotated[
        str,
        typer.Option(
            "--out", metavar="FILE", help="Where to write the bundle, or - for standard output."
        ),
    ] = "bundle.json",
    graph: Annotated[
        str | None,
        typer.Option(
            "--graph",
            metavar="FILE",
            help="Also write a Mermaid diagram of which resources refer to which.",
        ),
    ] = None,
    snapshots: Annotated[
        Path | None,
        typer.Option(
            "--snapshots",
            metavar="DIR",
            help="The directory in which the providers command keeps its snapshot. Default: "
            "facts/meta.",
        ),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Write a summary of a plan without its secrets, so that you can share it.

    The bundle lists the plan's resources and which of them refer to which. Nothing is uploaded.
    A secret can't be detected unless it is marked sensitive, is named like a credential or has a
    known token format, so read the bundle before you first share it.

    Example:
      terraform show -json tfplan > plan.json
      tffacts bundle plan.json --graph wiring.mmd
    """
    from scanner.output.bundle import STANDARD_OUTPUT, summary_lines
    from scanner.workflows.bundle import write_bundle
    from scanner.workflows.inputs.config_file import load_config

    load_config(config)  # No key applies here, but a broken config is an error in every command.
    summary = write_bundle(plan_json, path, out, graph, snapshots, sys.stdout.buffer)
    for warning in summary.warnings:
        print_warning(warning)
    for line in summary_lines(summary):
        print(line, file=sys.stderr if STANDARD_OUTPUT in (out, graph) else sys.stdout)
