"""How well what a user typed fits a module, a provider, a resource type or a state."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from fnmatch import fnmatchcase

from scanner.analysis.repo.states import StateClaim
from scanner.analysis.repo.versions import provider_source
from scanner.facts.model import ModuleCall
from scanner.secrets.urls import mask_secrets
from scanner.suggestions import similar
from scanner.terraform.sources import apply_alias, normalize_address, parse_source
from scanner.terraform.state_identity import StateId
from scanner.terraform.terragrunt_source import REGISTRY_SCHEME, parse_unit_source

_LOCAL_PREFIX = re.compile(r"(?:\.\.?(?:/|$))++")
_MOST_SUGGESTIONS = 5
_MOST_SEGMENTS = 20


class Fit(IntEnum):
    """`SEGMENTS` is a part that starts and ends at a slash. Only `NAMED` rules out a `PART`."""

    NONE = 0
    PART = 1
    SEGMENTS = 2
    NAMED = 3


class Query:
    """What the user typed, less any secret in it."""

    def __init__(self, text: str, aliases: Mapping[str, str]) -> None:
        self.text = mask_secrets(text.strip())
        self._lower = self.text.lower()
        self._part = self._lower.partition("?")[0].replace("\\", "/")
        self._aliases = aliases
        is_of_unit = self.text.startswith(REGISTRY_SCHEME)
        source = parse_unit_source(self.text, ".").address if is_of_unit else self.text
        self._addresses = self._with_aliases([normalize_address(source)])

    def module(self, call: ModuleCall) -> Fit:
        address = (call.address or call.source).lower()
        if prefix := _LOCAL_PREFIX.match(self._part):
            # The caller's directory is not known, so only the end of the path can be compared.
            path = posixpath.normpath(self._part[prefix.end() :])
            is_meant = call.source_kind == "local" and f"/{address}".endswith(f"/{path}")
            return Fit.NAMED if is_meant else Fit.NONE
        if call.source_kind not in ("local", "unknown"):
            # Facts may have been written with other aliases, or in schema 1.
            known = self._with_aliases([call.address, parse_source(call.source).address])
            if self._addresses & (known | {each.partition("//")[0] for each in known}):
                return Fit.NAMED
        return _part_of(self._part, address)

    def provider(self, local_name: str, source: str) -> Fit:
        if self._lower in (local_name.lower(), source.rpartition("/")[2]):
            return Fit.NAMED
        if "/" in self._lower and provider_source("", self._lower) == source:
            return Fit.NAMED
        return _part_of(self._lower, source)

    def resource(self, type: str) -> Fit:
        """A data source's type is written `data.TYPE`, and is also found without the prefix."""
        spellings = (type.lower(), type.lower().removeprefix("data."))
        return Fit.NAMED if any(fnmatchcase(each, self._lower) for each in spellings) else Fit.NONE

    def state(self, state: StateId) -> Fit:
        if self._lower in (state.label.lower(), state.location.lower()):
            return Fit.NAMED
        # After a space comes the endpoint or the region.
        paths = (state.location.lower(), state.location.lower().partition(" ")[0])
        is_meant = any(_part_of(self._lower, path) is Fit.SEGMENTS for path in paths)
        return Fit.SEGMENTS if is_meant else Fit.NONE

    def writer(self, claim: StateClaim) -> Fit:
        """A root is named as `org/repo:path`. The org and the path are optional."""
        repo, _, path = self._lower.partition(":")
        in_repo = f"/{claim.repo.lower()}".endswith(f"/{repo}")
        if in_repo and not path:
            return Fit.SEGMENTS
        if in_repo and posixpath.normpath(path) == claim.module.lower():
            return Fit.NAMED
        return self.state(claim.state)

    def nearest(self, addresses: Iterable[str]) -> list[str]:
        """Compare with each address, and with each run of as many segments as the query has."""
        wanted = self._part.rpartition("://")[2]
        width = wanted.count("/") + 1

        def runs(address: str) -> list[str]:
            names = address.split("/")[-_MOST_SEGMENTS:]
            return ["/".join(names[start : start + width]) for start in range(len(names))]

        return similar(wanted, addresses, _MOST_SUGGESTIONS, spellings=runs)[:_MOST_SUGGESTIONS]

    def _with_aliases(self, addresses: list[str]) -> set[str]:
        aliased = [apply_alias(address, self._aliases) for address in addresses]
        return {address.lower() for address in addresses + aliased}


def _part_of(part: str, address: str) -> Fit:
    if not part or part not in address:
        return Fit.NONE
    return Fit.SEGMENTS if f"/{part.strip('/')}/" in f"/{address}/" else Fit.PART
