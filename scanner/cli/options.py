"""Options and arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_FACTS = Path("facts")


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


class FormatOrCsv(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    CSV = "csv"


class FailOn(StrEnum):
    """Its `value` is a finding's severity."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        help="Read the config from this file. Default: the file that TFFACTS_CONFIG names, "
        "else ./tffacts.toml.",
    ),
]
FactsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FACTS",
        help="Facts files that scan or org wrote, or directories of them. Default: facts.",
    ),
]
FactsOption = Annotated[
    Path,
    typer.Option(
        "--facts", metavar="DIR", help="The directory to which scan or org wrote the facts."
    ),
]
FactsOutOption = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="Where to write the facts.")
]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", metavar="N", min=1, help="How many processes to use. Default: one for each core."
    ),
]
NoCacheOption = Annotated[
    bool,
    typer.Option(
        "--no-cache",
        help="Scan every repo again, even if --out already has the facts of its commit.",
    ),
]
FetchOption = Annotated[
    bool, typer.Option("--fetch", help="Download the remote modules that are not in the cache.")
]
ReplaceOption = Annotated[
    list[str] | None,
    typer.Option(
        "--replace",
        metavar="SOURCE=DIR",
        help="Read the remote module SOURCE from the directory DIR, whichever version a call "
        "asks for. Repeatable.",
    ),
]
ValuesOption = Annotated[
    bool,
    typer.Option(
        "--values",
        help="Also evaluate each root, and store its resource instances with their values. "
        "query and house rules use them.",
    ),
]
VarOption = Annotated[
    list[str] | None,
    typer.Option(
        "--var",
        metavar="NAME=VALUE",
        help="Set a variable. Repeatable. As in Terraform, the last --var or --var-file that "
        "sets it wins.",
    ),
]
VarFileOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--var-file",
        metavar="FILE",
        help="Read variables from this .tfvars file. The path is relative to the current "
        "directory. Repeatable.",
    ),
]
WorkspaceOption = Annotated[
    str | None,
    typer.Option("--workspace", metavar="NAME", help="The value of terraform.workspace."),
]
AllOption = Annotated[bool, typer.Option("--all", help="Show long lists in full.")]
FailOnOption = Annotated[
    FailOn | None,
    typer.Option(
        "--fail-on",
        metavar="SEVERITY",
        help="Exit with 1 if anything in the report is at least this severe: error, warning "
        "or note.",
    ),
]
SnapshotsOption = Annotated[
    Path | None,
    typer.Option(
        "--snapshots",
        metavar="DIR",
        help="The directory in which the releases and providers commands keep their "
        "snapshots. Default: meta/ in the first facts directory.",
    ),
]
FormatOrCsvOption = Annotated[
    FormatOrCsv,
    typer.Option(
        "--format", metavar="FORMAT", help="The output format: text, markdown, json or csv."
    ),
]
FormatOption = Annotated[
    Format,
    typer.Option("--format", metavar="FORMAT", help="The output format: text, markdown or json."),
]
