"""Versions of modules and providers by the registry protocol, and of the two tools."""

from collections.abc import Iterable

from msgspec import Struct, field

from scanner.lookups.hosts import (
    OPENTOFU_INDEX,
    TERRAFORM_INDEX,
    Location,
    LookupFailed,
    canonical,
)
from scanner.lookups.once import Once
from scanner.lookups.web import Web
from scanner.terraform.versions import parse_version


class _Services(Struct, frozen=True):
    modules: str = field(name="modules.v1", default="")
    providers: str = field(name="providers.v1", default="")


class _Release(Struct, frozen=True):
    version: str


class _Package(Struct, frozen=True):
    versions: list[_Release] | None


class _Modules(Struct, frozen=True):
    modules: list[_Package] | None


class _TerraformIndex(Struct, frozen=True):
    versions: dict[str, object]


class _OpenTofuRelease(Struct, frozen=True):
    id: str


class _OpenTofuIndex(Struct, frozen=True):
    versions: list[_OpenTofuRelease]


class Registries:
    """Discovers each registry's services once, whichever threads ask."""

    def __init__(self, web: Web) -> None:
        self._web = web
        self._discovered: Once[tuple[_Services, Location]] = Once()

    def module_versions(self, address: str) -> list[str]:
        location = self._at(address, "modules", "versions")
        found, _ = self._web.get(location, _Modules, host_of(address))
        releases = found.modules[0].versions if found.modules else None
        return in_order(release.version for release in releases or ())

    def provider_versions(self, address: str) -> list[str]:
        location = self._at(address, "providers", "versions")
        found, _ = self._web.get(location, _Package, host_of(address))
        return in_order(release.version for release in found.versions or ())

    def download_location(self, address: str, version: str) -> Location:
        """Give what to ask, to learn where a module's package is."""
        return self._at(address, "modules", f"{version}/download")

    def _at(self, address: str, service: str, path: str) -> Location:
        host, _, package = address.partition("/")
        services, found_at = self._discover(canonical(host))
        base = services.modules if service == "modules" else services.providers
        if not base:
            raise LookupFailed(f"{host} is not a registry of {service}.")
        return self._web.hosts.follow(found_at, f"{base.rstrip('/')}/{package}/{path}")

    def _discover(self, host: str) -> tuple[_Services, Location]:
        location = Location("https", host, "/.well-known/terraform.json")
        return self._discovered.get(host, lambda: self._web.get(location, _Services))


def host_of(address: str) -> str:
    return canonical(address.partition("/")[0])


def tool_versions(tool: str, web: Web) -> list[str]:
    if tool == "terraform":
        index = Location("https", TERRAFORM_INDEX, "/terraform/index.json")
        listed = list(web.get(index, _TerraformIndex)[0].versions)
    else:
        index = Location("https", OPENTOFU_INDEX, "/tofu/api.json")
        listed = [release.id for release in web.get(index, _OpenTofuIndex)[0].versions]
    return in_order(text for text in listed if (v := parse_version(text)) and not v.prerelease)


def in_order(listed: Iterable[str]) -> list[str]:
    """Give those that are versions, oldest first. None at all is more likely a fault than true."""
    versions = {(version, text) for text in listed if (version := parse_version(text))}
    if not versions:
        raise LookupFailed("no versions are listed.")
    return [text for _, text in sorted(versions)]
