"""Read the variables that the user gives with `--var-file` and `--var`."""

import os
from collections.abc import Sequence
from pathlib import Path

from scanner.errors import InputError
from scanner.expansion.inputs import Assignment, Input
from scanner.files.reading import read_input
from scanner.loader.tfvars import read_variable_file
from scanner.repos.tree import as_text


def read_inputs(given: Sequence[Path | str], root: Path) -> list[Input]:
    """A path is a `--var-file`, and a string a `--var`. `root` only serves to suggest a path."""
    return [_assignment(each) if isinstance(each, str) else _file(each, root) for each in given]


def _assignment(written: str) -> Assignment:
    name, equals, text = as_text(written).partition("=")
    if not (equals and name.strip()):
        raise InputError("--var takes NAME=VALUE, such as --var region=eu-west-2.")
    return Assignment(name.strip(), text)


def _file(path: Path, root: Path) -> Input:
    if not os.path.exists(path) and os.path.isfile(root / path):
        raise InputError(
            f"{path} does not exist. --var-file is relative to the current directory. "
            f"Did you mean {root / path}?"
        )
    file = read_variable_file(as_text(path.as_posix()), read_input(path))
    if file.body is None:
        raise InputError(f"{path}:{file.line}: {file.fault}")
    return file
