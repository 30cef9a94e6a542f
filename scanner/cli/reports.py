"""Printing that the commands which read facts share."""

import sys
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from scanner.cli.options import Format
from scanner.cli.streams import print_warning
from scanner.output import markdown
from scanner.output.document import Block
from scanner.output.json_files import indented


def print_report(answer: Struct, document: Iterable[Block], format: Format) -> None:
    """Print an answer as JSON, or its document for people."""
    match format:
        case Format.JSON:
            sys.stdout.buffer.write(indented(answer))
        case Format.MARKDOWN:
            sys.stdout.buffer.write(markdown.render(document).encode())
        case Format.TEXT:
            from scanner.output.terminal import show

            show(document)


def warn_of_duplicate(used: Path, passed_over: Path) -> None:
    print_warning(f"{passed_over} is left out: {used} holds the same repo and is no older.")
