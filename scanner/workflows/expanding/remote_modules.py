"""Find remote modules for a run: replaced, installed, cached or fetched."""

import contextlib
import copy
import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from scanner.config.model import Config
from scanner.loader.calls import Fetched, FindRemote, ModuleRequest
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.packages import Missing, Package
from scanner.lookups.generic_host import (
    CURE,
    GENERIC_HOST,
    MEANING,
    backend_host,
    is_generic,
    on_host,
)
from scanner.lookups.modules.installed import Installed
from scanner.lookups.modules.replacements import Replacements
from scanner.scan.run import run_all
from scanner.scan.states import find_backend, state
from scanner.terraform.package_source import Download, NoPackage, PackageSource, package_source
from scanner.terraform.registry_source import PUBLIC_REGISTRIES
from scanner.workflows.expanding.wanted_modules import ask_for_modules

if TYPE_CHECKING:
    from scanner.lookups.modules.downloads import Downloads

T = TypeVar("T")
OnProgress = Callable[[int, int], None]
"""It takes how many packages are done, of those known so far."""

_THREADS = 8
_NO_HOST = Missing("is on a host that is not known", f"{MEANING}. {CURE}")


class RemoteModules:
    def __init__(self, config: Config, *, fetch: bool, replace: Sequence[str]) -> None:
        """`replace` holds each `--replace SOURCE=DIR`."""
        self._config, self.fetches = config, fetch
        self._replacements = Replacements(config, replace)
        is_opentofu = config.scan.opentofu or config.diff.engine == "opentofu"
        self._registry = PUBLIC_REGISTRIES[is_opentofu]
        self._sources: dict[tuple[str, str], Fetched | Missing | PackageSource] = {}
        self._wanted: dict[Download, None] | None = None
        """During a rehearsal, the packages that it lacks."""
        self._fetched = 0
        self._generic_is_mirrored = GENERIC_HOST in map(str.lower, config.releases.mirrors)
        self._hosts_meant: dict[str, set[str]] = {}
        """For each source on localterraform.com, the hosts of the roots that have called it."""

    def anew(self) -> "RemoteModules":
        """Give a copy that shares the fetched modules, but has not yet been asked for any."""
        other = copy.copy(self)
        other.downloads, other._sources = self.downloads, {}
        return other

    @property
    def asked_for(self) -> list[tuple[str, str]]:
        """Each source, with its version."""
        return list(self._sources)

    def digest(self, source: str, version: str) -> str:
        """Give a text that changes whenever the module that a source leads to does."""
        found = self.source_of(ModuleRequest((), source, version))
        facts: object = found
        if isinstance(found, Fetched):
            facts = found.directory, self._replacements.digest(found.package)
        elif isinstance(found, PackageSource):
            facts = self.download(found)
            if isinstance(facts, Fetched):
                facts = self.downloads.resolve(found.package)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]

    def prefetch(self, roots: Sequence[tuple[Package, str]], on_progress: OnProgress) -> None:
        """Fetch side by side what these roots and units will ask for."""
        if self.fetches:
            self.rehearse(partial(ask_for_modules, roots, self._finder_of_root), on_progress)

    def rehearse(self, work: Callable[[], T], on_progress: OnProgress) -> T:
        """Run the work, fetch the modules that it lacked in parallel, and repeat until done.

        The work must keep nothing from one run to the next.
        """
        while True:
            wanted: dict[Download, None] = {}
            self._wanted = wanted
            try:
                result = work()
            finally:
                self._wanted = None
            if not wanted:
                return result
            on_progress(self._fetched, total := self._fetched + len(wanted))
            with contextlib.closing(run_all(self.downloads.resolve, [*wanted], _THREADS)) as done:
                for _ in done:
                    self._fetched += 1
                    on_progress(self._fetched, total)

    def finder(self, repo: Package, directory: str, *, uses_installed: bool) -> FindRemote:
        """Give the finder of one root. `uses_installed` lets it look in `.terraform/modules`."""
        installed = Installed(repo, directory, self._config.scan.opentofu)
        is_used = uses_installed and repo.installed_under
        return _Finder(self, installed if is_used else None, partial(_host_of, repo, directory))

    @cached_property
    def downloads(self) -> "Downloads":
        from scanner.lookups.modules.downloads import Downloads  # Many roots call nothing remote.

        return Downloads(self._config, self.fetches)

    def for_root(
        self, request: ModuleRequest, host_of_root: Callable[[], str | None]
    ) -> ModuleRequest:
        """Put the root's host in place of localterraform.com, unless the user has put another."""
        source = request.source
        if not self._needs_host(source) or not (host := host_of_root()):
            return request
        self._hosts_meant.setdefault(source, set()).add(host)
        is_replaced = self._replacements.find(source) is not None
        return request if is_replaced else request._replace(source=on_host(source, host))

    def source_of(self, request: ModuleRequest) -> Fetched | Missing | PackageSource:
        """Give what the call alone decides: a replacement directory, or what to download."""
        key = request.source, request.version
        if key not in self._sources:
            found = self._replacements.find(request.source) or self._package(*key)
            self._sources[key] = found
        return self._sources[key]

    def package_of(self, request: ModuleRequest) -> PackageSource | Missing:
        """Give what to download, whatever replaces it, from the host that its callers agree on."""
        hosts = self._hosts_meant.get(request.source, set())
        source = on_host(request.source, min(hosts)) if len(hosts) == 1 else request.source
        return self._package(source, request.version)

    def _package(self, source: str, version: str) -> PackageSource | Missing:
        if self._needs_host(source):
            return _NO_HOST
        found = package_source(source, version, self._registry)
        return Missing(*found) if isinstance(found, NoPackage) else found

    def _needs_host(self, source: str) -> bool:
        return is_generic(source) and not self._generic_is_mirrored

    def find(self, request: ModuleRequest) -> Fetched | Missing:
        """Find a module for no root in particular."""
        return _Finder(self, None, lambda: None)(request)

    def download(self, source: PackageSource) -> Fetched | Missing:
        if self._wanted is None or not self.fetches or self.downloads.is_resolved(source.package):
            return self.downloads.find(source)
        self._wanted[source.package] = None
        return Missing("is yet to be fetched")

    def _finder_of_root(self, repo: Package, directory: str) -> FindRemote:
        return self.finder(repo, directory, uses_installed=True)


def _host_of(repo: Package, directory: str) -> str | None:
    root = repo.module(directory)
    backend = None if isinstance(root, Missing) else find_backend(root.declared, Diagnostics())
    return backend_host(backend.type, state(backend)) if backend else None


class _Finder:
    def __init__(
        self, remote: RemoteModules, installed: Installed | None, host: Callable[[], str | None]
    ) -> None:
        self._remote, self._installed, self._host = remote, installed, host
        self._not_installed: set[tuple[str, ...]] = set()

    def __call__(self, request: ModuleRequest) -> Fetched | Missing:
        found = self._at_hand(request)
        return self._remote.download(found) if isinstance(found, PackageSource) else found

    def _at_hand(self, request: ModuleRequest) -> Fetched | Missing | PackageSource:
        found = self._remote.source_of(self._remote.for_root(request, self._host))
        key = request.key
        if self._installed is None:
            return found
        # When Terraform installs a module anew, it does so for those below it too.
        is_void = any(key[:depth] in self._not_installed for depth in range(len(key)))
        is_open = not (is_void or isinstance(found, Fetched))
        if is_open and (installed := self._installed.find(request)):
            return installed
        self._not_installed.add(key)
        return found
