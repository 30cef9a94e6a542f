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
    from scanner.workflows.org.discovery import Plan
    from scanner.workflows.org.run import OrgRun


def org(
    orgs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ORG...", help="An organisation or user, or a GitLab group or subgroup."
        ),
    ] = None,
    forge: Annotated[
        Literal["github", "gitlab", "gitea"] | None,
        typer.Option("--forge", metavar="NAME", help="github (the default), gitlab or gitea."),
    ] = None,
    url_lists: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="FILE", help="Scan these git URLs, one a line, not an org."),
    ] = None,
    out: FactsOutOption = DEFAULT_FACTS,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="GLOB", help="Only repos with such a name. Repeatable."),
    ] = None,
    topics: Annotated[
        list[str] | None,
        typer.Option("--topic", metavar="T", help="Only repos with this topic. Repeatable."),
    ] = None,
    properties: Annotated[
        list[str] | None,
        typer.Option(
            "--property", metavar="K=V", help="Only repos with this custom property. Repeatable."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would be scanned, and why not the rest.")
    ] = False,
    jobs: JobsOption = None,
    no_cache: NoCacheOption = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove the facts of repos that are gone or renamed.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 3 if any repo fails.")
    ] = False,
    shard: Annotated[
        str | None, typer.Option("--shard", metavar="I/N", help="Only part I of N, from 1.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="Scan on this Dask cluster."),
    ] = None,
    values: ValuesOption = False,
    fetch: FetchOption = False,
    replace: ReplaceOption = None,
    config: ConfigOption = None,
) -> None:
    """Scan the repos of an org that changed since the last run.

    The token comes from GITHUB_TOKEN or GH_TOKEN, GITLAB_TOKEN or GITEA_TOKEN,
    unless the config names another.

    Examples:
      tffacts org acme --out facts --prune
      tffacts org acme/platform --forge gitlab
      tffacts org --from repos.txt
    """
    from scanner.workflows.config_file import load_config
    from scanner.workflows.org.discovery import select, source
    from scanner.workflows.org.run import Options, OrgRun
    from scanner.workflows.values.request import values_request

    kind, owners = source(orgs or [], forge, url_lists or [])
    selection = select(names or [], topics or [], properties or [], shard)
    request = values_request(values, fetch, replace)
    options = Options(kind, out, selection, jobs, not no_cache, prune, scheduler, request)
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


def _show(plan: "Plan", run: "OrgRun") -> None:
    from scanner.output.org import dry_run_lines

    if not plan.unlisted:
        wanted = [repo.name for repo in plan.wanted]
        pruned = run.would_prune(plan)
        print(*dry_run_lines(plan.listing.org, plan.shard, wanted, plan.filtered, pruned), sep="\n")


def _scan(plan: "Plan", run: "OrgRun", out: Path) -> None:
    from scanner.cli.progress import ProgressBar
    from scanner.output.org import opening_line, summary_lines
    from scanner.output.outcomes import outcome_line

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
