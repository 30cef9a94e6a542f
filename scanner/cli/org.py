"""`tffacts org`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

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

if TYPE_CHECKING:
    from scanner.workflows.org.discovery import DiscoveredRepos
    from scanner.workflows.org.run import OrgRun


def org(
    orgs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ORG...",
            help="The organisation, user, or GitLab group or subgroup whose repos to scan.",
        ),
    ] = None,
    forge: Annotated[
        Literal["github", "gitlab", "gitea"] | None,
        typer.Option(
            "--forge",
            metavar="NAME",
            help="Where the org is hosted: github (the default), gitlab or gitea.",
        ),
    ] = None,
    url_lists: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="FILE",
            help="Scan the git URLs in this file, one on each line, instead of an org. Repeatable.",
        ),
    ] = None,
    out: FactsOutOption = DEFAULT_FACTS,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--name",
            metavar="GLOB",
            help="Scan only repos whose name matches this pattern. Repeatable.",
        ),
    ] = None,
    topics: Annotated[
        list[str] | None,
        typer.Option("--topic", metavar="T", help="Scan only repos with this topic. Repeatable."),
    ] = None,
    properties: Annotated[
        list[str] | None,
        typer.Option(
            "--property",
            metavar="K=V",
            help="Scan only repos whose GitHub custom property K has the value V. Repeatable.",
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run",
            help="Scan nothing. List the repos that would be scanned, and why the others are left "
            "out.",
        ),
    ] = False,
    jobs: JobsOption = None,
    no_cache: NoCacheOption = False,
    prune: Annotated[
        bool,
        typer.Option("--prune", help="Delete the facts of repos that were deleted or renamed."),
    ] = False,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Exit with 3 if any repo fails, and not only if all do."),
    ] = False,
    shard: Annotated[
        str | None,
        typer.Option(
            "--shard",
            metavar="I/N",
            help="Split the repos into N parts and scan only part I, as in 2/4. The first part is "
            "1.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            "--scheduler",
            metavar="ADDRESS",
            help="Scan on the Dask cluster whose scheduler has this address.",
        ),
    ] = None,
    values: ValuesOption = False,
    fetch: FetchOption = False,
    replace: ReplaceOption = None,
    config: ConfigOption = None,
) -> None:
    """Scan all the repos of an org on GitHub, GitLab or Gitea.

    A repo that has not changed since the last run is not read again.

    The access token is read from GITHUB_TOKEN or GH_TOKEN, from GITLAB_TOKEN or from
    GITEA_TOKEN, unless the config names another variable.

    Examples:
      tffacts org acme --out facts --prune
      tffacts org acme/platform --forge gitlab
      tffacts org --from repos.txt
    """
    from scanner.workflows.inputs.config_file import load_config
    from scanner.workflows.org.discovery import select, source
    from scanner.workflows.org.run import OrgOptions, OrgRun
    from scanner.workflows.values.request import values_request

    kind, owners = source(orgs or [], forge, url_lists or [])
    selection = select(names or [], topics or [], properties or [], shard)
    request = values_request(values, fetch, replace)
    options = OrgOptions(kind, out, selection, jobs, not no_cache, prune, scheduler, request)
    with OrgRun(options, load_config(config), print_warning) as run:
        for plan in run.discover(owners):
            if plan.refused:
                print_error(plan.listing.error)
            elif plan.listing.error:
                print_error(f"{plan.listing.org} could not be listed in full: {plan.listing.error}")
            if dry_run:
                _show(plan, run)
            else:
                _scan(plan, run, out)
    raise typer.Exit(run.exit_code(strict))


def _show(plan: "DiscoveredRepos", run: "OrgRun") -> None:
    from scanner.output.org import dry_run_lines

    if not plan.unlisted:
        wanted = [repo.name for repo in plan.wanted]
        pruned = run.would_prune(plan)
        print(*dry_run_lines(plan.listing.org, plan.shard, wanted, plan.filtered, pruned), sep="\n")


def _scan(plan: "DiscoveredRepos", run: "OrgRun", out: Path) -> None:
    from scanner.cli.progress import ProgressBar
    from scanner.output.org import opening_line, summary_lines
    from scanner.output.scan import outcome_line

    outcomes = []
    if plan.wanted:
        print(opening_line(plan.listing.org, plan.shard, len(plan.wanted)), file=sys.stderr)
        with ProgressBar("Scanning", len(plan.wanted)) as bar:
            for outcome in run.scan(plan):
                outcomes.append(outcome)
                bar.finish(outcome.repo)
                if outcome.status == "failed":
                    print_error(f"{outcome.repo}: {outcome.reason}")
                elif outcome.status == "scanned":
                    print(outcome_line(outcome), flush=True)
    report = run.finish(plan, outcomes)
    if not plan.unlisted:
        print(*summary_lines(report, out), sep="\n", flush=True)
