"""Give the module for a source from the cache, and with `--fetch` from the network."""

import posixpath
from collections.abc import Callable

from scanner.config.model import Config
from scanner.errors import TffactsError
from scanner.loader.calls import Fetched
from scanner.loader.packages import Missing, Package
from scanner.lookups.hosts import NotAllowed
from scanner.lookups.modules.cache import Cache, Resolution
from scanner.lookups.modules.packages import directory_in
from scanner.terraform.package_source import Download, PackageSource, RegistryPackage

_NOT_CACHED = Missing(
    "is not in the cache", "Run with --fetch, or name a copy with --replace SOURCE=DIR."
)
_TRY_AGAIN = "Try again, or name a copy with --replace SOURCE=DIR."


class Downloads:
    def __init__(self, config: Config, fetch: bool) -> None:
        self._opentofu = config.scan.opentofu
        self._cache = Cache()
        self._warnings: list[str] = []
        self._fetch = self._fetcher(config) if fetch else None
        self._resolutions: dict[Download, Resolution | Missing] = {}
        self._packages: dict[tuple[str, str], Package] = {}

    def _fetcher(self, config: Config) -> Callable[[Download], Resolution]:
        # These load the HTTP library, which is slow to import.
        from scanner.lookups.credentials import registry_tokens
        from scanner.lookups.git_tags import remotes_of
        from scanner.lookups.modules.fetcher import Fetcher

        tokens = registry_tokens(self._warnings.append)
        return Fetcher(remotes_of(config), tokens, self._cache).resolve

    def is_resolved(self, package: Download) -> bool:
        return package in self._resolutions

    def resolve(self, package: Download) -> Resolution | Missing:
        """Any thread may call this."""
        if package not in self._resolutions:
            self._resolutions[package] = self._resolve(package)
        return self._resolutions[package]

    def find(self, source: PackageSource) -> Fetched | Missing:
        resolution = self.resolve(source.package)
        if isinstance(resolution, Missing):
            return resolution
        top = directory_in(self._package(resolution.entry, "."), resolution.top)
        if isinstance(top, Missing):
            return top
        package = self._package(resolution.entry, top)
        directory = directory_in(
            package, posixpath.join(resolution.subdirectory, source.subdirectory)
        )
        if isinstance(directory, Missing):
            return directory
        return Fetched(package, directory, resolution.version)

    def _package(self, entry: str, top: str) -> Package:
        """One for a run, so that all the calls of a module share one reading of it."""
        if (entry, top) not in self._packages:
            tree = self._cache.tree(entry, top)
            self._packages[entry, top] = Package(
                tree, opentofu=self._opentofu, resolve=tree.resolve
            )
        return self._packages[entry, top]

    def _resolve(self, package: Download) -> Resolution | Missing:
        if self._fetch is None:
            return self._cache.recall(package.name) or _NOT_CACHED
        try:
            return self._fetch(package)
        except NotAllowed as error:
            fix = f'If you trust it, add "{error.host}" to releases.hosts, in a --config file.'
            return Missing(f"is on {error.host}, a host that is not allowed", fix)
        except TffactsError as error:
            cause, _, cure = str(error).partition(". ")
            warnings = self._warnings if isinstance(package, RegistryPackage) else []
            fix = " ".join([cure or _TRY_AGAIN, *warnings])
            return Missing(f"can't be fetched: {cause.removesuffix('.')}", fix)
