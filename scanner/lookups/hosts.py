"""Which hosts may be asked, and which URL answers for each.

A host here is a name with its port, unless that is HTTPS's. Every URL is rebuilt from the host that
was checked, so no other spelling of it reaches a client.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from scanner.config.model import ReleasesConfig
from scanner.errors import IncompleteError, InputError
from scanner.network import origins
from scanner.terraform.registry_source import PUBLIC_REGISTRIES

TERRAFORM_INDEX = "releases.hashicorp.com"
OPENTOFU_INDEX = "get.opentofu.org"

_ON_DISK = "file://"
_HOST = re.compile(r"(?:\[[0-9a-f:.]++\]|[a-z0-9][a-z0-9_.-]*+)(?::[0-9]{1,5})?")
_PATTERN = re.compile(r"(?:\[[0-9a-f:.]++\]|[a-z0-9*][a-z0-9_.*-]*+)(?::(?:[0-9]{1,5}|\*))?")
_NAME_AND_PORT = re.compile(r"(.*?)(?::([0-9*]{1,5}))?", re.DOTALL)


class LookupFailed(IncompleteError):
    """One lookup has no answer."""


class NotAllowed(LookupFailed):
    def __init__(self, host: str) -> None:
        super().__init__(f"{host} is not in releases.hosts.")
        self.host = host


class Location(NamedTuple):
    """A URL before mirrors apply. `path` starts with a slash, and includes the query."""

    scheme: str
    host: str
    path: str

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.host}{self.path}"


def name_and_port(host: str) -> tuple[str, str]:
    match = _NAME_AND_PORT.fullmatch(host)
    return (match[1], match[2] or "") if match else (host, "")


def canonical(host: str) -> str:
    name, port = name_and_port(host.lower())
    name = name.removesuffix(".")
    return name if port in ("", "443") else f"{name}:{port}"


def locate(url: str) -> Location:
    """Drop any user and password: those in a repo's text, or in a server's, are never used."""
    origin = origins.origin(url)
    if origin is None:
        raise LookupFailed("it leads to something that is not a valid HTTP URL.")
    scheme, _, host = origin.partition("://")
    parts = urlsplit(url)
    name, port = name_and_port(canonical(host))
    if scheme == "http":
        port = str(parts.port or 80)
    # A mirror may stand for a host under one path only.
    if ".." in re.split(r"[/\\]", unquote(parts.path)):
        raise LookupFailed("its path has '..' in it.")
    query = f"?{parts.query}" if parts.query else ""
    return Location(scheme, f"{name}:{port}" if port else name, f"{parts.path or '/'}{query}")


class Hosts:
    """`github` is the web origin of the configured GitHub, and `forges` are other forges' URLs."""

    def __init__(self, config: ReleasesConfig, github: str, forges: Sequence[str] = ()) -> None:
        self.github = locate(github)
        self._mirrors = {
            _pattern(host, "releases.mirrors"): _base(host, url)
            for host, url in config.mirrors.items()
        }
        named = [_pattern(host, "releases.hosts") for host in config.hosts]
        defaults = (*PUBLIC_REGISTRIES, TERRAFORM_INDEX, OPENTOFU_INDEX, self.github.host)
        self._allowed = [*defaults, *(locate(url).host for url in forges), *named, *self._mirrors]

    def allows(self, host: str) -> bool:
        return any(_matches(host, pattern) for pattern in self._allowed)

    def mirror(self, host: str) -> str | None:
        """A host's own entry wins over a glob."""
        globbed = (base for pattern, base in self._mirrors.items() if _matches(host, pattern))
        return self._mirrors.get(host) or next(globbed, None)

    def route(self, location: Location) -> str:
        """Give the HTTP URL to ask."""
        url = self.route_git(location)
        if url.startswith(_ON_DISK):
            raise LookupFailed(
                f"the mirror of {location.host} is a directory, which can only hold git repos. "
                "Give it an http(s) URL in releases.mirrors."
            )
        return url

    def route_git(self, location: Location) -> str:
        """Give a repo's URL. On disk, git finds `vpc` whether or not its name ends in `.git`."""
        if not _HOST.fullmatch(location.host):
            raise LookupFailed("its host name is not valid.")
        if not self.allows(location.host):
            raise NotAllowed(location.host)
        mirror = self.mirror(location.host)
        if mirror and mirror.startswith(_ON_DISK):
            return f"{mirror}{location.path.removesuffix('.git')}"
        return f"{mirror}{location.path}" if mirror else location.url

    def follow(self, location: Location, reference: str) -> Location:
        """Resolve a link in an answer. A mirror may write it for itself, or for its host."""
        try:
            if mirror := self.mirror(location.host):
                base = f"{origins.origin(mirror)}{urlsplit(mirror).path}"
                target = urljoin(f"{base}{location.path}", reference)
                if target.startswith(f"{base}/"):
                    return location._replace(path=locate(target).path[len(urlsplit(base).path) :])
            return locate(urljoin(location.url, reference))
        except ValueError:
            raise LookupFailed("it leads to something that is not a valid HTTP URL.") from None


def _matches(host: str, pattern: str) -> bool:
    """The name and the port match apart, so that a `*` in a name opens no other port."""
    (name, port), (names, ports) = name_and_port(host), name_and_port(pattern)
    is_named = fnmatchcase(name, names) if "*" in names else name == names
    return is_named and ports in (port, "*")


def _pattern(host: str, key: str) -> str:
    if not _PATTERN.fullmatch(host.lower()):
        # Not quoted: it may be a URL with a password in it.
        raise InputError(
            f"{key} holds something that is not a host name. Leave out the scheme and the path, "
            'as in "git.example.com", "git.example.com:8443" or "*.example.com".'
        )
    return canonical(host)


def _base(host: str, url: str) -> str:
    if origins.origin(url) is None and not url.startswith(f"{_ON_DISK}/"):
        raise InputError(
            f"releases.mirrors has no valid URL for {host}. "
            "Give an http(s) URL, or file:///PATH for a directory of git repos."
        )
    return url.rstrip("/")
