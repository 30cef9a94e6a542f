"""The token that git uses for an owner's repos: the App's if there is one, else the user's."""

from functools import cached_property
from typing import TYPE_CHECKING

from scanner.config.model import GitHubConfig
from scanner.errors import InputError
from scanner.repos.forges.access import env_token

if TYPE_CHECKING:
    from scanner.repos.forges.github.client import GitHub


class Tokens:
    def __init__(self, config: GitHubConfig, timeout: float) -> None:
        self._config = config
        self._timeout = timeout

    def for_owner(self, owner: str) -> str | None:
        return self._app.token_for(owner) if self._app else env_token(self._config)

    def if_installed(self, owner: str) -> str | None:
        """Give none where the App is not installed, since the repo may be public."""
        app = self._app
        try:
            return self.for_owner(owner)
        except InputError:
            if app is None:
                raise
            return None

    @cached_property
    def _app(self) -> "GitHub | None":
        if not self._config.app_id:
            return None
        from scanner.repos.forges.github.client import GitHub

        return GitHub(self._config, self._timeout, lambda _: None)
