"""A repo's facts, with the relations that they imply worked out once."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property

from msgspec.structs import replace

from scanner.analysis.repo.hygiene import Hygiene, Weights, grade, tally
from scanner.analysis.repo.terragrunt_units import (
    directories_run,
    may_choose_state,
    unit_as_root,
    without_state,
)
from scanner.analysis.repo.unread_files import may_lack_blocks
from scanner.analysis.repo.versions import provider_source
from scanner.analysis.snapshots.model import NO_SNAPSHOTS, Snapshots
from scanner.facts.model import UNOWNED, Module, ModuleCall, Repo, Resource
from scanner.facts.values import RepoValues
from scanner.secrets.urls import mask_secrets


class RepoView:
    """What metrics and reports ask of one repo."""

    def __init__(
        self,
        facts: Repo,
        weights: Weights,
        snapshots: Snapshots = NO_SNAPSHOTS,
        values: RepoValues | None = None,
    ) -> None:
        self.facts = facts
        self.values = values
        """None if the repo was not scanned with `--values`."""
        self.snapshots = snapshots
        self.owners = facts.owners or [UNOWNED]
        self._weights = weights
        self._roots_above: dict[str, list[str]] = {}

    @cached_property
    def modules(self) -> list[Module]:
        if self.facts.details is None:
            return list(map(_masked, self.facts.modules))
        return [without_state(m) if m.path in self._given_state else m for m in self.facts.modules]

    @cached_property
    def units(self) -> list[Module]:
        """A stand-in for each Terragrunt unit. A module may have the same path."""
        details = self.facts.details
        return list(map(unit_as_root, details.terragrunt_units)) if details else []

    @cached_property
    def directories(self) -> list[Module]:
        """The modules, then the units."""
        return self.modules + self.units

    @cached_property
    def by_path(self) -> dict[str, Module]:
        return {module.path: module for module in self.modules}

    @cached_property
    def by_directory(self) -> dict[str, Module]:
        """The modules by path, and the units where there is no module."""
        return {unit.path: unit for unit in self.units} | self.by_path

    @cached_property
    def run_by_terragrunt(self) -> frozenset[str]:
        """Terragrunt may generate a backend, providers and constraints in these directories."""
        return directories_run(self.units)

    @cached_property
    def _given_state(self) -> frozenset[str]:
        """Where a unit's settings override the backend block, or might if they could be read."""
        return directories_run(filter(may_choose_state, self.units))

    @cached_property
    def state_holders(self) -> list[Module]:
        """The roots that choose their own state, then the units."""
        return [root for root in self.roots if root.path not in self._given_state] + self.units

    @cached_property
    def runnable(self) -> list[Module]:
        """The roots that are run by themselves, then the units: all that `--values` expands."""
        own = (root for root in self.roots if root.path not in self.run_by_terragrunt)
        return [*filter(self.is_applied, own), *self.units]

    @cached_property
    def roots(self) -> list[Module]:
        """Every module of kind `root`, libraries included."""
        return [module for module in self.modules if module.kind == "root"]

    @cached_property
    def callers(self) -> dict[str, list[str]]:
        """The other directories that call each local module, by its path."""
        found: dict[str, set[str]] = {}
        for module, call in self.calls():
            is_local = call.source_kind == "local" and call.address in self.by_path
            if is_local and call.address != module.path:
                found.setdefault(call.address, set()).add(module.path)
        return {path: sorted(callers) for path, callers in found.items()}

    @cached_property
    def libraries(self) -> frozenset[str]:
        """The paths of roots that have no backend and that another directory calls."""
        return frozenset(
            root.path for root in self.roots if not root.backend and root.path in self.callers
        )

    @cached_property
    def hygiene(self) -> Hygiene:
        return grade(tally(self.directories, has_roots=bool(self.roots)), self._weights)

    @cached_property
    def scanned_at(self) -> datetime | None:
        """When the repo was scanned, unless another writer left no readable time."""
        try:
            moment = datetime.fromisoformat(self.facts.scanned_at)
        except ValueError:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    def is_applied(self, module: Module) -> bool:
        """Whether it is a root in its own right, which a library is not."""
        return module.kind == "root" and module.path not in self.libraries

    def calls(self) -> Iterator[tuple[Module, ModuleCall]]:
        return ((module, call) for module in self.directories for call in module.module_calls)

    def with_callers(self, paths: Iterable[str]) -> dict[str, str]:
        """Give these modules and all that call them, directly or not.

        Each is mapped to the nearest of `paths` that it leads to.
        """
        nearest = {path: path for path in paths}
        pending = deque(nearest)
        while pending:
            path = pending.popleft()
            for caller in self.callers.get(path, ()):
                if caller not in nearest:
                    nearest[caller] = nearest[path]
                    pending.append(caller)
        return nearest

    def roots_above(self, path: str) -> list[str]:
        """Give the roots and units that reach a module through local calls."""
        if path not in self._roots_above:
            self._roots_above[path] = sorted(
                self._applied & (self.with_callers([path]).keys() - {path})
            )
        return self._roots_above[path]

    @cached_property
    def _applied(self) -> set[str]:
        roots = {root.path for root in self.roots} - self.libraries
        return roots | {unit.path for unit in self.units}

    @cached_property
    def damaged(self) -> dict[str, str]:
        """The modules with a broken or unread file, which may lack blocks, and their callers."""
        return self.with_callers(module.path for module in self.modules if may_lack_blocks(module))

    def constraints(self, module: Module, source: str = "") -> list[str]:
        """Give the version constraints in a module and the local modules under it.

        They are those on the provider `source`, or on Terraform if no source is given.
        """
        return self._tree_constraints.get(module.path, {}).get(source, [])

    def constrained(self, module: Module) -> list[str]:
        """Give the source of each provider that a module or its local tree constrains."""
        return [source for source in self._tree_constraints.get(module.path, ()) if source]

    @cached_property
    def _tree_constraints(self) -> dict[str, dict[str, list[str]]]:
        stated: dict[tuple[str, str], list[str]] = {}
        for module in self.modules:
            own = [(provider_source(p.name, p.source), p.constraint) for p in module.providers]
            for source, constraint in (("", module.required_version), *own):
                if constraint:
                    stated.setdefault((source, constraint), []).append(module.path)
        trees: dict[str, dict[str, list[str]]] = {}
        for (source, constraint), paths in stated.items():
            for path in self.with_callers(paths):
                trees.setdefault(path, {}).setdefault(source, []).append(constraint)
        return trees

    def provider_of(self, module: Module, block: Resource) -> str:
        """Give the source of the provider that a resource or data block uses."""
        declared = self._declared_sources.get((module.path, block.provider), "")
        return provider_source(block.provider, declared)

    @cached_property
    def _declared_sources(self) -> dict[tuple[str, str], str]:
        return {(m.path, each.name): each.source for m in self.modules for each in m.providers}

    def custom_property(self, name: str) -> str:
        """GitHub ignores the letter case of a property's name."""
        values = self.facts.properties.items()
        return next((value for key, value in values if key.lower() == name.lower()), "")

    def owners_of(self, module: Module) -> list[str]:
        return (module.details and module.details.owners) or self.owners

    @cached_property
    def directories_by_owner(self) -> dict[str, list[Module]]:
        owned: dict[str, list[Module]] = {}
        for module in self.directories:
            for owner in dict.fromkeys(self.owners_of(module)):
                owned.setdefault(owner, []).append(module)
        return owned


def _masked(module: Module) -> Module:
    """Another writer stores a source as it is written, with any secret in it."""
    calls = [
        replace(call, source=mask_secrets(call.source), address=mask_secrets(call.address))
        for call in module.module_calls
    ]
    return replace(module, module_calls=calls)
