"""Options and arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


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
        show_default=False,
    ),
]
FactsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FACTS",
        help="Facts files, or directories of them. Default: facts.",
        show_default=False,
    ),
]
FailOnOption = Annotated[
    FailOn | None,
    typer.Option(
        "--fail-on", help="Exit with 1 on this severity or a worse one.", show_default=False
    ),
]
SnapshotsOption = Annotated[
    Path | None,
    typer.Option(
        "--snapshots",
        metavar="DIR",
        help="Where snapshots are. Default: meta/ under the first facts directory.",
        show_default=False,
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
