"""Where in a repo a module's blocks are written."""

from collections.abc import Iterator
from typing import NamedTuple

from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.facts.model import Diagnostic, Module, ModuleCall

# No file system has a longer one, and to slice a hostile path at every slash takes quadratic time.
_LONGEST_PATH = 4096


class Place(NamedTuple):
    """A repo-relative file and a line in it, as far as they are known."""

    file: str | None = None
    line: int | None = None


def path_in(module: Module, name: str) -> str:
    return name if module.path == "." else f"{module.path}/{name}"


def directory_in_words(directory: str) -> str:
    """Name a directory in a sentence, where "." would read as a full stop."""
    return "the top directory" if directory == "." else directory


def place_at(item: ModuleCall | Diagnostic) -> Place:
    """Facts write an unknown file as empty, and an unknown line as 0."""
    return Place(item.file or None, item.line or None)


def place_of(module: Module, *addresses: str) -> Place:
    """Give the place of the first of these addresses that the module declares."""
    locations = module.details.locations if module.details else {}
    for address in addresses:
        name, _, line = locations.get(address, "").rpartition(":")
        if name and line.isdecimal() and len(line) < 10:
            # A unit's block may be in any file of the repo, so its name is a whole path.
            return Place(name if is_unit(module) else path_in(module, name), int(line))
    return Place()


def path_and_parents(path: str) -> Iterator[str]:
    """Give a path and each directory above it, short of the repo's root."""
    while path:
        yield path
        path = path[:_LONGEST_PATH].rpartition("/")[0]
