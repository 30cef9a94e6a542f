"""The releases of Terraform and of providers that a repo's directories run with."""

from collections.abc import Iterator

from scanner.analysis.repo.versions import provider_source
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.catalog import tool_of
from scanner.analysis.snapshots.release_history import Standing
from scanner.facts.model import Module

Tooling = Iterator[tuple[Module, str, Standing]]


def provider_standings(repo: RepoView) -> Tooling:
    """Give each provider by its source. A child runs with what its callers select."""
    catalog = repo.snapshots.catalog
    for module in repo.modules if catalog.has_snapshot else ():
        is_called = any(path in repo.by_path for path in repo.callers.get(module.path, ()))
        if module.kind == "root" or not is_called:
            for source in _sources(repo, module):
                if standing := catalog.provider(repo, module, source):
                    yield module, source, standing


def terraform_standings(repo: RepoView) -> Tooling:
    """Give each root's `terraform` or `opentofu`."""
    for root in repo.roots:
        if standing := repo.snapshots.catalog.terraform(repo, root):
            yield root, tool_of(root), standing


def _sources(repo: RepoView, module: Module) -> list[str]:
    locks = module.details.locked_providers if module.details else ()
    own = (provider_source(each.name, each.source) for each in module.providers)
    locked = (provider_source("", lock.address) for lock in locks)
    return sorted({*own, *locked, *repo.constrained(module)})
