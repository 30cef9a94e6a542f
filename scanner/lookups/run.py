"""Look up one thing of any kind, and give its answer or why it has none."""

from collections.abc import Mapping
from typing import NamedTuple

from scanner.errors import TffactsError
from scanner.facts.releases import Released
from scanner.lookups.git_tags import Refs, Remotes
from scanner.lookups.hosts import NotAllowed
from scanner.lookups.registry import Registries, tool_versions
from scanner.lookups.s3 import Buckets
from scanner.lookups.wanted import Wanted
from scanner.lookups.web import Web
from scanner.terraform.tags import parse_tag


class Failure(NamedTuple):
    """`passed_over` is the host, where the cause is that it may not be asked."""

    wanted: Wanted
    reason: str
    passed_over: str = ""


Result = Released | Failure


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
            return Failure(wanted, str(error), error.host)
        except TffactsError as error:
            return Failure(wanted, str(error))

    def _look_up(self, wanted: Wanted) -> Released:
        match wanted.kind:
            case "git":
                return _from_refs(wanted.address, self._remotes.refs(wanted), self._checked_at)
            case "module":
                versions = self._registries.module_versions(wanted.address)
            case "provider":
                versions = self._registries.provider_versions(wanted.address)
            case "s3":
                versions = self._buckets.versions(wanted)
            case "tool":
                versions = tool_versions(wanted.address, self._web)
        return Released(wanted.kind, wanted.address, self._checked_at, versions)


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
