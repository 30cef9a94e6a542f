"""Where a repo's files can be read in a browser, at the commit that was scanned."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from scanner.config.forge_sites import Site, SiteKind, site_of
from scanner.facts.model import Repo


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

_TEMPLATES: dict[SiteKind, LinkTemplate] = {
    "github": GITHUB,
    "gitlab": GITLAB,
    "gitea": GITEA,
    "bitbucket": BITBUCKET,
    "azure-devops": AZURE_DEVOPS,
}
_ORIGIN = re.compile(
    r"(?:(?:(?P<is_http>https?)|ssh|git)://(?:[^/@]++@)?[\w.-]++(?::\d++)?/"
    r"|(?:[^/@:]++@)?[\w.-]++:/?)"
    r"(?P<path>[\w.~%-]++(?:/[\w.~%-]++)++)/?",
    re.ASCII | re.IGNORECASE,
)
_AZURE_SSH = re.compile(r"\A/v3(/[^/]++/[^/]++)/(?=[^/]++\Z)")
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def link_template(repo: Repo, configured: Sequence[Site]) -> LinkTemplate | None:
    """Give None where a link could be wrong: for an unknown host, or files that are no commit's."""
    details = repo.details
    if not details or details.dirty or details.partial or not _COMMIT.fullmatch(repo.commit):
        return None
    url = _ORIGIN.fullmatch(details.origin)
    site = site_of(details.origin, configured)
    if not url or not site:
        return None
    path, template = "/" + url["path"].removesuffix(".git"), _TEMPLATES[site.kind]
    if url["is_http"]:  # A server under https://HOST/git has that in its HTTP URLs only.
        prefix = urlsplit(site.url).path
        if not path.startswith(f"{prefix}/"):
            return None
        path = path.removeprefix(prefix)
    if site.kind == "azure-devops":
        path = _AZURE_SSH.sub(r"\1/_git/", path)
    return LinkTemplate(f"{site.url}{path}{template.path}", template.line)
