"""The `tffacts` command: its list of commands, and how failures reach the user."""

import gc
import importlib
import inspect
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from scanner import __version__
from scanner.cli.interrupts import exit_on_signals, unwind_on_signals, was_interrupted
from scanner.cli.streams import prepare_streams, print_error
from scanner.cli.usage import PlainCommand
from scanner.cli.utf8_mode import enter_utf8_mode
from scanner.errors import Exit, TffactsError
from scanner.runtime.memory import (
    freeing_memory,
    is_out_of_memory,
    stop_watching_memory,
    watch_memory,
)

# Each is a function of that name in a module of that name. `--help` keeps this order.
COMMANDS = (
    "scan",
    "org",
    "releases",
    "aggregate",
    "explain",
    "who-uses",
    "query",
    "expand",
    "diff",
    "state",
    "impact",
    "bump",
    "bundle",
    "providers",
    "validate",
)

# The base of all usage errors. It is click's in older releases of typer, and its own in newer ones.
_UsageError: Any = next(
    base for base in reversed(typer.BadParameter.__mro__) if hasattr(base, "format_message")
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tffacts {__version__}")
        raise typer.Exit


def tffacts(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Review changes to Terraform code and report on your repos, without init or credentials.

    Examples:
      tffacts diff --base main
      tffacts scan ~/src/infra
      tffacts aggregate
      tffacts explain infra
    """


def _help(function: object) -> str:
    """Give a docstring as help. A paragraph with an indented line keeps its line breaks."""
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    return "\n\n".join(f"\b\n{text}" if "\n " in f"\n{text}" else text for text in paragraphs)


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback(help=_help(tffacts))(tffacts)
    for name in commands:
        identifier = name.replace("-", "_")
        function = getattr(importlib.import_module(f"scanner.cli.{identifier}"), identifier)
        text = _help(function)
        app.command(name, cls=PlainCommand, help=text, short_help=text.partition("\n\n")[0])(
            function
        )
    return app


def _run(args: list[str]) -> int:
    """Run a command line, loading only the command that it names."""
    first = args[0] if args else None
    needed = [name for name in COMMANDS if name == first]
    app = build_app(needed if needed or first == "--version" else COMMANDS)
    try:
        # With no list, typer reads the command line itself and expands wildcards on Windows.
        code = app(None if args else ["--help"], prog_name="tffacts", standalone_mode=False)
    except _UsageError as error:
        cause = " ".join(error.format_message().split())
        print_error(f"{cause}\nRun '{' '.join(['tffacts', *needed])} --help' for usage.")
        return Exit.BAD_INPUT
    sys.stdout.flush()
    return code or Exit.DONE


def _run_to_the_end(args: list[str]) -> int:
    try:
        try:
            unwind_on_signals()
            watch_memory()
            return freeing_memory(_run)(args)
        finally:
            stop_watching_memory()
            exit_on_signals()
    except (KeyboardInterrupt, typer.Abort):
        return Exit.INTERRUPTED
    except TffactsError as error:
        print_error(str(error))
        return error.exit_code
    except Exception as error:
        if was_interrupted():
            return Exit.INTERRUPTED
        if not is_out_of_memory(error):
            raise
        print_error(
            "Memory ran out. Give tffacts more memory, or read fewer repos or roots at once."
        )
        return Exit.INCOMPLETE


def main() -> None:
    enter_utf8_mode()
    # Commands make many small objects and next to no cycles, so frequent collections are waste.
    gc.set_threshold(200_000)
    prepare_streams()
    code = _run_to_the_end(sys.argv[1:])
    gc.freeze()  # Spares the interpreter a last walk over every object.
    sys.exit(code)
