"""Check that the version after `--to` exists, where a server, a snapshot or the cache can tell."""

import re
from collections.abc import Collection
from pathlib import Path

from scanner.config.model import Config
from scanner.errors import IncompleteError, InputError
from scanner.facts.model import Repo
from scanner.facts.releases import Released, ReleaseKind
from scanner.loader.calls import Fetched, ModuleRequest
from scanner.lookups.wanted import Wanted, wanted_by
from scanner.terraform.package_source import GitPackage, PackageSource, RegistryPackage
from scanner.terraform.pinning import is_commit_sha
from scanner.terraform.sources import Source, is_oci
from scanner.terraform.tags import spellings_like, tag_name
from scanner.terraform.versions import parse_version
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.impact.versions import ask_server, names_in, no_such_version, released

_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.+/@-]*+")
_KINDS: dict[str, ReleaseKind] = {
    "git": "git",
    "registry": "module",
    "private_registry": "module",
    "s3": "s3",
}


class NewVersionCheck:
    def __init__(self, address: str, to: str, config: Config, facts: Path, fetch: bool) -> None:
        if not _NAME.fullmatch(to) or ".." in to:
            raise InputError("--to takes one version, such as 1.2.0: no range and no directory.")
        self._address, self._to = address.partition("//")[0], to
        self._config, self._facts, self._fetch = config, facts, fetch
        self._cache = RemoteModules(config, fetch=False, replace=())
        self._releases: dict[tuple[ReleaseKind, tuple[str, ...]], Released | None] = {}
        self._backend_hosts: tuple[str, ...] = ()
        self._failure = ""
        self._spellings: set[str] = set()
        self._sources: set[Source] = set()

    def note_backends(self, repo: Repo) -> None:
        """Note the host that a repo means by localterraform.com. Each host is asked anew."""
        uses = (each for each in wanted_by([repo]) if each.address == self._address)
        self._backend_hosts = next((each.backend_hosts for each in uses), ())

    def tags_for(self, source: Source) -> Collection[str]:
        """Note a call. Give the tags that exist, or none if they are not known."""
        self._sources.add(source)
        self._spellings.update(spellings_like(source.version, tag_name(self._to)))
        kind = None if is_oci(source) else _KINDS.get(source.kind)
        if kind == "module":
            self.require_number()
        release = self._release(kind, source.written or source.address) if kind else None
        names = names_in(release) if release and kind == "git" else []
        return () if self._spellings.isdisjoint(names) else names

    def note_provider(self) -> None:
        self._spellings.add(self._to)
        self._release("provider", self._address)

    def require_number(self) -> None:
        if parse_version(self._to) is None:
            raise InputError(f"--to {self._to} is not a version such as 1.2.0.")

    def is_confirmed(self) -> bool:
        """Raise if it is known not to exist, or if the server was asked and did not say."""
        if not self._spellings:
            return True
        releases = [release for release in self._releases.values() if release]
        if any(map(self._is_in, releases)):
            return True
        if not (self._fetch and releases) and self.is_cached():
            return True
        if self._failure and not releases:
            raise IncompleteError(
                f"The versions of {self._address} could not be listed: {self._failure}\n"
                "Without --fetch, the version is not checked."
            )
        if not releases or is_commit_sha(self._to):
            return False
        cure = "" if self._fetch else "If it is newer than the release snapshot, run with --fetch."
        ref = min((source.version for source in self._sources if source.kind == "git"), default="")
        tag = spellings_like(ref, self._to)[0]
        raise no_such_version(self._address, self._to, tag, names_in(releases[0]), cure)

    def _is_in(self, release: Released) -> bool:
        if release.kind == "git":
            return not self._spellings.isdisjoint(names_in(release))
        return parse_version(self._to) in map(parse_version, release.versions)

    def _release(self, kind: ReleaseKind, source: str) -> Released | None:
        if (key := (kind, self._backend_hosts)) not in self._releases:
            wanted = Wanted(kind, self._address, (source,), self._backend_hosts)
            if not self._fetch:
                self._releases[key] = released(wanted, self._config, self._facts, fetch=False)
            elif isinstance(answer := ask_server(wanted, self._config), Released):
                self._releases[key] = answer
            else:
                self._releases[key], self._failure = None, answer
        return self._releases[key]

    def is_cached(self) -> bool:
        return any(map(self._is_cached, self._sources))

    def _is_cached(self, source: Source) -> bool:
        found = self._cache.package_of(
            ModuleRequest((), source.written, str(parse_version(self._to)))
        )
        if not isinstance(found, PackageSource):
            return False
        if isinstance(package := found.package, GitPackage):
            new = package._replace(ref=spellings_like(source.version, self._to)[0])
            found = found._replace(package=new)
        elif not isinstance(package, RegistryPackage):
            return False
        return isinstance(self._cache.download(found), Fetched)
