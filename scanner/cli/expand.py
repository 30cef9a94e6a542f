"""`tffacts expand`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import (
    AllOption,
    ConfigOption,
    FailOnOption,
    FetchOption,
    Format,
    ReplaceOption,
    VarFileOption,
    VarOption,
    WorkspaceOption,
)
from scanner.cli.streams import print_warning
from scanner.cli.usage import options_in_order


class ExpandFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    PLAN = "plan"


def expand(
    context: typer.Context,
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A root module, or a directory with roots under it. Default: the current "
            "directory.",
        ),
    ] = Path(),
    var_file: VarFileOption = None,
    var: VarOption = None,
    workspace: WorkspaceOption = None,
    env: Annotated[
        list[str] | None,
        typer.Option(
            "--env",
            metavar="GLOB",
            help="Expand each root once for every one of its environments whose name matches. '*' "
            "matches all. Repeatable.",
        ),
    ] = None,
    fetch: FetchOption = False,
    replace: ReplaceOption = None,
    format: Annotated[
        ExpandFormat,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="The output format: text, markdown, json, or plan for JSON in the shape of "
            "'terraform show -json'.",
        ),
    ] = ExpandFormat.TEXT,
    everything: AllOption = False,
    fail_on: FailOnOption = None,
    config: ConfigOption = None,
) -> None:
    """List a root's resource instances and their values, from the code alone.

    It evaluates the code as a plan does. What only a provider or the cloud knows, such as an id,
    is reported as unknown.

    Examples:
      tffacts expand live/prod
      tffacts expand live/db --var-file live/db/staging.tfvars --format json
      tffacts expand --env '*' --fetch
      tffacts expand live/prod --format plan | conftest test -
    """
    import sys

    from scanner.cli.progress import ProgressBar
    from scanner.cli.reports import apply_gate, print_report
    from scanner.output.expand import expansion_document, plan_caveat
    from scanner.output.formats.json_files import indented
    from scanner.workflows.expand import ExpandJob, ExpandRequest
    from scanner.workflows.inputs.config_file import load_config

    given: dict[str, Iterator[Path | str]] = {
        "var_file": iter(var_file or ()),
        "var": iter(var or ()),
    }
    variables = [next(given[name]) for name in options_in_order(context) if name in given]
    request = ExpandRequest(path, variables, workspace, env or (), fetch, replace or ())
    job = ExpandJob(request, load_config(config), print_warning)
    if fetch:
        with ProgressBar("Fetching", 0) as bar:
            job.fetch(bar.show)
    if format is ExpandFormat.PLAN:
        plan, root = job.plan()
        roots = [root]
        sys.stdout.buffer.write(indented(plan))
        if caveat := plan_caveat(root):
            print_warning(caveat)
    else:
        with ProgressBar("Expanding", len(job.candidates)) as bar:
            expansion = job.expansion(bar.finish)
        roots = expansion.roots
        print_report(expansion, expansion_document(expansion, everything), Format(format))
    apply_gate(("error" for root in roots for _ in root.problems), fail_on)
