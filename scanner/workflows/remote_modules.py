"""Find remote modules for a run: replaced, installed, cached or fetched."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from scanner.config import Config
from scanner.configuration.calls import Fetched, FindRemote, Located, Request, find_module, locate
from scanner.configuration.module import Module
from scanner.configuration.packages import Missing, Package
from scanner.expansion.tree import MAX_CALL_DEPTH, Branch, literal_request
from scanner.lookups.modules.installed import Installed
from scanner.lookups.modules.replacements import Replacements
from scanner.scan.run import run_all
from scanner.terraform.package_source import Download, NoPackage, PackageSource, package_source
from scanner.terraform.registry_source import PUBLIC_REGISTRIES
from scanner.terraform.sources import LOCAL_PREFIXES

if TYPE_CHECKING:
    from scanner.lookups.modules.downloads import Downloads

_THREADS = 8


class RemoteModules:
    def __init__(self, config: Config, *, fetch: bool, replace: Sequence[str]) -> None:
        """`replace` holds each `--replace SOURCE=DIR`."""
        self._config, self._fetch = config, fetch
        self._replacements = Replacements(config, replace)
        is_opentofu = config.scan.opentofu or config.diff.engine == "opentofu"
        self._registry = PUBLIC_REGISTRIES[is_opentofu]
        self._sources: dict[tuple[str, str], Fetched | Missing | PackageSource] = {}

    def prefetch(
        self, roots: Sequence[tuple[Package, str]], on_progress: Callable[[int, int], None]
    ) -> None:
        """Fetch side by side what these roots will ask for. Progress is done, of known so far."""
        if not self._fetch:
            return
        waiting = [call for repo, directory in roots for call in self._calls_of(repo, directory)]
        done = 0
        # Each round fetches what the packages of the last one call.
        while waiting:
            packages = list(dict.fromkeys(call.package for call in waiting))
            due = [each for each in packages if not self.downloads.is_resolved(each)]
            on_progress(done, total := done + len(due))
            with contextlib.closing(run_all(self.downloads.resolve, due, _THREADS)) as finished:
                for _ in finished:
                    on_progress(done := done + 1, total)
            waiting = [inner for call in waiting for inner in call.walk.resume(call.request)]

    def finder(self, repo: Package, directory: str, *, uses_installed: bool) -> FindRemote:
        """Give the finder of one root. `uses_installed` lets it look in `.terraform/modules`."""
        return self._finder(repo, directory, uses_installed)

    @cached_property
    def downloads(self) -> "Downloads":
        from scanner.lookups.modules.downloads import Downloads  # Many roots call nothing remote.

        return Downloads(self._config, self._fetch)

    def source_of(self, request: Request) -> Fetched | Missing | PackageSource:
        """Give what a call's text settles alone: a replacement, or what to download."""
        key = request.source, request.version
        if key not in self._sources:
            found = self._replacements.find(request.source) or package_source(*key, self._registry)
            self._sources[key] = Missing(*found) if isinstance(found, NoPackage) else found
        return self._sources[key]

    def _finder(self, repo: Package, directory: str, uses_installed: bool) -> "_Finder":
        installed = Installed(repo, directory, self._config.scan.opentofu)
        return _Finder(self, installed if uses_installed and repo.top else None)

    def _calls_of(self, repo: Package, directory: str) -> list["_Waiting"]:
        module = repo.module(directory)
        if isinstance(module, Missing):
            return []
        walk = _Walk(self._finder(repo, directory, uses_installed=True))
        return list(walk.below(Located(module, repo, ".")))


class _Finder:
    def __init__(self, remote: RemoteModules, installed: Installed | None) -> None:
        self._remote, self._installed = remote, installed
        self._not_installed: set[tuple[str, ...]] = set()

    def __call__(self, request: Request) -> Fetched | Missing:
        found = self.at_hand(request)
        return self._remote.downloads.find(found) if isinstance(found, PackageSource) else found

    def at_hand(self, request: Request) -> Fetched | Missing | PackageSource:
        found, key = self._remote.source_of(request), request.key
        if self._installed is None:
            return found
        # When Terraform installs a module anew, it does so for those below it too.
        is_void = any(key[:depth] in self._not_installed for depth in range(len(key)))
        is_open = not (is_void or isinstance(found, Fetched))
        if is_open and (installed := self._installed.find(request)):
            return installed
        self._not_installed.add(key)
        return found


class _Waiting(NamedTuple):
    walk: "_Walk"
    request: Request
    package: Download


class _Walk:
    """Goes through one root's literal calls, as far as their modules are at hand."""

    def __init__(self, finder: _Finder) -> None:
        self._finder = finder
        self._seen: set[Module] = set()

    def resume(self, request: Request) -> Iterator[_Waiting]:
        if isinstance(fetched := self._finder(request), Fetched):
            yield from self.below(locate(fetched, request.key))

    def below(self, caller: Located | Missing) -> Iterator[_Waiting]:
        if isinstance(caller, Missing) or caller.module in self._seen:
            return
        self._seen.add(caller.module)
        for call in caller.module.calls.values():
            request = literal_request(call, Branch(caller))
            if request is None or len(request.key) > MAX_CALL_DEPTH:
                continue
            is_local = request.source.startswith(LOCAL_PREFIXES)
            if not is_local and isinstance(found := self._finder.at_hand(request), PackageSource):
                yield _Waiting(self, request, found.package)
            else:
                yield from self.below(find_module(caller, request, self._finder))
