"""How far behind its latest release each module call, provider and Terraform version is."""

from collections.abc import Container
from functools import cache
from typing import Protocol

from scanner.analysis.snapshots.release_history import ReleaseHistory, Standing
from scanner.facts.model import Module, ModuleCall, SourceKind
from scanner.facts.releases import ReleaseKind, Releases
from scanner.terraform.constraints import Dialect
from scanner.terraform.file_names import OPENTOFU_SUFFIXES
from scanner.terraform.registry_source import PUBLIC_REGISTRIES

_TERRAFORM_REGISTRY, _OPENTOFU_REGISTRY = PUBLIC_REGISTRIES
_RELEASE_KINDS: dict[SourceKind, ReleaseKind] = {
    "registry": "module",
    "private_registry": "module",
    "git": "git",
    "s3": "s3",
}


class RepoConstraints(Protocol):
    """What the catalog needs to know of a repo. A `RepoView` is one."""

    @property
    def damaged(self) -> Container[str]: ...
    def constraints(self, module: Module, source: str = "") -> list[str]: ...


class Catalog:
    """The release snapshot, ready for questions. Each answer is None where it is unknown."""

    def __init__(self, releases: Releases | None) -> None:
        self.generated_at = releases.generated_at if releases else None
        self._histories = {
            (each.kind, each.address): ReleaseHistory(each)
            for each in (releases.releases if releases else ())
        }
        # An alias may give a call an address of another kind than its source's.
        self._packages = {
            address: history
            for (kind, address), history in self._histories.items()
            if kind in _RELEASE_KINDS.values()
        }
        self._called = cache(self._standing_of_call)
        self._selected = cache(self._standing_of_selection)

    @property
    def has_snapshot(self) -> bool:
        return self.generated_at is not None

    def call(self, call: ModuleCall) -> Standing | None:
        kind = _RELEASE_KINDS.get(call.source_kind)
        return self._called(kind, call.address, call.version) if kind else None

    def is_branch(self, call: ModuleCall) -> bool | None:
        """Whether a git call's ref is a branch and not a tag."""
        history = self._histories.get(("git", call.address.partition("//")[0]))
        return history.is_branch(call.version) if history else None

    def provider(self, repo: RepoConstraints, module: Module, source: str) -> Standing | None:
        """`source` is as `provider_source` gives it."""
        if not self._histories:
            return None
        addresses = _provider_addresses(module, source)
        locks = module.details.locked_providers if module.details else ()
        locked = {lock.address.lower(): lock.version for lock in locks}
        if address := next((each for each in addresses if each in locked), ""):
            return self._selected("provider", address, locked[address], ())
        if module.path in repo.damaged:
            return None
        address = next((each for each in addresses if ("provider", each) in self._histories), "")
        return self._selected("provider", address, "", tuple(repo.constraints(module, source)))

    def terraform(self, repo: RepoConstraints, root: Module) -> Standing | None:
        if not self._histories or root.path in repo.damaged:
            return None
        return self._selected("tool", tool_of(root), "", tuple(repo.constraints(root)))

    def _standing_of_call(self, kind: ReleaseKind, address: str, version: str) -> Standing | None:
        package, _, subdirectory = address.partition("//")
        if (history := self._histories.get((kind, package), self._packages.get(package))) is None:
            return None
        if kind == "module":
            return history.at_constraints([version], "module")
        if kind == "git":
            return history.at_ref(version, subdirectory)
        return history.at_version(version) if "*" in package else None

    def _standing_of_selection(
        self, kind: ReleaseKind, address: str, locked: str, constraints: tuple[str, ...]
    ) -> Standing | None:
        if (history := self._histories.get((kind, address))) is None:
            return None
        dialect: Dialect = "provider" if kind == "provider" else "terraform"
        if locked:
            return history.at_version(locked)
        return history.at_constraints(constraints, dialect)


def tool_of(module: Module) -> str:
    """`opentofu` where the lock file or a `.tofu` file shows it, else `terraform`."""
    if module.details is None:
        return "terraform"
    hosts = {lock.address.partition("/")[0] for lock in module.details.locked_providers}
    files = (place.rpartition(":")[0] for place in module.details.locations.values())
    is_locked_by_tofu = _OPENTOFU_REGISTRY in hosts and _TERRAFORM_REGISTRY not in hosts
    is_tofu = is_locked_by_tofu or any(file.endswith(OPENTOFU_SUFFIXES) for file in files)
    return "opentofu" if is_tofu else "terraform"


def _provider_addresses(module: Module, source: str) -> list[str]:
    """Give the addresses that a source may stand for, the likeliest first."""
    if source.count("/") > 1:
        return [source]
    addresses = [f"{host}/{source}" for host in PUBLIC_REGISTRIES]
    declared = {provider.source.lower() for provider in module.providers}
    if spelled_out := [address for address in addresses if address in declared]:
        return spelled_out
    return addresses[::-1] if tool_of(module) == "opentofu" else addresses
