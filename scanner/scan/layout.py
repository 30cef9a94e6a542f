"""Decide which of a repo's directories are modules, and which of its files matter."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scanner.errors import IncompleteError
from scanner.loader.environment_files import BACKEND_SUFFIX, FOLDERS, OWN_CONFIG
from scanner.loader.tfvars import VARIABLE_SUFFIXES
from scanner.repos.codeowners import is_codeowners
from scanner.repos.tree import Listing, Tree, Unread, as_text, join
from scanner.scan.settings import Settings
from scanner.terraform.file_names import (
    CONFIG_SUFFIXES,
    HCL_SUFFIXES,
    LOCK_FILE,
    RUN_FILES,
    TERRAFORM_SUFFIXES,
)

SCANNED_SUFFIXES = CONFIG_SUFFIXES + RUN_FILES
_INPUT_SUFFIXES = (*VARIABLE_SUFFIXES, BACKEND_SUFFIX)
_READ_SUFFIXES = CONFIG_SUFFIXES + HCL_SUFFIXES + _INPUT_SUFFIXES
_OTHER_TOOLS_SUFFIXES = (".pkr.hcl", ".pkrvars.hcl", ".nomad.hcl", ".tftest.hcl", ".tofutest.hcl")

# Such as `a.tfstate`, `a.tfstate.1700000000.backup`, `tfplan` or `prod.tfplan.json`. Only names
# that tools write count: `plan.json` or `state.txt` could be anything.
_STATE_FILE = re.compile(
    r"(?:\.tfstate(?:(?:\.[0-9]+)?\.backup|\.json)?|(?:^|[./])tfplan(?:\.json|\.bin|\.binary|\.out)?)\Z"
)


class ModuleDirectory(NamedTuple):
    path: str
    names: list[str]
    """Its configuration files, and its lock file if it has one."""


class Layout(NamedTuple):
    modules: list[ModuleDirectory]
    skipped: set[str]
    """Directories that were passed over although they hold configuration, or may."""
    closed: set[str]
    """Directories that were not looked into: hidden ones, links, submodules, checkouts."""
    unit_files: list[str]
    """Those of Terragrunt's units and stacks."""
    hcl_files: list[str]
    """The units' files, and those that they are likely to include or read."""
    miscased: list[str]
    """Files such as `MAIN.TF`, which only their letter case keeps from being read."""
    near_variable_files: set[str]
    """The modules that hold a .tfvars file, or a directory in which one is looked for."""


def find_layout(tree: Tree, settings: Settings, top: str = ".") -> Layout:
    layout = Layout([], set(), set(), [], [], [], set())
    module_suffixes = CONFIG_SUFFIXES if settings.opentofu else TERRAFORM_SUFFIXES
    pending = [top]
    while pending:
        directory = pending.pop()
        listing = tree.listing(directory)
        if isinstance(listing, Unread):
            if directory == top:
                raise IncompleteError("the directory can't be listed. Check its permissions.")
            layout.skipped.add(directory)
            continue
        names = _config_files(listing.files)
        if len(names) < len(listing.files):
            layout.miscased.extend(_miscased(directory, listing.files))
        if any(name.endswith(module_suffixes) for name in names):
            lock = [LOCK_FILE] if LOCK_FILE in listing.files else []
            layout.modules.append(ModuleDirectory(directory, names + lock))
            if _may_have_variable_files(listing):
                layout.near_variable_files.add(directory)
        elif names:
            layout.skipped.add(directory)
        if shared := [n for n in listing.files if ".hcl" in n and _may_be_terragrunt(n)]:
            layout.hcl_files.extend(join(directory, name) for name in shared)
            layout.unit_files.extend([join(directory, n) for n in RUN_FILES if n in shared])
        layout.closed.update(join(directory, name) for name in listing.closed)
        for name in listing.directories:
            path = join(directory, name)
            if name.startswith("."):
                layout.closed.add(path)
                if path == ".github" and not isinstance(inside := tree.listing(path), Unread):
                    layout.miscased.extend(_miscased(path, inside.files))
            elif not settings.ignored.match(path):
                pending.append(path)
            elif _holds_config(tree, path):
                layout.skipped.add(path)
    layout.modules.sort(key=lambda module: as_text(module.path))
    return layout


def _config_files(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.endswith(CONFIG_SUFFIXES) and name[0] != "."]


def _may_have_variable_files(listing: Listing) -> bool:
    folders = (*listing.directories, *listing.closed)
    return ".tfvars" in "/".join(listing.files) or any(name in FOLDERS for name in folders)


def _miscased(directory: str, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        lower = name.lower()
        if lower == "codeowners":
            if name != "CODEOWNERS" and is_codeowners(join(directory, "CODEOWNERS")):
                yield join(directory, name)
        elif lower != name and _config_files([lower]) and not _config_files([name]):
            yield join(directory, name)


def _may_be_terragrunt(name: str) -> bool:
    return (
        name.endswith(HCL_SUFFIXES) and not name.endswith(_OTHER_TOOLS_SUFFIXES) and name[0] != "."
    )


def _holds_config(tree: Tree, top: str) -> bool:
    pending = [top]
    while pending:
        directory = pending.pop()
        listing = tree.listing(directory)
        if isinstance(listing, Unread):
            continue
        if _config_files(listing.files) or any(name in listing.files for name in RUN_FILES):
            return True
        pending += (join(directory, name) for name in listing.directories if name[0] != ".")
    return False


def is_state_file(path: str) -> bool:
    return ("tfstate" in path or "tfplan" in path) and _STATE_FILE.search(path) is not None


def shapes_facts(path: str, settings: Settings) -> bool:
    """Whether adding or removing this file would change the repo's facts."""
    return is_read(path, settings) or is_state_file(path)


def is_read(path: str, settings: Settings) -> bool:
    """Whether a scan wants this file's content. These are the blobs that are fetched first."""
    if not path.endswith(_READ_SUFFIXES):
        return path == OWN_CONFIG or is_codeowners(path)
    directory, _, name = path.rpartition("/")
    if name.endswith(_INPUT_SUFFIXES):
        parent, _, folder = directory.rpartition("/")
        directory = parent if folder in FOLDERS else directory  # It is the root that counts.
    elif not (name == LOCK_FILE or _config_files([name]) or _may_be_terragrunt(name)):
        return False
    while directory:
        parent, _, name = directory.rpartition("/")
        if name.startswith(".") or settings.ignored.match(directory):
            return False
        directory = parent
    return True
