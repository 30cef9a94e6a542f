"""The token for a git URL: that of the configured forge which serves it."""

from scanner.config.forge_sites import configured_sites, site_of, web_url
from scanner.config.model import Config
from scanner.repos.access import Access
from scanner.repos.forges.access import token_access
from scanner.repos.forges.github.tokens import Tokens
from scanner.repos.names import remote_name


class UrlAccess:
    """A module may be another owner's public repo, so `for_modules` needs no GitHub App there."""

    def __init__(self, config: Config, for_modules: bool = False) -> None:
        self._config = config
        self._timeout = (config.releases if for_modules else config.scan).timeout_seconds
        tokens = Tokens(config.github, self._timeout)
        self._github_token = tokens.if_installed if for_modules else tokens.for_owner

    def to(self, url: str) -> Access:
        """Whichever this gives, its token goes only to its own scheme, host and port."""
        config, sites = self._config, configured_sites(self._config)
        site = site_of(url, sites)
        for forge in (config.gitlab, config.gitea):
            if site and site in sites and site.kind == forge.kind:
                return token_access(forge, self._timeout)
        # The URL says whose repo it is: --repo may have given it another name.
        owner = remote_name(url).partition("/")[0]
        return Access(web_url(config.github), lambda: self._github_token(owner), self._timeout)
