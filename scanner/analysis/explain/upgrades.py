"""Which types in use are gone in the newer provider versions that the snapshot holds."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from scanner.analysis.explain.model import GoneType, Upgrade
from scanner.analysis.repo.provider_types import TypeUse, VersionChoice, type_uses
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module
from scanner.terraform.constraints import Clause, Constraint, satisfiable
from scanner.terraform.versions import Version


def upgrades(repo: RepoView, modules: Iterable[Module]) -> list[Upgrade]:
    """A version that takes nothing away is listed too, since that is an answer."""
    losses: dict[tuple[str, Version], dict[str, list[TypeUse]]] = {}
    for use in type_uses(repo, modules):
        verdicts = {verdict for choice in use.choices for verdict in _verdicts(use, choice)}
        for version, is_gone in verdicts:
            by_type = losses.setdefault((use.source, version), {})
            if is_gone:
                by_type.setdefault(use.subject, []).append(use)
    return [
        Upgrade(source, str(version), [_gone(by_type[name]) for name in sorted(by_type)])
        for (source, version), by_type in sorted(losses.items())
    ]


def _verdicts(use: TypeUse, choice: VersionChoice) -> Iterator[tuple[Version, bool]]:
    """Give each newer version, and whether the type is gone in it."""
    selectable = use.selectable(choice)
    # An upgrade can't take away a type that is unknown already, or one that is yet to come.
    works = not selectable or any(map(use.schema_in, selectable))
    last = max(filter(use.schema_in, use.schemas), default=None)
    for version in use.schemas:
        if version > selectable[0] if selectable else _is_past(version, choice.constraint):
            yield version, works and (last is None or last < version)


@lru_cache(maxsize=1024)
def _is_past(version: Version, constraint: Constraint) -> bool:
    older = Constraint("provider", (Clause("<", version),), frozenset())
    return satisfiable([constraint, older])


def _gone(uses: list[TypeUse]) -> GoneType:
    first, blocks = uses[0], sum(len(use.names) for use in uses)
    return GoneType(first.subject, blocks, len(uses), first.module.path, *first.place)
