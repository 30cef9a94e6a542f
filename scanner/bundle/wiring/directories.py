"""Find each module's directory, and read its files once."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from scanner.bundle.wiring.written import Member, arguments, members
from scanner.files import MAX_FILE_BYTES
from scanner.hcl.blocks import Block, Source
from scanner.hcl.reader.json_syntax import read_json
from scanner.hcl.reader.native import read_native
from scanner.state.workspace import data_directory
from scanner.terraform.file_names import CONFIG_SUFFIXES, is_override, opentofu_twin
from scanner.terraform.sources import LOCAL_PREFIXES

_LABELS = {
    "locals": 0,
    **dict.fromkeys(("module", "output", "variable", "check"), 1),
    **dict.fromkeys(("resource", "data"), 2),
}


class WrittenModule(NamedTuple):
    blocks: dict[str, dict[str, Member]]
    """By address, as in `data.a.b`, `module.m`, `output.o` and `locals`, with overrides applied."""
    ephemeral: set[str]
    """The variables that are, which Terraform's plan doesn't say."""
    sources: list[Source]
    unread: list[str]
    """Why files, or the whole directory, could not be read."""


class _Installed(msgspec.Struct, rename="pascal"):
    key: str
    dir: str


class _Manifest(msgspec.Struct, rename="pascal"):
    modules: list[_Installed]


class _Unreadable(Exception):
    pass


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
    file = data_directory(root) / "modules" / "modules.json"
    try:
        manifest = msgspec.json.decode(_read_text(file), type=_Manifest)
    except (_Unreadable, msgspec.DecodeError, RecursionError):
        return {}
    return {module.key: root / module.dir for module in manifest.modules}


def _read_text(file: Path) -> str:
    try:
        if not file.is_file():
            raise _Unreadable(f"{file} is not a regular file")
        if file.stat().st_size > MAX_FILE_BYTES:
            raise _Unreadable(f"{file} is larger than {MAX_FILE_BYTES >> 20} MiB")
        with file.open("rb") as opened:
            return opened.read(MAX_FILE_BYTES).decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise _Unreadable(f"{file} can't be read ({error.strerror})") from None


def _empty(*unread: str) -> WrittenModule:
    return WrittenModule({}, set(), [], list(unread))


def _read_directory(directory: Path) -> WrittenModule:
    try:
        names = _configuration_files(directory)
    except OSError as error:
        return _empty(f"{directory} can't be read ({error.strerror})")
    module = _empty() if names else _empty(f"{directory} has no Terraform files")
    for name in names:
        try:
            source = Source(str(directory / name), _read_text(directory / name))
        except _Unreadable as error:
            module.unread.append(str(error))
            continue
        module.sources.append(source)
        for block in _top_level_blocks(source):
            for declared in block.blocks("data", 2) if block.type == "check" else [block]:
                _declare(module, declared)
    return module


def _declare(module: WrittenModule, block: Block) -> None:
    """An override replaces arguments one by one, and nested blocks by their type."""
    if block.type == "variable":
        if block.value("ephemeral") not in (None, False, "false"):
            module.ephemeral.update(block.labels[:1])
    elif len(block.labels) == _LABELS.get(block.type):
        address = ".".join((block.type, *block.labels)).removeprefix("resource.")
        read = members if block.type in ("resource", "data") else arguments
        module.blocks.setdefault(address, {}).update(read(block))


def _configuration_files(directory: Path) -> list[str]:
    """Overrides come last. OpenTofu reads `x.tofu` in place of `x.tf`."""
    with os.scandir(directory) as entries:
        names = {
            entry.name
            for entry in entries
            if entry.name.endswith(CONFIG_SUFFIXES) and entry.name[0] != "." and not entry.is_dir()
        }
    read = (name for name in names if opentofu_twin(name) not in names)
    return sorted(read, key=lambda name: (is_override(name), name))


def _top_level_blocks(source: Source) -> Sequence[Block]:
    if not source.name.endswith(".json"):
        return read_native(source).children
    body = read_json(source)
    return list(body.all_blocks(_LABELS)) if body else []
