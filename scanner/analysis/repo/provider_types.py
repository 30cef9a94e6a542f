"""Look up the resource types that a repo uses in the provider versions that it could select."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from scanner.analysis.repo.places import Place, place_of
from scanner.analysis.repo.unread_files import may_be_overridden, may_lack_blocks
from scanner.analysis.repo.versions import locked_versions, provider_source
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module
from scanner.facts.provider_schemas import ProviderSchema, TypeSchema
from scanner.terraform.constraints import Constraint, combined, parse_constraint, satisfiable
from scanner.terraform.file_names import LOCK_FILE
from scanner.terraform.pinning import constraint_pinning
from scanner.terraform.versions import Version, parse_version

SchemasByVersion = dict[Version, ProviderSchema]


class VersionChoice(NamedTuple):
    """The versions that one root, or a module that no root calls, leaves open for a provider."""

    chooser: str
    constraint: Constraint
    is_exact: bool


class TypeUse(NamedTuple):
    """A module's blocks of one type. `schemas` has its provider's schemas, the oldest first."""

    module: Module
    source: str
    type: str
    is_data: bool
    names: list[str]
    schemas: SchemasByVersion
    choices: list[VersionChoice]

    @property
    def subject(self) -> str:
        return f"data.{self.type}" if self.is_data else self.type

    @property
    def place(self) -> Place:
        return place_of(self.module, *(f"{self.subject}.{name}" for name in self.names))

    def selectable(self, choice: VersionChoice) -> list[Version]:
        return list(filter(choice.constraint.allows, self.schemas))

    def schema_in(self, version: Version) -> TypeSchema | None:
        provider = self.schemas[version]
        return (provider.data_sources if self.is_data else provider.resources).get(self.type)


def type_uses(repo: RepoView, modules: Iterable[Module]) -> Iterator[TypeUse]:
    if not (schemas := _by_source(repo.snapshots.providers)):
        return
    chosen: dict[tuple[str, str], list[VersionChoice]] = {}
    for module in modules:
        for (source, kind, is_data), names in _blocks(repo, module).items():
            if source not in schemas:
                continue
            choices = []
            for chooser in _choosers(repo, module):
                if (chooser.path, source) not in chosen:
                    chosen[chooser.path, source] = _choices(repo, chooser, source)
                choices += chosen[chooser.path, source]
            yield TypeUse(module, source, kind, is_data, names, schemas[source], choices)


def _by_source(schemas: Iterable[ProviderSchema]) -> dict[str, SchemasByVersion]:
    """The two public registries serve the same providers. An unknown version proves nothing."""
    found: dict[str, SchemasByVersion] = {}
    versioned = [(version, each) for each in schemas if (version := parse_version(each.version))]
    for version, schema in sorted(versioned, key=lambda pair: pair[0]):
        found.setdefault(provider_source("", schema.address), {})[version] = schema
    return found


def _blocks(repo: RepoView, module: Module) -> dict[tuple[str, str, bool], list[str]]:
    if may_be_overridden(module):
        return {}
    # A lost `required_providers` block could give a local name another source.
    in_doubt = may_lack_blocks(module)
    declared = {provider.name for provider in module.providers if provider.source}
    found: dict[tuple[str, str, bool], list[str]] = {}
    for is_data, blocks in ((False, module.resources), (True, module.data_sources)):
        for block in blocks:
            if not in_doubt or block.provider in declared:
                key = repo.provider_of(module, block), block.type, is_data
                found.setdefault(key, []).append(block.name)
    return found


def _choosers(repo: RepoView, module: Module) -> list[Module]:
    """A child runs with what its roots select. The facts hold no constraint of a unit's."""
    roots = [repo.by_path.get(path, module) for path in repo.roots_above(module.path)]
    return [module, *roots] if repo.is_applied(module) or not roots else roots


def _choices(repo: RepoView, chooser: Module, source: str) -> list[VersionChoice]:
    texts = repo.constraints(chooser, source)
    locks = chooser.details.locked_providers if chooser.details else ()
    locked = locked_versions(chooser, source)
    has_lost_lock = not locks and any(each.file.endswith(LOCK_FILE) for each in chooser.diagnostics)
    if not locked and (has_lost_lock or chooser.path in repo.damaged):
        return []
    options = [(*texts, version) for version in locked] or [tuple(texts)]
    return [
        VersionChoice(chooser.path, whole, "exact" in map(constraint_pinning, option))
        for option in options
        if (whole := _combined_constraint(option))
    ]


@lru_cache(maxsize=1024)
def _combined_constraint(texts: tuple[str, ...]) -> Constraint | None:
    """Nothing is selected where `terraform init` would fail."""
    parsed = [parse_constraint(text, "provider") for text in texts]
    whole = combined(filter(None, parsed))
    return whole if None not in parsed and satisfiable([whole]) else None
