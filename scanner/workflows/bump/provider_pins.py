"""Find a provider's constraints, and the lock files that hold it back."""

import posixpath
import re
from collections.abc import Collection, Iterator

from scanner.loader.editable import EditableBody, EditableExpression
from scanner.lookups.providers.identity import full_address
from scanner.repos.tree import join
from scanner.secrets.placeholders import UNKNOWN_TEXT
from scanner.terraform.bumping import Stays, bump_constraint
from scanner.terraform.file_names import LOCK_FILE, is_override
from scanner.terraform.registry_source import in_default_registry
from scanner.terraform.versions import parse_version
from scanner.workflows.bump.pins import Pin, User, generated_in, pin_of
from scanner.workflows.bump.repo import EditableRepo

_GENERATED = "Its constraint is in the text of a generate block. Change it by hand."


def provider_address(source: str) -> str:
    """Give one spelling, or an empty string for what is no provider's source."""
    return in_default_registry(full_address(source) or "")


def provider_pins(repo: EditableRepo, address: str, to: str) -> Iterator[Pin]:
    word = address.rpartition("/")[2]
    for directory, names in repo.layout.modules:
        ordered = sorted((name for name in names if name != LOCK_FILE), key=is_override)
        paths = [join(directory, name) for name in ordered]
        yield from _of_directory(directory, list(repo.bodies(paths, word)), address, to)
    entry = re.compile(
        rf'(?<![\w-]){re.escape(word)}(?:\\?"\s*\{{| *= *\{{|\\?")[^{{}}]*version *='
    )
    for path, file in repo.bodies(repo.layout.hcl_files, word):
        for contents in generated_in(file):
            if entry.search(contents.text):
                yield Pin(path, contents.line, (User(posixpath.dirname(path) or "."),), _GENERATED)


def _of_directory(
    directory: str, files: list[tuple[str, EditableBody]], address: str, to: str
) -> Iterator[Pin]:
    users = (User(directory),)
    sources: dict[str, str] = {}
    for path, file in files:
        for body in (
            b for top in file.blocks("terraform") for b in top.blocks("required_providers")
        ):
            for name in body.block.arguments:
                entry = body.block.value(name)
                source = entry.get("source") if isinstance(entry, dict) else None
                sources[name] = provider_address(source if isinstance(source, str) else name)
                if sources[name] != address:
                    continue
                at = (
                    body.member(name, "version") if isinstance(entry, dict) else body.argument(name)
                )
                if at:
                    yield pin_of(path, at, users, _bumped(at, to))
                else:
                    yield Pin(path, body.block.line_of(name), users, Stays.NO_VERSION)
    for path, file in files:
        for body in file.blocks("provider", 1):
            at = body.argument("version")
            if at and sources.get(body.name, provider_address(body.name)) == address:
                yield pin_of(path, at, users, _bumped(at, to))


def _bumped(constraint: EditableExpression, to: str) -> str | Stays:
    text = constraint.string
    if text is None or UNKNOWN_TEXT in text:
        return Stays.NOT_A_STRING
    return bump_constraint(text, to, "provider")


def stale_locks(
    repo: EditableRepo, address: str, to: str, directories: Collection[str]
) -> Iterator[str]:
    """Give the lock files with an older version, of these directories and of all that call them."""
    wanted = parse_version(to)
    for directory in sorted(repo.view.with_callers(directories)):
        path = join(directory, LOCK_FILE)
        for _, file in repo.bodies([path], address) if (repo.top / path).is_file() else ():
            versions = (
                parse_version(str(body.block.value("version")))
                for body in file.blocks("provider", 1)
                if provider_address(body.name) == address
            )
            if any(version and wanted and version < wanted for version in versions):
                yield path
