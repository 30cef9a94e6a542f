"""`tffacts validate`: check files against their schemas."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import ConfigOption
from scanner.cli.streams import print_error
from scanner.errors import Exit, InputError
from scanner.output.formats.text import printable


def validate(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="JSON files that tffacts wrote, stored instances (.jsonl.gz), or facts "
            "directories.",
        ),
    ],
    config: ConfigOption = None,
) -> None:
    """Check facts and other JSON outputs against their schemas.

    It tells each file's format from its keys, and exits with 2 if any file is invalid.

    Example:
      tffacts validate facts metrics/metrics.json
    """
    from scanner.workflows.inputs.config_file import load_config
    from scanner.workflows.validate.run import validate_files

    load_config(config)  # No key applies here, but a broken config is still an error.
    rejected = False
    for verdict in validate_files(files):
        if isinstance(verdict, InputError):
            print_error(str(verdict))
            rejected = True
        else:
            print(f"{printable(str(verdict.path))}: valid {verdict.format}", flush=True)
    if rejected:
        raise typer.Exit(Exit.BAD_INPUT)
