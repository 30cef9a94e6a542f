"""The modules that `terraform init` has put in a root's `.terraform/modules`."""

import os
import posixpath
from functools import cached_property
from pathlib import Path
from urllib.parse import parse_qsl

from scanner.files.reading import MAX_FILE_BYTES
from scanner.loader.calls import Fetched, ModuleRequest, package_path
from scanner.loader.manifest import InstalledModule, read_manifest
from scanner.loader.packages import Package
from scanner.repos.tree import Unread, join
from scanner.repos.worktree import WorkTree
from scanner.terraform.constraints import parse_constraint
from scanner.terraform.registry_source import in_default_registry
from scanner.terraform.sources import Source, is_oci, parse_source
from scanner.terraform.versions import parse_version

MANIFEST = ".terraform/modules/modules.json"


class Installed:
    def __init__(self, repo: Package, directory: str, opentofu: bool) -> None:
        self._repo, self._directory, self._opentofu = repo, directory, opentofu
        self._packages: dict[tuple[str, ...], Package] = {}

    @cached_property
    def _records(self) -> dict[str, InstalledModule]:
        [content] = self._repo.tree.read([join(self._directory, MANIFEST)], MAX_FILE_BYTES)
        return read_manifest(content)

    def find(self, request: ModuleRequest) -> Fetched | None:
        """Give none if the call has no record, or has changed since."""
        record = self._records.get(".".join(request.key))
        if record is None or (version := _version_if_it_fits(record, request)) is None:
            return None
        place, path = package_path(request.key), posixpath.normpath(record.dir)
        if not f"{path}/".startswith(f"{place}/") or not (package := self._open(request.key)):
            return None
        directory = path[len(place) + 1 :] or "."
        if package.tree.listing(directory) is Unread.MISSING:
            return None
        return Fetched(package, directory, version)

    def _open(self, key: tuple[str, ...]) -> Package | None:
        """A repo can commit `.terraform`, and a link in it could lead to any file."""
        if key not in self._packages:
            if not key or not all(name.replace("-", "_").isidentifier() for name in key):
                return None
            root = os.path.realpath(f"{self._repo.installed_under}/{self._directory}")
            top = Path(root, package_path(key))
            if os.path.realpath(top) != str(top) or not os.path.isdir(top):
                return None
            tree = WorkTree(top)
            self._packages[key] = Package(tree, opentofu=self._opentofu, resolve=tree.resolve)
        return self._packages[key]


def _version_if_it_fits(record: InstalledModule, request: ModuleRequest) -> str | None:
    recorded, asked = parse_source(record.source), parse_source(request.source)
    if _identity(recorded) != _identity(asked):
        return None
    if asked.kind in ("registry", "private_registry") and not is_oci(asked):
        constraint = parse_constraint(request.version, "module")
        version = parse_version(record.version)
        return str(version) if constraint and version and constraint.allows(version) else None
    if request.version:
        return None
    # No commit is recorded for a branch.
    return asked.version if asked.pinned == "exact" else f"{asked.version} as installed".lstrip()


def _identity(source: Source) -> tuple[object, ...]:
    """The record's source is spelled out in full, and its query may be in another order."""
    query = sorted(parse_qsl(source.written.partition("?")[2]))
    return source.kind, in_default_registry(source.address), source.version, query
