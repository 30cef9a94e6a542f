"""`tffacts releases`."""

from typing import Annotated

import typer

from scanner.cli.options import DEFAULT_FACTS, ConfigOption, FactsArgument, SnapshotsOption
from scanner.cli.streams import print_warning
from scanner.errors import IncompleteError


def releases(
    facts: FactsArgument = None,
    refresh: Annotated[
        bool,
        typer.Option(
            "--refresh", help="Look everything up again, even what was looked up recently."
        ),
    ] = False,
    snapshots: SnapshotsOption = None,
    config: ConfigOption = None,
) -> None:
    """Look up the latest versions of Terraform and of the modules and providers in use.

    The answers are saved in a snapshot, and reports then show how far behind each repo is.
    It contacts only the public registries, the release lists of Terraform and OpenTofu, the
    GitHub, GitLab or Gitea in the config, and the hosts in releases.hosts.

    Example:
      tffacts releases facts
    """
    from scanner.cli.progress import ProgressBar
    from scanner.cli.reports import warn_of_duplicate
    from scanner.output.releases import failure_warnings, passed_over_warning, summary_lines
    from scanner.workflows import releases as workflow
    from scanner.workflows.inputs.config_file import load_config

    settings = load_config(config)
    plan = workflow.plan(
        facts or [DEFAULT_FACTS],
        snapshots,
        settings,
        refresh=refresh,
        warn=print_warning,
        on_duplicate=warn_of_duplicate,
    )
    with ProgressBar("Looking up", len(plan.due)) as bar:
        summary = workflow.update(plan, lambda: bar.finish(""))
    for warning in failure_warnings(summary.failed):
        print_warning(warning)
    if summary.passed_over:
        print_warning(passed_over_warning(summary.passed_over, settings.releases.hosts))
    print(*summary_lines(summary), sep="\n", flush=True)
    if summary.all_failed:
        raise IncompleteError("Every lookup failed. Check the network, or set releases.mirrors.")
