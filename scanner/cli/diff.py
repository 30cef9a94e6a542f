"""`tffacts diff`."""

from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import (
    ConfigOption,
    FailOnOption,
    FetchOption,
    Format,
    FormatOption,
    ReplaceOption,
)
from scanner.cli.streams import print_warning
from scanner.errors import InputError


def diff(
    sides: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[OLD NEW]",
            help="Instead of --base, compare two facts files, or two directories of them. Facts "
            "hold no values, so this sees less.",
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            "--base",
            metavar="REF",
            help="The branch or commit to compare with, such as origin/main. As in a pull "
            "request, the old code is taken from the merge base.",
        ),
    ] = None,
    head: Annotated[
        str | None,
        typer.Option(
            "--head",
            metavar="REF",
            help="Take the new code from this branch or commit. Default: the work tree.",
        ),
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option(
            "--path",
            metavar="DIR",
            help="The checkout. Name a directory inside it to report only on that part. Default: "
            "the current directory.",
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show long lists in full, with every create and update.")
    ] = False,
    no_values: Annotated[
        bool,
        typer.Option(
            "--no-values",
            help="Compare only block addresses and versions, and evaluate no arguments.",
        ),
    ] = False,
    write: Annotated[
        bool,
        typer.Option(
            "--write",
            help="Add the suggested moved blocks to the work tree, after checking that they "
            "prevent the destroys.",
        ),
    ] = False,
    fetch: FetchOption = False,
    replace: ReplaceOption = None,
    fail_on: FailOnOption = None,
    format: FormatOption = Format.TEXT,
    snapshots: Annotated[
        Path | None,
        typer.Option(
            "--snapshots",
            metavar="DIR",
            help="The directory in which the releases and providers commands keep their "
            "snapshots. Default: meta/ in NEW, or else in OLD. With --base there is no "
            "default.",
        ),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Show what a change to the code would destroy, replace, update or move.

    Examples:
      tffacts diff --base origin/main
      tffacts diff --base origin/main --format markdown --fail-on error
      tffacts diff --base origin/main --write
      tffacts diff old/acme__infra.json new/acme__infra.json
    """
    from scanner.cli.reports import apply_gate, note_unused_rules, print_report, warn_of_duplicate
    from scanner.cli.unchecked_gate import require_checked
    from scanner.output.diff import diff_document
    from scanner.output.diff_write import written_blocks
    from scanner.workflows.inputs.config_file import load_config

    if write:
        _check_writable(base, head, no_values)
    if base is not None:
        if sides:
            raise InputError("--base takes no OLD or NEW. To name the checkout, use --path.")
        from scanner.cli.progress import ProgressBar
        from scanner.workflows.diff.base import DiffRequest, diff_base

        request = DiffRequest(
            path or Path(), base, head, config, snapshots, not no_values, fetch, replace or ()
        )
        warnings: list[str] = []
        with ProgressBar("Fetching", 0) if fetch else nullcontext() as bar:
            on_fetch = bar.show if bar else lambda done, total: None
            if write:
                from scanner.workflows.diff.write import diff_and_write

                result, warnings = diff_and_write(request, on_fetch)
            else:
                result = diff_base(request, on_fetch)
        for warning in warnings:
            print_warning(warning)
    elif fetch or replace:
        raise InputError("--fetch and --replace go with --base. Add --base REF, or leave them out.")
    elif head is not None or path is not None:
        raise InputError("--head and --path go with --base. Add --base REF.")
    elif sides and len(sides) == 2:
        from scanner.workflows.diff.facts import diff_facts

        settings = load_config(config)
        result = diff_facts(sides[0], sides[1], settings, snapshots, warn_of_duplicate)
    else:
        raise InputError(
            "Say what to compare. Use --base main to review this checkout against main, "
            "or give two facts files or directories, OLD and NEW."
        )
    written = () if result.written is None else written_blocks(result.written, everything)
    print_report(result, chain(written, diff_document(result, everything)), format)
    note_unused_rules(config)
    apply_gate(result.severities, fail_on)
    require_checked(result.not_checked, fail_on)


def _check_writable(base: str | None, head: str | None, no_values: bool) -> None:
    if base is None:
        raise InputError("--write edits the files of a checkout, so it needs --base REF.")
    if head is not None:
        raise InputError("--write edits the work tree. Check out the branch, and leave --head out.")
    if no_values:
        raise InputError("--write needs values to check the blocks it adds. Leave --no-values out.")
