"""Where a repo's files can be read in a browser, at the commit that was scanned."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from scanner.config import Config
from scanner.facts.model import Repo
from scanner.origins import origin


class LinkTemplate(NamedTuple):
    """`path` holds `{commit}`, `{path}` and maybe `{kind}`, which is `blob` or `tree`.

    `line` is added to it for a line of a file. It holds `{line}` and maybe `{next_line}`.
    """

    path: str
    line: str


GITHUB = LinkTemplate("/{kind}/{commit}/{path}", "#L{line}")
GITLAB = LinkTemplate("/-/{kind}/{commit}/{path}", "#L{line}")
GITEA = LinkTemplate("/src/commit/{commit}/{path}", "#L{line}")
BITBUCKET = LinkTemplate("/src/{commit}/{path}", "#lines-{line}")
AZURE_DEVOPS = LinkTemplate(
    "?path=/{path}&version=GC{commit}",
    "&line={line}&lineEnd={next_line}&lineStartColumn=1&lineEndColumn=1",
)


class Forge(NamedTuple):
    """`site` is the scheme, host and port of its web pages."""

    site: str
    template: LinkTemplate


_PUBLIC = {
    "github.com": Forge("https://github.com", GITHUB),
    "ssh.github.com": Forge("https://github.com", GITHUB),
    "gitlab.com": Forge("https://gitlab.com", GITLAB),
    "gitea.com": Forge("https://gitea.com", GITEA),
    "codeberg.org": Forge("https://codeberg.org", GITEA),
    "bitbucket.org": Forge("https://bitbucket.org", BITBUCKET),
    "dev.azure.com": Forge("https://dev.azure.com", AZURE_DEVOPS),
    "ssh.dev.azure.com": Forge("https://dev.azure.com", AZURE_DEVOPS),
}
_ORIGIN = re.compile(
    r"(?:(?:https?|ssh|git)://(?:[^/@]++@)?(?P<host>[\w.-]++)(?::\d++)?/"
    r"|(?:[^/@:]++@)?(?P<scp_host>[\w.-]++):/?)"
    r"(?P<path>[\w.~%-]++(?:/[\w.~%-]++)++)/?",
    re.ASCII | re.IGNORECASE,
)
_AZURE_SSH = re.compile(r"\Av3/([^/]++/[^/]++)/(?=[^/]++\Z)")
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def known_forges(config: Config) -> dict[str, Forge]:
    """Give the public forges and those that the config names, by host."""
    site = origin(config.github.api_url) or ""
    if site.endswith(".ghe.com"):
        site = site.replace("://api.", "://")
    return {urlsplit(site).hostname or "": Forge(site, GITHUB)} | _PUBLIC


def link_template(repo: Repo, forges: Mapping[str, Forge]) -> LinkTemplate | None:
    """Give None where a link could be wrong: for an unknown host, or files that are no commit's."""
    details = repo.details
    if not details or details.dirty or details.partial or not _COMMIT.fullmatch(repo.commit):
        return None
    url = _ORIGIN.fullmatch(details.origin)
    forge = forges.get((url["host"] or url["scp_host"]).lower()) if url else None
    if not url or not forge:
        return None
    path = url["path"].removesuffix(".git")
    if forge.template == AZURE_DEVOPS:
        path = _AZURE_SSH.sub(r"\1/_git/", path)
    return LinkTemplate(f"{forge.site}/{path}{forge.template.path}", forge.template.line)
