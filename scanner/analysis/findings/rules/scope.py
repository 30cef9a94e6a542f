"""What rules see of a repo: its roots, each with the local modules under it."""

from functools import cached_property
from typing import NamedTuple

from scanner.analysis.repo.places import Place, place_of
from scanner.analysis.repo.provider_types import TypeUse, type_uses
from scanner.analysis.repo.unread_files import may_be_overridden, may_lack_blocks
from scanner.analysis.repo.versions import provider_source
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module
from scanner.terraform.registry_source import BUILT_IN_PROVIDER


class StatedConstraint(NamedTuple):
    """A provider's constraint, and the module nearest to the root that states it."""

    constraint: str
    module: str


class RuleScope:
    """What a rule is given. A *tree* is a module with all the local modules under it.

    Facts about trees are passed up from each module to its callers, so a module that many roots
    share is looked at once.
    """

    def __init__(self, repo: RepoView) -> None:
        self.repo = repo
        self._providers: dict[str, dict[str, Place]] = {}

    @cached_property
    def modules(self) -> list[Module]:
        """Every module but those with an unread override file, which could change any block."""
        return [module for module in self.repo.modules if not may_be_overridden(module)]

    @cached_property
    def roots(self) -> list[Module]:
        return list(filter(self.repo.is_applied, self.modules))

    @cached_property
    def roots_without_terragrunt(self) -> list[Module]:
        """Terragrunt may generate what a root lacks, so only these can be said to lack it."""
        return [root for root in self.roots if root.path not in self.repo.run_by_terragrunt]

    @cached_property
    def with_unscanned_calls(self) -> dict[str, str]:
        """The trees that call a module which was not scanned."""
        return self.repo.with_callers(
            module.path
            for module, call in self.repo.calls()
            if call.source_kind != "local" or call.address not in self.repo.by_path
        )

    @cached_property
    def with_required_version(self) -> dict[str, str]:
        """OpenTofu's `language` block can constrain the version too."""
        return self.repo.with_callers(
            m.path for m in self.repo.modules if m.required_version or place_of(m, "language").file
        )

    @cached_property
    def with_providers(self) -> dict[str, str]:
        return self.repo.with_callers(m.path for m in self.repo.modules if m.providers)

    @cached_property
    def type_uses(self) -> list[TypeUse]:
        return list(type_uses(self.repo, self.modules))

    def providers(self, root: Module) -> dict[str, Place]:
        """Map a root's own providers, by source, to where it requires, configures or uses each."""
        if root.path not in self._providers:
            self._providers[root.path] = _provider_places(root)
        return self._providers[root.path]

    def requirements(self, root: Module) -> dict[str, list[StatedConstraint]]:
        """Give the distinct constraints in a root's tree, by provider source."""
        return self._requirements.get(root.path, {})

    @cached_property
    def _requirements(self) -> dict[str, dict[str, list[StatedConstraint]]]:
        stated: dict[tuple[str, str], list[str]] = {}
        for module in self.modules:
            for provider in module.providers:
                # A lost `required_providers` block could give the name another source.
                if provider.constraint and (provider.source or not may_lack_blocks(module)):
                    source = provider_source(provider.name, provider.source)
                    stated.setdefault((source, provider.constraint), []).append(module.path)
        trees: dict[str, dict[str, list[StatedConstraint]]] = {root.path: {} for root in self.roots}
        for (source, constraint), paths in sorted(stated.items()):
            for path, origin in self.repo.with_callers(paths).items():
                if path in trees:
                    trees[path].setdefault(source, []).append(StatedConstraint(constraint, origin))
        return trees


def _provider_places(module: Module) -> dict[str, Place]:
    uses: dict[str, list[str]] = {}
    for prefix, blocks in (("", module.resources), ("data.", module.data_sources)):
        for block in blocks:
            uses.setdefault(block.provider, []).append(f"{prefix}{block.type}.{block.name}")
    places: dict[str, Place] = {}
    for provider in module.providers:
        name = provider.name
        source = provider_source(name, provider.source)
        addresses = f"required_providers.{name}", f"provider.{name}", *uses.get(name, ())
        places.setdefault(source, place_of(module, *addresses, "terraform"))
    places.pop(BUILT_IN_PROVIDER, None)
    return places
