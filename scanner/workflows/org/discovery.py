"""Decide which repos of each org a run is to scan."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from scanner.config import GitHubConfig, RepoFilter
from scanner.errors import InputError, TffactsError
from scanner.facts.clock import timestamp
from scanner.facts.runs import RepoRun, Shard
from scanner.repos.github.client import GitHub
from scanner.repos.github.filters import PropertiesUnknown, why_left_out
from scanner.repos.github.model import Listed, Listing
from scanner.repos.github.properties import RepoProperties
from scanner.workflows.org.shards import in_shard, parse_shard


class Selection(NamedTuple):
    """What the command line narrows a run to, on top of the config's filters."""

    flags: RepoFilter
    shard: Shard | None


class Plan(NamedTuple):
    """`wanted` and `filtered` hold only the shard's repos, and `listing` all of them."""

    listing: Listing
    started_at: str
    shard: Shard | None
    wanted: list[Listed]
    filtered: list[RepoRun]
    refused: bool
    """The org's name, a filter or the credentials are wrong, so trying again won't help."""

    @property
    def unlisted(self) -> bool:
        return bool(self.listing.error) and not self.listing.repos


def select(
    names: Sequence[str], topics: Sequence[str], properties: Sequence[str], shard: str | None
) -> Selection:
    values: dict[str, tuple[str, ...]] = {}
    for given in properties:
        key, equals, value = given.partition("=")
        if not (key and equals):
            raise InputError(f"--property {given} is not K=V. Give one such as tier=prod.")
        values[key] = (*values.get(key, ()), value)
    flags = RepoFilter(names=tuple(names), topics=tuple(topics), properties=dict(values))
    return Selection(flags, None if shard is None else parse_shard(shard))


def discover(
    orgs: Sequence[str], selection: Selection, github: GitHub, config: GitHubConfig
) -> list[Plan]:
    """An org that can't be listed gets a plan too, which says why."""
    distinct = {org.lower(): org for org in orgs}
    return [_plan(org, selection, github, config) for org in distinct.values()]


def _plan(org: str, selection: Selection, github: GitHub, config: GitHubConfig) -> Plan:
    started_at, shard = timestamp(), selection.shard
    try:
        listing = github.listing(org)
        repos = [repo for repo in listing.repos if in_shard(repo.name, shard)]
        properties = github.repo_properties(listing.org) if listing.properties_by_repo else None
        judged = [_judged(repo, config, selection.flags, properties) for repo in repos]
    except TffactsError as error:
        refused = isinstance(error, InputError)
        return Plan(Listing(org, [], str(error)), started_at, shard, [], [], refused)
    wanted = [repo for repo, reason in judged if not reason]
    filtered = [RepoRun(repo.name, "filtered", reason) for repo, reason in judged if reason]
    return Plan(listing, started_at, shard, wanted, filtered, refused=False)


def _judged(
    repo: Listed, config: GitHubConfig, flags: RepoFilter, properties: RepoProperties | None
) -> tuple[Listed, str]:
    """Spend a request on a repo's properties only if they decide."""
    try:
        return repo, why_left_out(repo, config, flags)
    except PropertiesUnknown:
        if properties is None:
            raise
    repo = structs.replace(repo, properties=properties.of(repo.name))
    return repo, why_left_out(repo, config, flags)
