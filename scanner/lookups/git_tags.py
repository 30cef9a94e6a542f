"""The tags and branches of a module's repo."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scanner.config.forge_sites import Site, configured_sites, is_on, site_of, web_url
from scanner.config.model import Config
from scanner.lookups.hosts import (
    Hosts,
    Location,
    LookupFailed,
    NotAllowed,
    canonical,
    locate,
    name_and_port,
)
from scanner.lookups.wanted import Wanted
from scanner.lookups.web import MOST_REDIRECTS, REDIRECTS
from scanner.network import http_client, origins
from scanner.repos.access import REMOTE, Access, ask_remote, is_redirect, token_headers
from scanner.repos.forges.url_access import UrlAccess
from scanner.repos.git import GitError
from scanner.repos.remote import NO_REPO, read_listing
from scanner.repos.urls import GitUrl, parse_url
from scanner.terraform.source_url import SSH_SCHEMES, SourceUrl, split_url

_MOST_URLS_TRIED = 3
_TIMEOUT_KEY = "releases.timeout_seconds"
_ADVERTISEMENT = "/info/refs?service=git-upload-pack"
_PATH = re.compile(r"[\w/.~%+()-]++")


class Refs(NamedTuple):
    """`tags` gives each tag's commit."""

    tags: dict[str, str]
    branches: list[str]


class Reached(NamedTuple):
    """A repo at the URL that answered for it. `listed` gives each tag's and branch's object."""

    url: GitUrl
    access: Access
    listed: dict[str, str]

    def ask(self, git_dir: Path, *args: str) -> bytes:
        try:
            return ask_remote(self.url, self.access, git_dir, *_no_redirects(self.url), *args)
        except GitError as error:
            raise GitError(_reworded(str(error), self.url), error.status) from None


class Remotes(NamedTuple):
    """`forges` are the GitLab and the Gitea that the user named."""

    hosts: Hosts
    forges: list[Site]
    access: UrlAccess
    timeout: float

    def refs(self, wanted: Wanted) -> Refs:
        return _read_refs(self.reach(wanted).listed)

    def reach(self, wanted: Wanted) -> Reached:
        """Try each way of writing the repo, so that one caller's mistake doesn't fail them all."""
        web = list(dict.fromkeys(_web_locations(wanted, self.hosts, self.forges)))
        allowed = [location for location in web if self.hosts.allows(location.host)]
        ssh = list(dict.fromkeys(_ssh_urls(wanted, self.hosts)))
        tried: list[Location | str] = [*allowed[:_MOST_URLS_TRIED], *ssh[:1]]
        if not tried and (closed := next(_closed_ssh_ports(wanted, self.hosts), None)):
            raise NotAllowed(closed)
        failures = []
        for each in tried or web[:1]:
            try:
                return self._over_http(each) if isinstance(each, Location) else self._list(each)
            except (GitError, LookupFailed) as error:
                failures.append(error)
        raise failures[0]

    def _over_http(self, location: Location) -> Reached:
        """git would follow a redirect to any host, so redirects are followed here."""
        for _ in range(MOST_REDIRECTS + 1):
            url = self.hosts.route_git(location)
            if not _PATH.fullmatch(location.path):
                raise LookupFailed("its path is not a valid path for a git repo.")
            try:
                return self._list(url)
            except GitError as error:
                if not is_redirect(error):
                    raise
            location = self._moved_to(location)
        raise LookupFailed(f"{location.host} redirects more than {MOST_REDIRECTS} times.")

    def _moved_to(self, location: Location) -> Location:
        asked = location._replace(path=location.path + _ADVERTISEMENT)
        url, repo = self.hosts.route(asked), self.hosts.route(location)
        headers = token_headers(parse_url(repo), self.access.to(repo))
        reply = http_client.request("GET", url, headers=headers, timeout=self.timeout)
        if reply.status in REDIRECTS:
            target = self.hosts.follow(asked, reply.headers.get("Location", ""))
            self.hosts.route(target)
            if target.path.endswith(_ADVERTISEMENT):
                return target._replace(path=target.path.removesuffix(_ADVERTISEMENT))
        raise LookupFailed(
            f"{location.host} redirects to something that is not a git repo. Check the address."
        )

    def _list(self, url: str) -> Reached:
        access = self.access.to(url)._replace(timeout_key=_TIMEOUT_KEY)
        remote = Reached(parse_url(url), access, {})
        listed = read_listing(remote.ask(NO_REPO, "ls-remote", "--tags", "--heads", REMOTE))
        if not listed:
            raise LookupFailed("the repo is empty.")
        return remote._replace(listed=listed)


def remotes_of(config: Config) -> Remotes:
    named = [forge.kind for forge in (config.gitlab, config.gitea) if forge.api_url]
    forges = [site for site in configured_sites(config) if site.kind in named]
    hosts = Hosts(config.releases, web_url(config.github), [site.url for site in forges])
    access = UrlAccess(config, for_modules=True)
    return Remotes(hosts, forges, access, config.releases.timeout_seconds)


def _reworded(reason: str, url: GitUrl) -> str:
    """Without its URL, a reason is the same for every repo that it befalls."""
    if url.address.startswith("file://") and "not appear to be a git repo" in reason:
        return "the repo is not in the mirror. Add it there, or check the name."
    for spelling in (f"'{url.address}/'", url.address):
        reason = reason.replace(spelling, "the repo")
    return reason


def _no_redirects(url: GitUrl) -> tuple[str, ...]:
    """The setting for the whole URL wins over any in the user's own config."""
    keys = ("http", f"http.{url.address}") if url.origin else ("http",)
    return tuple(part for key in keys for part in ("-c", f"{key}.followRedirects=false"))


def _read_refs(listed: dict[str, str]) -> Refs:
    refs = Refs({}, [])
    for raw, commit in listed.items():
        name = os.fsencode(raw).decode(errors="replace")  # JSON holds nothing but Unicode.
        if name.startswith("refs/heads/"):
            refs.branches.append(name.removeprefix("refs/heads/"))
        elif name.startswith("refs/tags/"):
            # An annotated tag comes twice, and the second line has its commit.
            refs.tags[name.removeprefix("refs/tags/").removesuffix("^{}")] = commit
    return refs


def _spellings(wanted: Wanted) -> Iterator[SourceUrl]:
    """Give the sources that name the address itself, and not an alias of it."""
    for url in filter(None, map(split_url, wanted.sources)):
        address = f"{url.host}/{url.path.lower().removesuffix('.git')}"
        if address == wanted.address and origins.origin(f"https://{url.host}:{url.port}"):
            yield url


def _web_locations(wanted: Wanted, hosts: Hosts, forges: Sequence[Site]) -> Iterator[Location]:
    """Use HTTPS, unless a source gives HTTP and a port, or the config gives its server's URL."""
    host, _, path = wanted.address.partition("/")
    is_github = canonical(host) == name_and_port(hosts.github.host)[0]
    origin = hosts.github.url.rstrip("/") if is_github else f"https://{host}"
    unmirrored = () if hosts.mirror(canonical(host)) else forges
    urls = [
        f"{url.scheme}://{url.host}:{url.port}/{url.path}"
        if url.scheme in ("http", "https") and url.port
        else _on_forge(url, unmirrored)
        or f"{origin}/{url.path if url.scheme else _with_suffix(url.path)}"
        for url in _spellings(wanted)
    ]
    # A mirror may mind the letter case that its host ignores.
    if not urls or hosts.mirror(canonical(host)):
        urls.append(f"{origin}/{_with_suffix(path)}")
    return map(locate, urls)


def _on_forge(url: SourceUrl, forges: Sequence[Site]) -> str:
    """A token works over HTTP only, where the server may have a port and a path of its own."""
    written = f"{url.scheme}://{url.host}/{url.path}"
    site = site_of(written, forges)
    if not (site and site in forges and is_on(written, site.url)):
        return ""
    base = site.url if url.scheme in SSH_SCHEMES else origins.origin(site.url)
    return f"{base}/{url.path}"


def _with_suffix(path: str) -> str:
    return path if path.endswith(".git") or "/_git/" in path else f"{path}.git"


def _ssh_urls(wanted: Wanted, hosts: Hosts) -> Iterator[str]:
    """A repo that its callers reach by SSH may be open to the user's key alone."""
    for url in _spellings(wanted):
        name = canonical(url.host)
        host = name if url.port in ("", "22") else f"{name}:{url.port}"
        is_open = hosts.allows(host) and not (hosts.mirror(name) or hosts.mirror(host))
        if url.scheme in SSH_SCHEMES and is_open and _PATH.fullmatch(url.path):
            user = f"{url.user.partition(':')[0]}@" if url.user else ""
            is_scp = url.scheme == "scp"
            yield f"{user}{host}:{url.path}" if is_scp else f"ssh://{user}{host}/{url.path}"


def _closed_ssh_ports(wanted: Wanted, hosts: Hosts) -> Iterator[str]:
    """Allowing the name alone would not open the way that the callers take."""
    for url in _spellings(wanted):
        host = canonical(f"{url.host}:{url.port}")
        if url.scheme in SSH_SCHEMES and url.port not in ("", "22") and not hosts.allows(host):
            yield host
