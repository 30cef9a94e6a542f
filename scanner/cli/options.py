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
        help="The config file. Default: $TFFACTS_CONFIG, else ./tffacts.toml.",
    ),
]
FactsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FACTS",
        help="Facts files, or directories of them. Default: facts.",
    ),
]
FactsOption = Annotated[Path, typer.Option("--facts", metavar="DIR", help="The facts directory.")]
FactsOutOption = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="Where to write the facts.")
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", min=1, help="Processes to use. Default: one per core."),
]
NoCacheOption = Annotated[
    bool, typer.Option("--no-cache", help="Read a commit even if --out has its facts.")
]
FetchOption = Annotated[
    bool, typer.Option("--fetch", help="Download the remote modules that are not in the cache.")
]
ReplaceOption = Annotated[
    list[str] | None,
    typer.Option(
        "--replace", metavar="SOURCE=DIR", help="Read every version of a module from a directory."
    ),
]
ValuesOption = Annotated[
    bool,
    typer.Option("--values", help="Also store every root's instances, for query and house rules."),
]
VarFileOption = Annotated[
    list[Path] | None,
    typer.Option("--var-file", metavar="FILE", help="Read variables from a .tfvars file."),
]
WorkspaceOption = Annotated[
    str | None,
    typer.Option("--workspace", metavar="NAME", help="The value of terraform.workspace."),
]
AllOption = Annotated[bool, typer.Option("--all", help="Cut no list short.")]
FailOnOption = Annotated[
    FailOn | None,
    typer.Option(
        "--fail-on",
        metavar="SEVERITY",
        help="Exit with 1 on this severity or a worse one: error, warning or note.",
    ),
]
SnapshotsOption = Annotated[
    Path | None,
    typer.Option(
        "--snapshots",
        metavar="DIR",
        help="Where snapshots are. Default: meta/ under the first facts directory.",
    ),
]
FormatOption = Annotated[
    Format, typer.Option("--format", metavar="FORMAT", help="text, markdown or json.")
]
