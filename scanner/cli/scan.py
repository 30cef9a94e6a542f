"""`tffacts scan`."""

from typing import Annotated

import typer

from scanner.cli.options import (
    DEFAULT_FACTS,
    ConfigOption,
    FactsOutOption,
    FetchOption,
    JobsOption,
    NoCacheOption,
    ReplaceOption,
    ValuesOption,
)
from scanner.cli.streams import print_error, print_warning
from scanner.errors import Exit, InputError


def scan(
    context: typer.Context,
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="TARGET...",
            help="What to scan: a checkout, a plain directory, a directory of checkouts, a git "
            "URL or github.com/ORG/NAME.",
        ),
    ],
    out: FactsOutOption = DEFAULT_FACTS,
    repo: Annotated[
        str | None,
        typer.Option(
            "--repo",
            metavar="ORG/NAME",
            help="The name to record for the repo. Default: taken from its origin remote.",
        ),
    ] = None,
    ref: Annotated[
        str | None,
        typer.Option("--ref", metavar="REF", help="Scan this branch, tag or commit."),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(
            "--at",
            metavar="DATE",
            help="Scan the last commit before this date, such as 2025-06-01. Give a separate "
            "--out too, so that today's facts are not overwritten.",
        ),
    ] = None,
    jobs: JobsOption = None,
    no_cache: NoCacheOption = False,
    values: ValuesOption = False,
    fetch: FetchOption = False,
    replace: ReplaceOption = None,
    config: ConfigOption = None,
) -> None:
    """Read repos, and record what each holds in a facts file.

    A facts file is JSON. It lists a repo's modules, resources, versions and owners, and
    aggregate, explain, who-uses and query report on it.

    Examples:
      tffacts scan ~/src/infra ~/src/modules --out facts
      tffacts scan github.com/acme/infra --ref v1.2.0
      tffacts scan ~/src/infra --values --fetch
      tffacts scan ~/src/infra --at 2025-06-01 --out past
    """
    from scanner.cli.progress import ProgressBar
    from scanner.output.scan import closing_line, outcome_line
    from scanner.workflows.inputs.config_file import load_config
    from scanner.workflows.scan import run as workflow
    from scanner.workflows.scan.at_date import past_moment
    from scanner.workflows.scan.targets import find_targets
    from scanner.workflows.values.request import values_request

    settings = load_config(config)
    source = context.get_parameter_source("out")
    chosen_out = None if source and source.name == "DEFAULT" else out
    moment = None if at is None else past_moment(at, chosen_out)
    request = values_request(values, fetch, replace)
    options = workflow.ScanOptions(out, jobs, not no_cache, request, moment, repo is not None)
    bad: list[InputError] = []
    found = find_targets(targets, repo, ref, settings, bad.append)
    for error in bad:
        print_error(str(error))
    if not found:
        raise typer.Exit(Exit.BAD_INPUT)
    outcomes = []
    with ProgressBar("Scanning", len(found)) as bar:
        for outcome in workflow.scan(found, options, settings, bar.advance):
            bar.finish(outcome.repo)
            if outcome.status == "filtered":
                print_warning(f"{outcome.repo}: {outcome.reason}")
                continue
            outcomes.append(outcome)
            if outcome.status == "failed":
                print_error(f"{outcome.repo}: {outcome.reason}")
                continue
            if outcome.reason:
                print_warning(f"{outcome.repo}: {outcome.reason}")
            print(outcome_line(outcome), flush=True)
    print(closing_line(outcomes, out, len(bad)))
    if bad:
        raise typer.Exit(Exit.BAD_INPUT)
    if not outcomes or any(outcome.status == "failed" for outcome in outcomes):
        raise typer.Exit(Exit.INCOMPLETE)
