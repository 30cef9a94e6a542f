"""Find the real roots that a default name in `scan.ignore_dirs` keeps out of a scan."""

import json
import re
from collections.abc import Iterator

from scanner.config.globs import PathPatterns
from scanner.config.model import ScanConfig
from scanner.facts.model import Repo
from scanner.files.reading import MAX_FILE_BYTES
from scanner.loader.declarations import Declarations
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.file_choice import read_files
from scanner.repos.tree import Tree, Unread, as_text, join
from scanner.scan.settings import Settings
from scanner.scan.states import find_backend
from scanner.terraform.file_names import CONFIG_SUFFIXES

_DEFAULT_NAMES = frozenset(ScanConfig().ignore_dirs)
# It may name an account or a customer, with roots below it. Below the others lie samples.
_SEARCHED_THROUGH = "example"
_MAY_HOLD_BACKEND = re.compile(rb"backend|cloud|state_store")
_MOST_SHOWN = 3


def may_show_a_root(path: str) -> bool:
    """Whether this file is read, if its directory is skipped."""
    *directories, name = path.split("/")
    is_searched = _SEARCHED_THROUGH in directories or not _DEFAULT_NAMES.isdisjoint(
        directories[-1:]
    )
    return is_searched and name.endswith(CONFIG_SUFFIXES) and name[0] != "."


def skipped_roots_warning(repo: Repo, tree: Tree, settings: Settings) -> str:
    """A directory that one of the user's own patterns names is skipped on purpose."""
    chosen = PathPatterns(each for each in settings.ignore_dirs if each not in _DEFAULT_NAMES)
    skipped = repo.details.skipped_dirs if repo.details else []
    found = [
        (top, as_text(directory))
        for top in skipped
        if _name(top) in _DEFAULT_NAMES and settings.ignored.match(top) and not chosen.match(top)
        for directory, names in _modules(tree, top)
        if _has_remote_backend(tree, directory, names, settings)
    ]
    if not found:
        return ""
    roots = sorted(directory for _, directory in found)
    shown = ", ".join(roots[:_MOST_SHOWN])
    if hidden := roots[_MOST_SHOWN:]:
        shown += f" and {len(hidden):,} more"
    in_the_way = {_name(top) for top, _ in found}
    kept = json.dumps([each for each in settings.ignore_dirs if each not in in_the_way])
    return (
        f"NOT SCANNED, although a remote backend suggests a real root: {shown}.\n"
        f"To scan it, set this under [scan] in tffacts.toml: ignore_dirs = {kept}\n"
        f"If it is only a sample, add {json.dumps(f'/{found[0][0]}')} to scan.ignore_dirs."
    )


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _modules(tree: Tree, top: str) -> Iterator[tuple[str, list[str]]]:
    pending = [top]
    while pending:
        listing = tree.listing(directory := pending.pop())
        if isinstance(listing, Unread):
            continue
        yield directory, [each for each in listing.files if may_show_a_root(join(directory, each))]
        if _name(top) == _SEARCHED_THROUGH:
            pending += (join(directory, name) for name in listing.directories if name[0] != ".")


def _has_remote_backend(tree: Tree, directory: str, names: list[str], settings: Settings) -> bool:
    read = tree.read([join(directory, name) for name in names], MAX_FILE_BYTES)
    contents = {
        as_text(name): data
        for name, data in zip(names, read, strict=True)
        if isinstance(data, bytes) and _MAY_HOLD_BACKEND.search(data)
    }
    unwanted = Diagnostics()
    files = read_files(as_text(directory), contents, settings.opentofu, unwanted)
    backend = find_backend(Declarations(files, unwanted), unwanted)
    return backend is not None and backend.type != "local"
