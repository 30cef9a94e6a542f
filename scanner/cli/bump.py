"""`tffacts bump`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import DEFAULT_FACTS, ConfigOption, FactsOption, ReplaceOption
from scanner.cli.streams import print_note
from scanner.errors import IncompleteError


class Only(StrEnum):
    UNCHANGED = "unchanged"
    CHANGES = "changes"
    UNKNOWN = "unknown"
    DESTROYS = "destroys"
    BREAKS = "breaks"


def bump(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="The source of the module or provider whose version to change."
        ),
    ],
    to: Annotated[str, typer.Option("--to", metavar="VERSION", help="The new version.")],
    path: Annotated[
        Path,
        typer.Argument(
            metavar="[PATH]",
            help="The code to edit: a checkout, a directory in one, or a directory of checkouts. "
            "Default: the current directory.",
        ),
    ] = Path(),
    only: Annotated[
        list[Only] | None,
        typer.Option(
            "--only",
            metavar="VERDICT",
            help="Change only the calls to which 'tffacts impact' gives this verdict: unchanged, "
            "changes, unknown, destroys or breaks. Repeatable.",
        ),
    ] = None,
    owner: Annotated[
        str | None,
        typer.Option("--owner", metavar="TEAM", help="Change only the calls that this team owns."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option("--limit", metavar="N", min=1, help="Change at most N calls.")
    ] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Edit the files, and don't only print the diff.")
    ] = False,
    fetch: Annotated[
        bool,
        typer.Option(
            "--fetch",
            help="Check with the registry or git server that the version exists, and download the "
            "modules that --only needs.",
        ),
    ] = False,
    replace: ReplaceOption = None,
    facts: FactsOption = DEFAULT_FACTS,
    config: ConfigOption = None,
) -> None:
    """Change the version of a module or a provider wherever it is pinned.

    It prints a diff, and changes no file without --write.

    Examples:
      tffacts bump github.com/acme/rds --to 9.3.0
      tffacts bump acme/rds/aws src --to 9.3.0 --only unchanged --fetch --write
      tffacts bump hashicorp/aws --to 6.46.0 --limit 20 --write
    """
    from scanner.cli.progress import ProgressBar
    from scanner.output.bump import file_diff, summary
    from scanner.output.formats.text import plural
    from scanner.workflows.bump import run
    from scanner.workflows.inputs.config_file import load_config

    settings = load_config(config)
    verdicts = [each.value for each in only or ()]
    request = run.BumpRequest(
        source.strip(), to.strip(), path, facts, verdicts, owner, limit, write, fetch, replace or ()
    )
    with ProgressBar("Checking", 0) as bar:
        result = run.bump(request, settings, bar.show)
    diffs = [(file, file_diff(file)) for file in result.files]
    sys.stdout.buffer.write(b"".join(diff for _, diff in diffs if diff))
    sys.stdout.flush()
    for line in summary(result, [file for file, diff in diffs if diff is None]):
        print(line, file=sys.stderr)
    if result.files and not result.is_confirmed:
        cure = "" if fetch else " Run with --fetch to ask the server."
        print_note(f"tffacts could not check that {result.to} exists.{cure}")
    if result.refused:
        raise IncompleteError(f"{plural(len(result.refused), 'file')} could not be edited.")
