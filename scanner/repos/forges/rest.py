"""A forge that is read with one token and plain GET requests, as GitLab and Gitea are."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from msgspec import structs

from scanner.config.forge_sites import web_url
from scanner.config.model import ForgeConfig
from scanner.errors import InputError
from scanner.repos.access import Access
from scanner.repos.forges.access import clone_url, env_token, token_access, token_variable
from scanner.repos.forges.api import Api, ApiError, ForgeReply
from scanner.repos.forges.forge import Forge
from scanner.repos.forges.model import Gone, ListedRepo, RepoListing, is_under
from scanner.repos.forges.paging import Query, every_item

_PATH = re.compile(r"(?:(?!\.+/)[\w.+-]{1,255}+/)++", re.ASCII)


class RestForge(Forge):
    """`scopes` is what a token needs, and `query` goes with each page of a listing."""

    owner_word: ClassVar[str]
    scopes: ClassVar[str]
    query: ClassVar[Query]
    must_confirm = True  # A listing can skip a repo when another is deleted meanwhile.

    def __init__(self, config: ForgeConfig, timeout: float, warn: Callable[[str], None]) -> None:
        self.config = self.choice = config
        self.title = config.title
        self._access = token_access(config, timeout)
        self._token = env_token(config)
        self._api = Api(config, timeout, warn)
        self._warn = warn

    @abstractmethod
    def listing_paths(self, owner: str) -> Sequence[str]:
        """Give where an org's repos are listed, then a user's if the name could be a user's."""

    @abstractmethod
    def read_page(self, reply: ForgeReply) -> list[ListedRepo]: ...

    @abstractmethod
    def repo_path(self, name: str) -> str: ...

    @abstractmethod
    def read_name(self, reply: ForgeReply) -> str: ...

    def access(self, url: str, name: str) -> Access:
        return self._access

    def listing(self, owner: str) -> RepoListing:
        owner = owner.strip("/")
        if not _PATH.fullmatch(f"{owner}/") or ("/" in owner and self.holds != "nested"):
            # Not quoted: it may be a URL with a token in it.
            raise InputError(f"Give the {self.owner_word} or user by its name alone, such as acme.")
        found: dict[str, ListedRepo] = {}
        error = ""
        try:
            for repo in self._repos(owner):
                found[repo.name.lower()] = repo
        except ApiError as failure:
            error = str(failure)
        return self._checked(owner, [found[name] for name in sorted(found)], error)

    def _repos(self, owner: str) -> Iterator[ListedRepo]:
        path, *as_user = self.listing_paths(owner)
        first = self._get(path, self.query)
        if first.status == 404 and as_user:
            reply = self._get(as_user[0], self.query)
            if reply.status != 403:  # More likely a mistyped org than a scope that is missing.
                path, first = as_user[0], reply
        self._check_access(first, owner)
        return every_item(first, lambda page: self._get(path, self.query | page), self.read_page)

    def _get(self, path: str, query: Query | None = None) -> ForgeReply:
        return self._api.get(path, lambda: self._token, query)

    def _check_access(self, reply: ForgeReply, owner: str) -> None:
        if reply.status == 404:
            raise InputError(
                f"{web_url(self.config)} shows no {self.owner_word} or user {owner}. "
                f"Check the name and {self.kind}.api_url. If it is private, {self._cure(owner)}"
            )
        refusal = f"{self.title} refused to list {owner}: {reply.describe()}."
        if reply.status == 401 and self._token:
            variable = token_variable(self.config)
            raise InputError(
                f"{refusal} The token in {variable} is wrong or has expired. Replace it."
            )
        if reply.status in (401, 403):
            raise InputError(f"{refusal} To list it, {self._cure(owner)}")

    def _cure(self, owner: str) -> str:
        variable = token_variable(self.config)
        if not self._token:
            return f"set {variable} to a token."
        return f"give the token in {variable} access to {owner}, with {self.scopes}."

    def _checked(self, owner: str, found: list[ListedRepo], error: str) -> RepoListing:
        repos, strangers = [], []
        for repo in found:
            if is_under(repo.name, owner, self.holds) and _PATH.fullmatch(f"{repo.name}/"):
                url = clone_url(self.config, repo.name, repo.clone_url)
                repos.append(structs.replace(repo, clone_url=url, properties={}))
            else:
                strangers.append(repr(repo.name[:100]))
        if strangers and not repos:
            raise InputError(
                f"{self.title} lists {strangers[0]} for {owner}. "
                f"Give the {self.owner_word} by its current name."
            )
        warnings = [
            f"{name} is left out: it is not a valid name for a repo of {owner}."
            for name in strangers
        ]
        if not (found or error):  # That is how Gitea shows a private org to a stranger.
            cause = f"{self.title} shows no repo of {owner}. If it has some, {self._cure(owner)}"
            if not self._token:
                raise InputError(cause)
            warnings.append(cause)
        return RepoListing(
            org=repos[0].name[: len(owner)] if repos else owner,
            repos=repos,
            error=error,
            warnings=warnings,
            has_private=any(repo.private for repo in repos) or None,
        )

    def current_names(self, repos: Sequence[str]) -> dict[str, str | Gone]:
        """Both forges follow a rename or a transfer."""
        names: dict[str, str | Gone] = {}
        try:
            for repo in (repo for repo in repos if _PATH.fullmatch(f"{repo}/")):
                reply = self._get(self.repo_path(repo))
                names[repo] = Gone() if reply.status == 404 else self.read_name(reply)
        except ApiError as failure:
            self._warn(f"{failure} tffacts can't tell which repos are gone.")
        return names
