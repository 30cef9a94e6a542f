"""Find each module's directory, and read its files once."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scanner.bundle.wiring.source_blocks import Member, SourceArgument, arguments, members
from scanner.files.reading import MAX_FILE_BYTES
from scanner.hcl.blocks import SourceText
from scanner.loader.bodies import Expression
from scanner.loader.declarations import Declarations
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.file_choice import read_files
from scanner.loader.manifest import read_manifest
from scanner.repos.tree import Unread
from scanner.state.workspace import data_directory
from scanner.terraform.file_names import CONFIG_SUFFIXES
from scanner.terraform.sources import LOCAL_PREFIXES


class WrittenModule(NamedTuple):
    blocks: dict[str, dict[str, Member]]
    """By address, as in `data.a.b`, `module.m`, `output.o` and `locals`, with overrides applied."""
    ephemeral: set[str]
    """The variables that are, which Terraform's plan doesn't say."""
    sources: list[SourceText]
    unread: list[str]
    """Why files, or the whole directory, could not be read."""


class Directories:
    """The source under a root module's directory. Ask for a module after its caller."""

    def __init__(self, root: Path) -> None:
        self._installed = _installed_modules(root)
        self._found: dict[tuple[str, ...], Path] = {(): root}
        self._read: dict[str, WrittenModule] = {}

    def module(self, path: tuple[str, ...], source: str) -> WrittenModule:
        directory = next(filter(os.path.isdir, self._candidates(path, source)), None)
        if directory is None:
            name = "".join(f".module.{call}" for call in path)[1:]
            why = f"{name} is not installed" if path else f"{self._found[()]} is not a directory"
            return _empty(why)
        self._found[path] = directory
        real = os.path.realpath(directory)
        if real not in self._read:
            self._read[real] = _read_directory(directory)
        return self._read[real]

    def _candidates(self, path: tuple[str, ...], source: str) -> Iterator[Path]:
        if not path:
            yield self._found[()]
            return
        if source.startswith(LOCAL_PREFIXES) and path[:-1] in self._found:
            yield self._found[path[:-1]] / source.replace("\\", "/")
        if installed := self._installed.get(".".join(path)):
            yield installed


def _installed_modules(root: Path) -> dict[str, Path]:
    content = _content(data_directory(root) / "modules" / "modules.json")
    return {key: root / record.dir for key, record in read_manifest(content).items()}


def _content(file: Path) -> bytes | Unread:
    try:
        if not file.is_file():
            return Unread.NOT_A_FILE
        return Unread.TOO_LARGE if file.stat().st_size > MAX_FILE_BYTES else file.read_bytes()
    except OSError:
        return Unread.UNREADABLE


def _empty(why: str) -> WrittenModule:
    return WrittenModule({}, set(), [], [why])


def _read_directory(directory: Path) -> WrittenModule:
    try:
        paths = [path for path in sorted(directory.iterdir()) if _is_configuration(path.name)]
        contents = {path.name: _content(path) for path in paths if not path.is_dir()}
    except OSError as error:
        return _empty(f"{directory} can't be read ({error.strerror})")
    if not contents:
        return _empty(f"{directory} has no Terraform files")
    diagnostics = Diagnostics()
    # A plan doesn't say which engine made it, and only OpenTofu's users have its files.
    files = read_files(str(directory), contents, True, diagnostics)
    declared = Declarations(files, Diagnostics())
    loaded = {file.source.name for file in files}
    unread = [each for each in diagnostics.in_order() if each.file not in loaded]
    return WrittenModule(
        blocks=dict(_blocks(declared)),
        ephemeral={
            variable.labels[0]
            for variable in declared.named("variable")
            if variable.value("ephemeral") not in (None, False, "false")
        },
        sources=[file.source for file in files],
        unread=[f"{each.file} was not read ({each.summary})" for each in unread],
    )


def _is_configuration(name: str) -> bool:
    return name.endswith(CONFIG_SUFFIXES) and not name.startswith(".")


def _blocks(declared: Declarations) -> Iterator[tuple[str, dict[str, Member]]]:
    setters = declared.locals.items()
    yield "locals", {name: SourceArgument(Expression(block, name)) for name, block in setters}
    scoped = [data for check in declared.named("check") for data in check.blocks("data", 2)]
    for type in ("resource", "data", "module", "output"):
        read = members if type in ("resource", "data") else arguments
        for block in (*declared.named(type), *(scoped if type == "data" else ())):
            yield ".".join((type, *block.labels)).removeprefix("resource."), read(block)
