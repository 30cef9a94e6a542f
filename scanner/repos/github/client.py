"""GitHub as discovery sees it: listings, head commits, new names and tokens for git."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import structs

from scanner.config import GitHubConfig
from scanner.errors import InputError
from scanner.repos.github.access import api_url, env_token
from scanner.repos.github.api import Api, ApiError, Token
from scanner.repos.github.app import App
from scanner.repos.github.batches import BATCH_SIZE, batch_heads, batch_names
from scanner.repos.github.listing import LOGIN, Lister
from scanner.repos.github.model import Gone, Listed, Listing
from scanner.repos.github.properties import RepoProperties

_Question = Callable[[Api, str, Sequence[str], Token], Iterator[tuple[str, str | Gone]]]


class GitHub:
    """Acts as the App if the config names one, else with the token, else anonymously."""

    def __init__(self, config: GitHubConfig, timeout: float, warn: Callable[[str], None]) -> None:
        self._config = config
        self._warn = warn
        self._api = Api(api_url(config), timeout, warn)
        self._app = App(config, self._api) if config.app_id else None
        self._token = None if self._app else env_token(config)

    def listing(self, owner: str) -> Listing:
        """What the user must put right raises. GitHub's own failures go in `Listing.error`."""
        _check_login(owner)
        listing = Lister(self._api, self._config, partial(self.token_for, owner)).listing(owner)
        if self._app and not listing.error and self._app.is_limited(owner):
            return structs.replace(listing, hidden="the App is installed on selected repos only")
        return listing

    def repo_properties(self, owner: str) -> RepoProperties:
        return RepoProperties(self._api, partial(self.token_for, owner), self._warn)

    def heads(self, repos: Sequence[Listed]) -> dict[str, str | Gone]:
        """Give head commits by repo name, "" for an empty repo. Ask git for those left out."""
        otherwise = "Asking git for the head commits, which is slower."
        return self._answers(batch_heads, [repo.name for repo in repos], otherwise)

    def current_names(self, repos: Sequence[str]) -> dict[str, str | Gone]:
        """Give what each repo is called now, where GitHub says."""
        return self._answers(batch_names, repos, "Which repos were renamed is unknown.")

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
