"""The client for each forge. Each is imported only when it is used."""

from collections.abc import Callable

from scanner.config.model import Config, ForgeKind
from scanner.repos.forges.forge import Forge


def connect(kind: ForgeKind | None, config: Config, warn: Callable[[str], None]) -> Forge:
    """None stands for a list of URLs."""
    timeout = config.scan.timeout_seconds
    match kind:
        case "github":
            from scanner.repos.forges.github.client import GitHub

            return GitHub(config.github, timeout, warn)
        case "gitlab":
            from scanner.repos.forges.gitlab import GitLab

            return GitLab(config.gitlab, timeout, warn)
        case "gitea":
            from scanner.repos.forges.gitea import Gitea

            return Gitea(config.gitea, timeout, warn)
        case None:
            from scanner.repos.forges.url_list import UrlList

            return UrlList(config)
