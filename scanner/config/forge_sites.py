"""Which forge a git URL is on: a public one, or one that the config names."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from scanner.config.model import Config, ForgeConfig, ForgeKind, GitHubConfig
from scanner.errors import InputError
from scanner.network.origins import origin

SiteKind = ForgeKind | Literal["bitbucket", "azure-devops"]


class Site(NamedTuple):
    """`url` is where its web pages start."""

    kind: SiteKind
    url: str


_PUBLIC = {
    "github.com": Site("github", "https://github.com"),
    "ssh.github.com": Site("github", "https://github.com"),
    "gitlab.com": Site("gitlab", "https://gitlab.com"),
    "altssh.gitlab.com": Site("gitlab", "https://gitlab.com"),
    "gitea.com": Site("gitea", "https://gitea.com"),
    "codeberg.org": Site("gitea", "https://codeberg.org"),
    "bitbucket.org": Site("bitbucket", "https://bitbucket.org"),
    "dev.azure.com": Site("azure-devops", "https://dev.azure.com"),
    "ssh.dev.azure.com": Site("azure-devops", "https://dev.azure.com"),
}
_HOSTED_GITHUB = re.compile(r"(?<=://)api\.(github\.com|[^.]+\.ghe\.com)(?::443)?\Z")
_HOST = re.compile(r"(?:[a-z+]++://)?+(?:[^/@]*+@)*+(\[[^\]/]++\]|[\w.-]++)[:/]", re.I)
_DEFAULT_PORT = re.compile(r"(?<=^http://)(.*):80\Z|(?<=^https://)(.*):443\Z")


def api_url(config: ForgeConfig) -> str:
    """GitLab's and Gitea's may be given without the API's own path."""
    url = config.api_url.rstrip("/") or type(config)().api_url
    if not url and config.kind == "gitlab":
        url = _PUBLIC["gitlab.com"].url
    return url and url.removesuffix(config.api_path) + config.api_path


def web_url(config: ForgeConfig) -> str:
    """Give the URL under which the config's forge serves its repos."""
    if url := _web_url(config):
        return url
    if not api_url(config):
        raise InputError(
            f"{config.kind}.api_url is not set. Set it to https://HOST{config.api_path}, "
            "in a file that you pass with --config."
        )
    raise InputError(f"{config.kind}.api_url is not a valid URL. Correct it.")


def _web_url(config: ForgeConfig) -> str:
    url = api_url(config)
    server = origin(url) or ""
    if isinstance(config, GitHubConfig):
        return _HOSTED_GITHUB.sub(r"\1", server)
    return server and server + urlsplit(url).path.removesuffix(config.api_path)


def configured_sites(config: Config) -> list[Site]:
    return [Site(kind, url) for kind, forge in config.forges.items() if (url := _web_url(forge))]


def site_of(url: str, configured: Sequence[Site]) -> Site | None:
    """A URL on another port than its host's site is still on it, unless a site has that port."""
    innermost_first = sorted(configured, key=lambda site: -len(_path(site.url)))
    on_host = [site for site in innermost_first if _may_serve(site, url)]
    on_server = [site for site in on_host if is_on(url, site.url)]
    return _PUBLIC.get(host_of(url)) or next(iter(on_server or on_host), None)


def _may_serve(site: Site, url: str) -> bool:
    is_under = not origin(url) or _path(url).startswith(f"{_path(site.url)}/")
    return host_of(site.url) == host_of(url) and (is_under or not _path(site.url))


def path_prefix(url: str, configured: Sequence[Site]) -> str:
    """Give `/git` for a server under https://HOST/git, which has that in its HTTP URLs only."""
    site = site_of(url, configured)
    return _path(site.url) if site and is_on(url, site.url) and origin(url) else ""


def _path(url: str) -> str:
    return urlsplit(url).path.lower()


def is_on(url: str, other: str) -> bool:
    """Whether two URLs are on one server. Over SSH, only the host tells."""
    ours, theirs = (_DEFAULT_PORT.sub(r"\1\2", origin(each) or "") for each in (url, other))
    if ours and theirs:
        return ours.partition("://")[2] == theirs.partition("://")[2]
    return host_of(url) == host_of(other)


def host_of(url: str) -> str:
    """Give "" for a `file:///` URL."""
    found = _HOST.match(f"{url.strip()}/")
    return found[1].lower() if found else ""
