"""One repo's blocks as uses: where each is, whose it is, and which version it comes to."""

from typing import NamedTuple

from scanner.analysis.repo.places import place_of
from scanner.analysis.repo.states import StateRead
from scanner.analysis.repo.versions import (
    called_version,
    is_from_registry,
    locked_versions,
    provider_source,
)
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.release_history import Standing
from scanner.analysis.uses.filters import UnfilteredUse
from scanner.analysis.uses.model import Use
from scanner.analysis.uses.runs import CallRuns
from scanner.facts.model import Module, ModuleCall, Provider
from scanner.terraform.constraints import Constraint, parse_constraint
from scanner.terraform.pinning import constraint_pinning
from scanner.terraform.tags import parse_tag


class _Selected(NamedTuple):
    in_use: str | None
    latest: str | None = None
    behind: int | None = None


class RepoUses:
    """Makes a row only for a block that matched, since most don't."""

    def __init__(self, repo: RepoView) -> None:
        self.repo = repo
        self._catalog = repo.snapshots.catalog
        self._runs = CallRuns(repo)

    def call(self, module: Module, call: ModuleCall) -> UnfilteredUse:
        version = called_version(call)
        selected = _selected(self._catalog.call(call), version if call.pinned == "exact" else "")
        use = Use(
            repo=self.repo.facts.repo,
            module=module.path,
            name=call.name,
            address=call.address or call.source,
            version=call.version,
            pinned=call.pinned,
            owners=self.repo.owners_of(module),
            file=call.file or None,
            line=call.line or None,
            roots=self.repo.roots_above(module.path),
            **selected._asdict(),
            **self._runs.of(module, call)._asdict(),
        )
        is_range = is_from_registry(call)
        return UnfilteredUse(use, parse_constraint(call.version, "module") if is_range else None)

    def provider(self, module: Module, provider: Provider) -> UnfilteredUse:
        name, source = provider.name, provider_source(provider.name, provider.source)
        file, line = place_of(module, f"required_providers.{name}", f"provider.{name}")
        if file is None:
            file, line = place_of(module, *_blocks_of(module, name))
        use = Use(
            repo=self.repo.facts.repo,
            module=module.path,
            name=name,
            address=source,
            version=provider.constraint,
            pinned=constraint_pinning(provider.constraint),
            owners=self.repo.owners_of(module),
            file=file,
            line=line,
            roots=self.repo.roots_above(module.path),
            **self._provider_in_use(module, source)._asdict(),
        )
        return UnfilteredUse(use, self._provider_range(module, source))

    def block(self, module: Module, type: str, name: str) -> UnfilteredUse:
        file, line = place_of(module, f"{type}.{name}")
        use = Use(
            repo=self.repo.facts.repo,
            module=module.path,
            name=name,
            address=type,
            owners=self.repo.owners_of(module),
            file=file,
            line=line,
            roots=self.repo.roots_above(module.path),
        )
        return UnfilteredUse(use)

    def state_read(self, read: StateRead) -> Use:
        return Use(
            repo=read.repo,
            module=read.module,
            name=read.name,
            address=read.state.label,
            owners=read.owners,
            file=read.file,
            line=read.line,
            roots=self.repo.roots_above(read.module),
        )

    def _provider_in_use(self, module: Module, source: str) -> _Selected:
        """A child gets the provider that its roots select, so it has one only if they agree."""
        paths = [] if self.repo.is_applied(module) else self.repo.roots_above(module.path)
        deciders = [self.repo.by_path.get(path, module) for path in paths] or [module]
        found = {self._provider_selected(each, source) for each in deciders}
        return found.pop() if len(found) == 1 else _Selected(None)

    def _provider_selected(self, module: Module, source: str) -> _Selected:
        locked = next(iter(locked_versions(module, source)), "")
        standing = self._catalog.provider(self.repo, module, source)
        return _selected(standing, locked or _pin(self._provider_range(module, source)))

    def _provider_range(self, module: Module, source: str) -> Constraint | None:
        return parse_constraint(", ".join(self.repo.constraints(module, source)), "provider")


def _selected(standing: Standing | None, pinned: str) -> _Selected:
    """Spell the version in use as a plain number, so that `v1.2.0` and `1.2.0` are one."""
    tag = parse_tag(standing.in_use if standing else pinned)
    in_use = str(tag.version) if tag else None
    return _Selected(in_use, standing.latest, standing.behind) if standing else _Selected(in_use)


def _pin(constraint: Constraint | None) -> str:
    clauses = constraint.clauses if constraint else ()
    return next((str(version) for sign, version in clauses if sign == "="), "")


def _blocks_of(module: Module, provider: str) -> list[str]:
    return [
        f"{prefix}{block.type}.{block.name}"
        for prefix, blocks in (("", module.resources), ("data.", module.data_sources))
        for block in blocks
        if block.provider == provider
    ]
