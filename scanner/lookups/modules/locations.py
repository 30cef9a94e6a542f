"""Read the answer in which a registry or a web page says where a package really is."""

from html.parser import HTMLParser

import msgspec

from scanner.lookups.hosts import Hosts, Location, LookupFailed
from scanner.network.http_client import Reply
from scanner.terraform.package_source import (
    NoPackage,
    PackageSource,
    RegistryPackage,
    WebPackage,
    package_source,
)
from scanner.terraform.registry_source import DEFAULT_REGISTRY

_HEADER = "X-Terraform-Get"
_ON_THE_WEB = ("/", "./", "../", "http://", "https://")


class _Answer(msgspec.Struct):
    """OpenTofu's. If it says whether to send credentials, `location` is an archive's plain URL."""

    location: str = ""
    use_registry_credentials: bool | None = None


class _Page(HTMLParser):
    source = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = dict(attrs)
        if tag == "meta" and named.get("name") == "terraform-get":
            self.source = self.source or named.get("content") or ""


def registry_location(reply: Reply, asked: Location, hosts: Hosts) -> tuple[PackageSource, bool]:
    """Also give whether the package's request needs a token."""
    try:
        answer = msgspec.json.decode(reply.body, type=_Answer)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        answer = _Answer()
    if answer.location and answer.use_registry_credentials is not None:
        package = WebPackage(hosts.follow(asked, answer.location).url, is_archive=True)
        return PackageSource(package, ""), answer.use_registry_credentials
    if location := answer.location or reply.headers.get(_HEADER):
        return _source(location, asked, hosts), False
    raise LookupFailed(
        f"{asked.host} does not say where to download it. Tell the registry's owner."
    )


def page_location(reply: Reply, asked: Location, hosts: Hosts) -> PackageSource:
    if not (location := reply.headers.get(_HEADER)):
        page = _Page()
        try:
            page.feed(reply.body[: 1 << 16].decode(errors="replace"))
        except AssertionError:  # It is the parser's way to refuse a malformed declaration.
            page.source = ""
        location = page.source
    if location:
        return _source(location, asked, hosts)
    raise LookupFailed(
        "its URL is not an archive, and the page there does not point to a module. For an "
        "archive, add ?archive=zip or the like. For a repo, put git:: first."
    )


def _source(location: str, asked: Location, hosts: Hosts) -> PackageSource:
    """No message quotes a location, which may be signed."""
    if location.startswith(_ON_THE_WEB):
        # Resolving a URL would take the `//` before a subdirectory for one slash.
        url, mark, query = location.partition("?")
        scheme, separator, rest = url.rpartition("://")
        package, slashes, subdirectory = rest.partition("//")
        target = hosts.follow(asked, f"{scheme}{separator}{package}").url
        location = f"{target}{slashes}{subdirectory}{mark}{query}"
    source = package_source(location, "", DEFAULT_REGISTRY)
    if isinstance(source, NoPackage):
        raise LookupFailed(f"{asked.host} names a location that {source.why}. {source.fix}")
    if isinstance(source.package, RegistryPackage):
        raise LookupFailed(f"{asked.host} names a location that is not a URL. Tell its owner.")
    return source
