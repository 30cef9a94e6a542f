"""The token for a URL that the user gave: that of the configured forge which serves it."""

from scanner.config import Config
from scanner.repos.access import Access
from scanner.repos.forges.access import token_access
from scanner.repos.github.tokens import Tokens
from scanner.repos.names import remote_name
from scanner.sites import configured_sites, site_of, web_url


class UrlAccess:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._timeout = config.scan.timeout_seconds
        self._github = Tokens(config.github, self._timeout)

    def to(self, url: str) -> Access:
        """Whichever this gives, its token goes only to its own scheme, host and port."""
        config, sites = self._config, configured_sites(self._config)
        site = site_of(url, sites)
        for forge in (config.gitlab, config.gitea):
            if site and site in sites and site.kind == forge.kind:
                return token_access(forge, self._timeout)
        # The URL says whose repo it is: --repo may have given it another name.
        owner = remote_name(url).partition("/")[0]
        return Access(web_url(config.github), lambda: self._github.for_owner(owner), self._timeout)
