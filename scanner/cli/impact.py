"""`tffacts impact`."""

import sys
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
    FormatOrCsv,
    FormatOrCsvOption,
    ReplaceOption,
    SnapshotsOption,
)
from scanner.errors import IncompleteError


def impact(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="The source of the module or provider that has a new version."
        ),
    ],
    to: Annotated[
        str,
        typer.Option(
            "--to",
            metavar="DIR|VERSION",
            help="The new version, or a directory that holds the module's new code.",
        ),
    ],
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TARGET...]",
            help="The repos to check, as checkouts or git URLs. Default: the repos in --facts.",
        ),
    ] = None,
    facts: FactsOption = DEFAULT_FACTS,
    snapshots: SnapshotsOption = None,
    fetch: FetchOption = False,
    replace: ReplaceOption = None,
    everything: AllOption = False,
    fail_on: FailOnOption = None,
    format: FormatOrCsvOption = FormatOrCsv.TEXT,
    config: ConfigOption = None,
) -> None:
    """Show which callers a new version of a module or provider would break.

    Examples:
      tffacts impact github.com/acme/rds --to . --fetch
      tffacts impact terraform-aws-modules/vpc/aws ~/src/infra --to 6.0.0 --fetch
      tffacts impact hashicorp/aws --to 6.46.0
    """
    from scanner.analysis.impact.model import Impact
    from scanner.analysis.impact.provider_model import ProviderImpact
    from scanner.cli.progress import ProgressBar
    from scanner.cli.reports import apply_gate, print_report, warn_of_duplicate
    from scanner.output.formats.text import plural
    from scanner.output.impact.module import impact_csv, impact_document
    from scanner.output.impact.provider import provider_csv, provider_document
    from scanner.workflows.impact.module import ImpactRequest, module_impact
    from scanner.workflows.impact.provider import is_provider, provider_impact
    from scanner.workflows.impact.repos import Where
    from scanner.workflows.inputs.config_file import load_config

    settings = load_config(config)
    where = Where(targets or (), facts, warn_of_duplicate)
    request = ImpactRequest(source, to, where, fetch, replace or ())
    result: Impact | ProviderImpact
    with ProgressBar("Comparing", 0) as bar:
        if is_provider(source):
            result = provider_impact(request, settings, bar.show, snapshots)
        else:
            result = module_impact(request, settings, bar.show)
    if format is FormatOrCsv.CSV:
        text = impact_csv(result) if isinstance(result, Impact) else provider_csv(result)
        sys.stdout.buffer.write(text.encode())
    elif isinstance(result, Impact):
        print_report(result, impact_document(result, everything), Format(format.value))
    else:
        print_report(result, provider_document(result, everything), Format(format.value))
    apply_gate(result.severities, fail_on, show_counts=False)  # The report counts calls.
    if unread := result.unread_repos:
        sys.stdout.flush()
        first = f"{unread[0].repo}: {unread[0].reason}"
        raise IncompleteError(f"{plural(len(unread), 'repo')} could not be read. {first}")
