"""Bring a package of any kind into the cache, from the hosts that may be asked."""

import hashlib
import posixpath
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from scanner.lookups.git_tags import Remotes
from scanner.lookups.hosts import Location, LookupFailed, locate
from scanner.lookups.modules.archives import archive_files, check_sum
from scanner.lookups.modules.cache import Cache, Resolution
from scanner.lookups.modules.contents import MAX_DOWNLOAD_BYTES
from scanner.lookups.modules.git_packages import GitPackages
from scanner.lookups.modules.locations import page_location, registry_location
from scanner.lookups.modules.outages import Outages
from scanner.lookups.once import Once
from scanner.lookups.registry import Registries, host_of
from scanner.lookups.s3 import Buckets
from scanner.lookups.web import Web
from scanner.network.http_client import Reply
from scanner.terraform.constraints import newest_allowed, parse_constraint
from scanner.terraform.package_source import (
    Download,
    GitPackage,
    RegistryPackage,
    S3Package,
    WebPackage,
)
from scanner.terraform.versions import parse_version

_MOST_PAGES = 10
_SHOWN_DIGITS = 12


class Fetcher:
    """Any thread may use it."""

    def __init__(self, remotes: Remotes, tokens: Mapping[str, str], cache: Cache) -> None:
        self._cache, self._hosts = cache, remotes.hosts
        self._with_tokens = Web(remotes.hosts, tokens, remotes.timeout)
        self._without_tokens = Web(remotes.hosts, None, remotes.timeout)
        self._registries = Registries(self._with_tokens)
        self._buckets = Buckets(remotes.hosts, remotes.timeout)
        self._git = GitPackages(remotes, cache)
        self._outages = Outages(remotes.timeout)
        self._versions: Once[list[str]] = Once()
        self._resolutions: Once[Resolution] = Once()

    def resolve(self, package: Download) -> Resolution:
        """Raises `TffactsError`."""
        work = partial(self._cache.resolve, package.name, partial(self._fetch, package))
        return self._resolutions.get(package, work)

    def _fetch(self, package: Download) -> Resolution:
        match package:
            case RegistryPackage():
                return self._from_registry(package)
            case GitPackage():
                return self._git.fetch(package)
            case S3Package():
                download = partial(self._buckets.download, package, MAX_DOWNLOAD_BYTES)
                data = self._outages.ask(("s3", package.address.partition("/")[0]), download)
                return self._of_archive(package, data)
            case WebPackage(is_archive=True):
                return self._from_web(package, self._without_tokens)
            case WebPackage():
                return self._from_page(package)

    def _from_registry(self, package: RegistryPackage) -> Resolution:
        address = package.address
        listed = self._versions.get(address, partial(self._registries.module_versions, address))
        constraint = parse_constraint(package.constraint, "module")
        chosen = constraint and newest_allowed(constraint, filter(None, map(parse_version, listed)))
        if not chosen:
            raise LookupFailed(
                "no version in its registry matches the constraint. Check the call's version."
            )
        if package.exact != str(chosen):
            resolution = self.resolve(package._replace(constraint=str(chosen)))
            return replace(resolution, is_fixed=bool(package.exact))
        asked = self._registries.download_location(address, str(chosen))
        reply, _ = self._with_tokens.reply(asked, registry=host_of(address))
        (target, subdirectory), needs_token = registry_location(reply, asked, self._hosts)
        if needs_token and isinstance(target, WebPackage):
            resolution = self._from_web(target, self._with_tokens, host_of(address))
        else:
            resolution = self.resolve(target)
        return replace(resolution, version=str(chosen), is_fixed=True, subdirectory=subdirectory)

    def _from_page(self, package: WebPackage) -> Resolution:
        """Of a package that a page names, Terraform installs the named directory alone."""
        target: Download = package
        top = ""
        for _ in range(_MOST_PAGES):
            if not isinstance(target, WebPackage) or target.is_archive:
                resolution = self.resolve(target)
                is_fixed = resolution.is_fixed and bool(package.version)
                return replace(resolution, is_fixed=is_fixed, top=top)
            asked = locate(f"{target.url}{'&' if '?' in target.url else '?'}terraform-get=1")
            reply = self._get(asked, self._without_tokens)
            target, subdirectory = page_location(reply, asked, self._hosts)
            top = posixpath.join(subdirectory, top).rstrip("/")
        raise LookupFailed(
            f"its address redirects through more than {_MOST_PAGES} pages. Check the address."
        )

    def _from_web(self, package: WebPackage, web: Web, registry: str = "") -> Resolution:
        return self._of_archive(package, self._get(locate(package.url), web, registry).body)

    def _get(self, location: Location, web: Web, registry: str = "") -> Reply:
        request = partial(web.reply, location, MAX_DOWNLOAD_BYTES, registry)
        return self._outages.ask(location.host, request)[0]

    def _of_archive(self, package: WebPackage | S3Package, data: bytes) -> Resolution:
        if package.checksum:
            check_sum(data, package.checksum)
        digest = hashlib.sha256(data).hexdigest()
        entry = self._cache.store(("archive", digest), partial(archive_files, data))
        version = package.version or f"sha256:{digest[:_SHOWN_DIGITS]}"
        return Resolution(entry, version, is_fixed=bool(package.version or package.checksum))
