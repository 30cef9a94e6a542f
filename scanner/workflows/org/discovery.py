"""Decide which repos of each org a run is to scan."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from scanner.config.model import ForgeKind, RepoFilter
from scanner.errors import InputError, TffactsError
from scanner.facts.clock import timestamp
from scanner.facts.runs import RepoRun, Shard
from scanner.repos.forges.filters import PropertiesUnknown, why_left_out
from scanner.repos.forges.forge import Forge, PropertyReader
from scanner.repos.forges.model import ListedRepo, RepoListing
from scanner.workflows.org.shards import in_shard, parse_shard


class RepoSelection(NamedTuple):
    """What the command line narrows a run to, on top of the config's filters."""

    flags: RepoFilter
    shard: Shard | None


class DiscoveredRepos(NamedTuple):
    """`wanted` and `filtered` hold only the shard's repos, and `listing` all of them."""

    listing: RepoListing
    started_at: str
    shard: Shard | None
    wanted: list[ListedRepo]
    filtered: list[RepoRun]
    refused: bool
    """The org's name, a filter or the credentials are wrong, so trying again won't help."""

    @property
    def unlisted(self) -> bool:
        return bool(self.listing.error) and not self.listing.repos


def select(
    names: Sequence[str], topics: Sequence[str], properties: Sequence[str], shard: str | None
) -> RepoSelection:
    values: dict[str, tuple[str, ...]] = {}
    for given in properties:
        key, equals, value = given.partition("=")
        if not (key and equals):
            raise InputError(f"--property {given} is not K=V. Write it like tier=prod.")
        values[key] = (*values.get(key, ()), value)
    flags = RepoFilter(names=tuple(names), topics=tuple(topics), properties=dict(values))
    return RepoSelection(flags, None if shard is None else parse_shard(shard))


def source(
    orgs: Sequence[str], forge: ForgeKind | None, url_lists: Sequence[Path]
) -> tuple[ForgeKind | None, Sequence[str]]:
    """Give the forge and its orgs, or None and the file of URLs."""
    if not url_lists:
        if not orgs:
            raise InputError("Missing argument 'ORG...'. Name an org, or give --from FILE.")
        return forge or "github", orgs
    if orgs or forge or url_lists[1:]:
        raise InputError(
            "--from takes one file, and can't be combined with ORG or --forge. Use a separate "
            "run for each."
        )
    return None, [str(url_lists[0])]


def discover(orgs: Sequence[str], selection: RepoSelection, forge: Forge) -> list[DiscoveredRepos]:
    """An org that can't be listed gets a plan too, which says why."""
    distinct = {org.lower(): org for org in orgs}
    return [_plan(org, selection, forge) for org in distinct.values()]


def _plan(org: str, selection: RepoSelection, forge: Forge) -> DiscoveredRepos:
    started_at, shard = timestamp(), selection.shard
    try:
        listing = forge.listing(org)
        repos = [repo for repo in listing.repos if in_shard(repo.name, shard)]
        properties = forge.repo_properties(listing)
        judged = [_judged(repo, forge, selection.flags, properties) for repo in repos]
    except TffactsError as error:
        refused = isinstance(error, InputError)
        name = os.path.basename(org) if forge.holds == "listed" else org
        return DiscoveredRepos(
            RepoListing(name, [], str(error)), started_at, shard, [], [], refused
        )
    wanted = [repo for repo, reason in judged if not reason]
    filtered = [RepoRun(repo.name, "filtered", reason) for repo, reason in judged if reason]
    return DiscoveredRepos(listing, started_at, shard, wanted, filtered, refused=False)


def _judged(
    repo: ListedRepo, forge: Forge, flags: RepoFilter, properties: PropertyReader | None
) -> tuple[ListedRepo, str]:
    """Spend a request on a repo's properties only if they decide."""
    try:
        return repo, why_left_out(repo, forge.choice, flags)
    except PropertiesUnknown:
        if properties is None:
            raise
    repo = structs.replace(repo, properties=properties.of(repo.name))
    return repo, why_left_out(repo, forge.choice, flags)
