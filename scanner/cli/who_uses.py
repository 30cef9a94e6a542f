"""`tffacts who-uses`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from scanner.cli.options import (
    DEFAULT_FACTS,
    AllOption,
    ConfigOption,
    FactsOption,
    Format,
    FormatOrCsv,
    FormatOrCsvOption,
    SnapshotsOption,
)


class Kind(StrEnum):
    MODULE = "module"
    PROVIDER = "provider"
    RESOURCE = "resource"
    STATE = "state"


def who_uses(
    query: Annotated[
        str,
        typer.Argument(
            metavar="QUERY",
            help="What to look for: a module's source or part of it, a provider, a resource type "
            "or a state.",
        ),
    ],
    facts: FactsOption = DEFAULT_FACTS,
    kind: Annotated[
        Kind | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="What QUERY names: module, provider, resource or state. Default: the kind that "
            "it matches best.",
        ),
    ] = None,
    constraint: Annotated[
        str | None,
        typer.Option(
            "--constraint",
            metavar="C",
            help="List only uses whose version meets this constraint, such as '< 5.40'.",
        ),
    ] = None,
    certain: Annotated[
        bool,
        typer.Option(
            "--certain",
            help="With --constraint, leave out a use whose version range allows versions both "
            "inside and outside C.",
        ),
    ] = False,
    behind: Annotated[
        int | None,
        typer.Option(
            "--behind",
            metavar="N",
            min=0,
            help="List only uses that are at least N minor releases behind the latest. Run "
            "'tffacts releases' first.",
        ),
    ] = None,
    everything: AllOption = False,
    format: FormatOrCsvOption = FormatOrCsv.TEXT,
    snapshots: SnapshotsOption = None,
    config: ConfigOption = None,
) -> None:
    """List who uses a module, provider, resource type or state.

    Examples:
      tffacts who-uses terraform-aws-modules/vpc/aws --behind 2
      tffacts who-uses hashicorp/aws --constraint '< 5.40' --format csv
      tffacts who-uses 'aws_iam_*'
      tffacts who-uses acme/network:live/prod --kind state
    """
    from scanner.cli.reports import print_report, warn_of_duplicate
    from scanner.cli.streams import print_warning
    from scanner.output.who_uses import uses_csv, uses_document, uses_warnings
    from scanner.workflows import who_uses as workflow
    from scanner.workflows.inputs.config_file import load_config

    usage = workflow.who_uses(
        query,
        facts,
        load_config(config),
        kind=kind.value if kind else None,
        constraint=constraint,
        certain=certain,
        behind=behind,
        snapshots=snapshots,
        on_duplicate=warn_of_duplicate,
    )
    if format is FormatOrCsv.CSV:
        sys.stdout.buffer.write(uses_csv(usage).encode())
    else:
        print_report(usage, uses_document(usage, everything), Format(format.value))
    sys.stdout.flush()
    for warning in uses_warnings(usage):
        print_warning(warning)
