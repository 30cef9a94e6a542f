"""List the module packages, providers and tools in the facts whose releases can be looked up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from scanner.facts.model import ComputedSource, Module, ModuleCall, Repo, TerragruntUnit
from scanner.facts.releases import ReleaseKind
from scanner.lookups.generic_host import is_generic, own_hosts, repo_hosts
from scanner.lookups.providers.identity import full_address
from scanner.terraform.oci_source import OCI_SCHEME
from scanner.terraform.registry_source import BUILT_IN_PROVIDER
from scanner.terraform.source_url import NO_REGION
from scanner.terraform.sources import SourceKind, parse_source

TOOLS = ("opentofu", "terraform")

_FIRST_SCHEMA_WITH_ARCHIVE_VERSIONS = 2


class Wanted(NamedTuple):
    """`sources` are the calls' own spellings, which hold the scheme, port and letter case."""

    kind: ReleaseKind
    address: str
    sources: tuple[str, ...] = ()
    backend_hosts: tuple[str, ...] = ()
    """For an address on localterraform.com, the hosts that its users mean by that."""


def wanted_by(repos: Iterable[Repo]) -> list[Wanted]:
    sources: defaultdict[tuple[ReleaseKind, str], set[str]] = defaultdict(set)
    providers: set[str] = set()
    hosts: defaultdict[str, set[str]] = defaultdict(set)
    for repo in repos:
        of_any_root = cache(partial(repo_hosts, repo))
        for module, provider in _providers(repo):
            providers.add(provider)
            if is_generic(provider):
                hosts[provider.lower()] |= own_hosts(module) or of_any_root()
        for caller, call, computed in _calls(repo):
            package = call.address.partition("//")[0]
            kind = _kind(package, call.source_kind)
            if kind and (kind != "s3" or _is_listable(package, repo)):
                sources[kind, package].add(computed.url if computed else call.source)
            if is_generic(package):
                hosts[package] |= own_hosts(caller) or of_any_root()
    for address in filter(None, map(full_address, providers)):
        if address != BUILT_IN_PROVIDER:
            sources["provider", address] = set()
    used = (
        Wanted(kind, address, tuple(sorted(spellings)), tuple(sorted(hosts.get(address, ()))))
        for (kind, address), spellings in sources.items()
    )
    return sorted([*used, *(Wanted("tool", tool) for tool in TOOLS)])


def _calls(
    repo: Repo,
) -> Iterator[tuple[Module | TerragruntUnit, ModuleCall, ComputedSource | None]]:
    """An OCI registry doesn't speak the registry protocol, so its calls are left out."""
    for module in repo.modules:
        computed = module.details.computed_sources if module.details else {}
        oci = module.details.oci_calls if module.details else ()
        calls = (call for call in module.module_calls if call.name not in oci)
        yield from ((module, call, computed.get(call.name)) for call in calls)
    for unit in repo.details.terragrunt_units if repo.details else ():
        if unit.module_call and not unit.module_call.source.startswith(OCI_SCHEME):
            yield unit, unit.module_call, unit.computed_source


def _kind(package: str, written: SourceKind) -> ReleaseKind | None:
    """An alias may lead to another kind of address than the source's.

    An address alone can't always tell: `host/a/b/c` is a private registry's, or a repo's.
    """
    if written in ("local", "unknown") or package.startswith(("/", f"{NO_REGION}/")):
        return None
    evident = parse_source(package).kind
    was_registry = written in ("registry", "private_registry")
    if evident == "registry" or (evident == "private_registry" and was_registry):
        return "module"
    if "s3" in (evident, written):
        return "s3"
    return "git" if written == "git" or was_registry else None


def _is_listable(package: str, repo: Repo) -> bool:
    return "*" in package and repo.schema_version >= _FIRST_SCHEMA_WITH_ARCHIVE_VERSIONS


def _providers(repo: Repo) -> Iterator[tuple[Module, str]]:
    for module in repo.modules:
        for provider in module.providers:
            if provider.source or provider.name != "terraform":
                yield module, provider.source or provider.name
        for locked in module.details.locked_providers if module.details else ():
            yield module, locked.address
