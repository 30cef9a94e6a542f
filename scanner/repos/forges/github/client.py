"""GitHub as discovery sees it: listings, head commits, new names and tokens for git."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import structs

from scanner.config.forge_sites import web_url
from scanner.config.model import GitHubConfig
from scanner.errors import InputError
from scanner.repos.access import Access
from scanner.repos.forges.access import env_token
from scanner.repos.forges.api import ApiError, Token
from scanner.repos.forges.forge import Forge
from scanner.repos.forges.github.api import GitHubApi
from scanner.repos.forges.github.app import App
from scanner.repos.forges.github.batches import BATCH_SIZE, batch_heads, batch_names
from scanner.repos.forges.github.listing import LOGIN, Lister
from scanner.repos.forges.github.properties import RepoProperties
from scanner.repos.forges.model import Gone, ListedRepo, RepoListing

_Question = Callable[[GitHubApi, str, Sequence[str], Token], Iterator[tuple[str, str | Gone]]]


class GitHub(Forge):
    """Acts as the App if the config names one, else with the token, else anonymously."""

    kind = "github"
    title = GitHubConfig.title
    doubt = (
        f"{Forge.doubt}, or prune with an org owner's token or an App that is installed on all "
        "repos"
    )

    def __init__(self, config: GitHubConfig, timeout: float, warn: Callable[[str], None]) -> None:
        self._config = self.choice = config
        self._timeout = timeout
        self._warn = warn
        self._api = GitHubApi(config, timeout, warn)
        self._app = App(config, self._api) if config.app_id else None
        self._token = None if self._app else env_token(config)

    def listing(self, owner: str) -> RepoListing:
        _check_login(owner)
        listing = Lister(self._api, self._config, partial(self.token_for, owner)).listing(owner)
        if self._app and not listing.error and self._app.is_limited(owner):
            return structs.replace(listing, hidden="the App is installed on selected repos only")
        return listing

    def access(self, url: str, name: str) -> Access:
        token = partial(self.token_for, name.partition("/")[0])
        return Access(web_url(self._config), token, self._timeout)

    def repo_properties(self, listing: RepoListing) -> RepoProperties | None:
        if not listing.properties_by_repo:
            return None
        return RepoProperties(self._api, partial(self.token_for, listing.org), self._warn)

    def heads(self, repos: Sequence[ListedRepo]) -> dict[str, str | Gone]:
        otherwise = "Asking git for the head commits, which is slower."
        return self._answers(batch_heads, [repo.name for repo in repos], otherwise)

    def current_names(self, repos: Sequence[str]) -> dict[str, str | Gone]:
        return self._answers(batch_names, repos, "tffacts can't tell which repos were renamed.")

    def _answers(
        self, question: _Question, repos: Sequence[str], otherwise: str
    ) -> dict[str, str | Gone]:
        answers: dict[str, str | Gone] = {}
        if not (self._app or self._token):  # GraphQL takes no anonymous queries.
            return answers
        try:
            for owner, names in _batches(repos):
                answers.update(question(self._api, owner, names, partial(self.token_for, owner)))
        except ApiError as failure:
            self._warn(f"{failure} {otherwise}")
        return answers

    def token_for(self, owner: str) -> str | None:
        """Ask anew for each git command, from any thread: an App's tokens expire."""
        if self._app is None:
            return self._token
        _check_login(owner)
        return self._app.token_for(owner)


def _check_login(owner: str) -> None:
    if not LOGIN.fullmatch(owner):
        # Not quoted: it may be a URL with a token in it.
        raise InputError("Give the organisation or user by its name alone, such as acme.")


def _batches(repos: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    by_owner: dict[str, list[str]] = {}
    for repo in repos:
        by_owner.setdefault(repo.partition("/")[0], []).append(repo)
    for owner, names in by_owner.items():
        for start in range(0, len(names), BATCH_SIZE):
            yield owner, names[start : start + BATCH_SIZE]
