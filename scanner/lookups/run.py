"""Look up one thing of any kind, and give its answer or why it has none."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scanner.errors import TffactsError
from scanner.facts.releases import Released
from scanner.lookups.generic_host import CURE, GENERIC_HOST, MEANING, is_generic, on_host
from scanner.lookups.git_tags import Refs, Remotes
from scanner.lookups.hosts import LookupFailed, NotAllowed
from scanner.lookups.registry import Registries, tool_versions
from scanner.lookups.s3 import Buckets
from scanner.lookups.wanted import Wanted
from scanner.lookups.web import Web
from scanner.terraform.package_source import PackageSource, RegistryPackage, package_source
from scanner.terraform.registry_source import DEFAULT_REGISTRY
from scanner.terraform.tags import parse_tag

_MOST_SPELLINGS_TRIED = 3


class LookupFailure(NamedTuple):
    """`passed_over` is the host, where the cause is that it may not be asked."""

    wanted: Wanted
    reason: str
    passed_over: str = ""


Result = Released | LookupFailure


class Lookups:
    def __init__(self, remotes: Remotes, tokens: Mapping[str, str], checked_at: str) -> None:
        self._remotes = remotes
        self._web = Web(remotes.hosts, tokens, remotes.timeout)
        self._registries = Registries(self._web)
        self._buckets = Buckets(remotes.hosts, remotes.timeout)
        self._checked_at = checked_at

    def attempt(self, wanted: Wanted) -> Result:
        try:
            return self._look_up(wanted)
        except NotAllowed as error:
            return LookupFailure(wanted, str(error), error.host)
        except TffactsError as error:
            return LookupFailure(wanted, str(error))

    def _look_up(self, wanted: Wanted) -> Released:
        match wanted.kind:
            case "git":
                return _from_refs(wanted.address, self._remotes.refs(wanted), self._checked_at)
            case "module":
                versions = self._module_versions(wanted)
            case "provider":
                versions = self._registries.provider_versions(self._real_address(wanted))
            case "s3":
                versions = self._buckets.versions(wanted)
            case "tool":
                versions = tool_versions(wanted.address, self._web)
        return Released(wanted.kind, wanted.address, self._checked_at, versions)

    def _module_versions(self, wanted: Wanted) -> list[str]:
        """A registry may mind letter case, and one caller's mistake must not fail them all."""
        host, _, path = self._real_address(wanted).partition("/")
        written = sorted({each for each in _paths(wanted) if each.lower() == path}, reverse=True)
        failures = []
        for spelling in dict.fromkeys([*written[:_MOST_SPELLINGS_TRIED], path]):
            try:
                return self._registries.module_versions(f"{host}/{spelling}")
            except LookupFailed as error:
                failures.append(error)
        raise failures[0]

    def _real_address(self, wanted: Wanted) -> str:
        if not is_generic(wanted.address) or self._remotes.hosts.mirror(GENERIC_HOST):
            return wanted.address
        if len(hosts := wanted.backend_hosts) == 1:
            return on_host(wanted.address, hosts[0])
        found = f"its callers use {' and '.join(hosts)}" if hosts else "none is known"
        raise LookupFailed(f"{MEANING}, and {found}. {CURE}")


def _paths(wanted: Wanted) -> Iterator[str]:
    """Give `namespace/name/system` as each source writes it."""
    for source in wanted.sources:
        found = package_source(source, "", DEFAULT_REGISTRY)
        if isinstance(found, PackageSource) and isinstance(found.package, RegistryPackage):
            yield found.package.address.partition("/")[2]


def _from_refs(address: str, refs: Refs, checked_at: str) -> Released:
    tags = {name: parse_tag(name) for name in sorted(refs.tags)}
    versions = sorted((tag.component, tag.version, name) for name, tag in tags.items() if tag)
    return Released(
        "git",
        address,
        checked_at,
        versions=[name for _, _, name in versions],
        branches=sorted(refs.branches),
        commits={name: refs.tags[name] for name in tags},
        other_tags=[name for name, tag in tags.items() if tag is None],
    )
