"""Changed code that no root is known to read. A report that left it out would sound clean."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from msgspec.structs import astuple

from scanner.analysis.changes.addresses.tree import NotAnalysable
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.report import Affected
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.repo.places import Place
from scanner.terraform.file_names import OPENTOFU_SUFFIXES, TERRAFORM_SUFFIXES, UNIT_FILES

_VARIABLES = (".tfvars", ".tfvars.json")


def unread_changes(
    reporter: RootReporter, unread: Iterable[str], compared: Collection[str]
) -> Iterator[Change]:
    """Give one row for each directory. `compared` has those whose `.tf` files were compared."""
    reasons: dict[str, tuple[str, str, str]] = {}
    for path in unread:
        directory = path.rpartition("/")[0] or "."
        if found := _reason(path, directory in compared):
            reasons.setdefault(directory, (path, *found))
    for directory, (path, reason, fix) in reasons.items():
        yield replace(reporter, path=directory).change(
            "not_analysed", "warning", "", Place(path), reason, fix
        )


def _reason(path: str, is_compared: bool) -> tuple[str, str] | None:
    name = path.rpartition("/")[2]
    if name.endswith(_VARIABLES):
        fix = "If a root is run with it, name it in [[environments]] in the config."
        return "This file of variables changed, but no environment is known to use it.", fix
    if name.endswith(OPENTOFU_SUFFIXES) and not is_compared:
        return "It has changed .tofu files, which were not read.", "Set scan.opentofu = true."
    if (name.endswith(TERRAFORM_SUFFIXES) and name[0] != ".") or name in UNIT_FILES:
        reason = "Its code changed, but it is in a hidden or ignored directory that no root calls."
        return None if is_compared else (reason, "Run a plan, or check scan.ignore_dirs.")
    return None


def submodule_changes(
    reporter: RootReporter, affected: Iterable[Affected], submodules: Collection[str]
) -> Iterator[Change]:
    for module, environment, because in map(astuple, affected):
        root = replace(reporter, path=module, environment=environment)
        for path in filter(submodules.__contains__, because):
            reason = f"it reads the submodule `{path}`, whose commit changed"
            yield root.not_analysed(NotAnalysable(reason, Place(path)))
