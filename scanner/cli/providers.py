"""`tffacts providers`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import DEFAULT_FACTS, ConfigOption, FactsOption, SnapshotsOption
from scanner.cli.streams import print_warning
from scanner.errors import IncompleteError


def providers(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Output of 'terraform providers schema -json', a provider binary, "
            "or a directory of binaries.",
        ),
    ],
    facts: FactsOption = DEFAULT_FACTS,
    identities: Annotated[
        list[str] | None,
        typer.Option(
            "--as",
            metavar="ADDRESS@VERSION",
            help="The provider and its version, such as hashicorp/aws@6.2.0. Needed if neither "
            "the path nor a lock file tells. Repeatable.",
        ),
    ] = None,
    snapshots: SnapshotsOption = None,
    config: ConfigOption = None,
) -> None:
    """Record the schemas of providers, for other commands to check code against.

    Reports then show resource types that are deprecated or don't exist, and those that an upgrade
    would remove. A provider binary is run to get its schema, so name only those that you trust.

    Examples:
      tffacts providers .terraform/providers
      tffacts providers schema.json --as hashicorp/aws@6.2.0
    """
    from scanner.cli.progress import ProgressBar
    from scanner.output.providers import summary_lines, warnings
    from scanner.workflows import providers as workflow
    from scanner.workflows.inputs.config_file import load_config

    plan = workflow.plan(paths, identities or [], facts, snapshots, load_config(config))
    with ProgressBar("Reading", len(plan.items)) as bar:
        summary = workflow.record(plan, lambda: bar.finish(""))
    for warning in warnings(summary):
        print_warning(warning)
    if not summary.recorded:
        raise IncompleteError("No schema could be read, so nothing was written.")
    print(*summary_lines(summary), sep="\n")
