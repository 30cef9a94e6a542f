"""Read the variables that the user gives with `--var-file` and `--var`."""

from collections.abc import Sequence
from pathlib import Path

from scanner.errors import InputError
from scanner.expansion.inputs import Assignment, Input
from scanner.files.reading import read_input
from scanner.loader.tfvars import read_variable_file
from scanner.repos.tree import as_text


def read_inputs(given: Sequence[Path | str]) -> list[Input]:
    return [_assignment(each) if isinstance(each, str) else _file(each) for each in given]


def _assignment(written: str) -> Assignment:
    name, equals, text = as_text(written).partition("=")
    if not (equals and name.strip()):
        raise InputError("--var takes NAME=VALUE, such as --var region=eu-west-2.")
    return Assignment(name.strip(), text)


def _file(path: Path) -> Input:
    file = read_variable_file(as_text(path.as_posix()), read_input(path))
    if file.body is None:
        raise InputError(f"{path}:{file.line}: {file.fault}")
    return file
