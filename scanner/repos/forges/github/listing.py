"""An owner's repos, with their topics and custom properties."""

import re
from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct, structs

from scanner.config.forge_sites import web_url
from scanner.config.model import GitHubConfig
from scanner.errors import InputError
from scanner.repos.forges.access import clone_url, token_variable
from scanner.repos.forges.api import ApiError, ForgeReply, Token
from scanner.repos.forges.github.api import PAGE, GitHubApi
from scanner.repos.forges.github.properties import Refused, Value, flat, of_org
from scanner.repos.forges.model import ListedRepo, RepoListing
from scanner.repos.forges.paging import Query, every_item

LOGIN = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")

_REPO_NAME = re.compile(r"(?!\.+$)[A-Za-z0-9_.-]{1,100}")
# In this order a push or a rename moves nothing, and a new repo comes last.
_OLDEST_FIRST = {"sort": "created", "direction": "asc"}


class _Account(Struct, frozen=True):
    login: str = ""
    type: str = ""
    total_private_repos: int | None = None


class _Item(Struct, frozen=True):
    full_name: str
    clone_url: str | None = None
    topics: list[str] | None = None
    custom_properties: dict[str, Value] | None = None
    private: bool | None = None
    archived: bool | None = None
    fork: bool | None = None
    disabled: bool | None = None


class _Installed(Struct, frozen=True):
    repositories: list[_Item]


class Lister:
    """Lists repos with the access that one token gives."""

    def __init__(self, api: GitHubApi, config: GitHubConfig, token: Token) -> None:
        self._api = api
        self._config = config
        self._token = token

    def listing(self, owner: str) -> RepoListing:
        try:
            account = self._account(owner)
            path = self._repos_path(account)
        except ApiError as failure:
            return RepoListing(owner, [], error=str(failure))
        items: dict[str, _Item] = {}
        error = ""
        try:
            for item in self._items(path, account.login):
                items[item.full_name.lower()] = item
        except ApiError as failure:
            error = str(failure)
        repos, warnings = self._repos(account, [items[name] for name in sorted(items)])
        all_counted = _private(items.values()) == account.total_private_repos
        listing = RepoListing(
            account.login,
            repos,
            error,
            warnings,
            hidden=_why_hidden(account, items.values()),
            is_whole=bool(self._config.app_id) or all_counted,
            has_private=_has_private(account, items.values()),
        )
        return self._with_properties(listing, account)

    def _is_anonymous(self) -> bool:
        return not self._config.app_id and self._token() is None

    def _account(self, owner: str) -> _Account:
        """With no profile, it is the listing that tells whether there is such an org."""
        for path, kind in (("orgs", "Organization"), ("users", "User")):
            reply = self._api.get(f"/{path}/{owner}", self._token)
            if reply.status != 404:
                self._check_access(reply, owner)
                return _read_account(reply, owner, kind)
        return _Account(owner, "Organization")

    def _repos_path(self, account: _Account) -> str:
        if account.type == "Organization":
            return f"/orgs/{account.login}/repos"
        if self._config.app_id:
            return "/installation/repositories"
        if not self._is_anonymous():
            viewer = self._api.get("/user", self._token)
            # An Actions token is no user's, and is refused here.
            if viewer.status not in (403, 404) and viewer.read(_Account).login == account.login:
                return "/user/repos"
        return f"/users/{account.login}/repos"

    def _items(self, path: str, owner: str) -> Iterator[_Item]:
        query = PAGE | _OLDEST_FIRST | ({"affiliation": "owner"} if path == "/user/repos" else {})

        def get(page: Query) -> ForgeReply:
            return self._api.get(path, self._token, query | page)

        first = get({})
        self._check_access(first, owner)  # A later refusal only makes the listing incomplete.
        if path == "/installation/repositories":
            return every_item(first, get, lambda reply: reply.read(_Installed).repositories)
        return every_item(first, get, lambda reply: reply.read(list[_Item]))

    def _check_access(self, reply: ForgeReply, owner: str) -> None:
        if reply.status == 404:
            raise InputError(
                f"{web_url(self._config)} has no organisation or user {owner}. "
                "Check the name and github.api_url."
            )
        if reply.status not in (401, 403):
            return
        variable = token_variable(self._config)
        if self._config.app_id:
            cure = 'Give the App the repository permission "Metadata: read".'
        elif self._is_anonymous():
            cure = f"Set {variable} to a token."
        elif reply.status == 401:
            cure = f"The token in {variable} is wrong or has expired. Replace it."
        else:
            cure = f"Give the token in {variable} access to {owner}, single sign-on included."
        raise InputError(f"GitHub refused to list {owner}: {reply.describe()}. {cure}")

    def _repos(self, account: _Account, items: list[_Item]) -> tuple[list[ListedRepo], list[str]]:
        repos, warnings = [], []
        for item in items:
            owner, _, name = item.full_name.partition("/")
            if owner.lower() == account.login.lower() and _REPO_NAME.fullmatch(name):
                repos.append(self._listed(item))
            else:
                shown = repr(item.full_name[:100])
                warnings.append(
                    f"{shown} is left out: it is not a valid name for a repo of {account.login}."
                )
        return repos, warnings

    def _listed(self, item: _Item) -> ListedRepo:
        return ListedRepo(
            name=item.full_name,
            clone_url=clone_url(self._config, item.full_name, item.clone_url or ""),
            topics=sorted(set(item.topics or ())),
            properties=None if item.custom_properties is None else flat(item.custom_properties),
            archived=bool(item.archived),
            fork=bool(item.fork),
            disabled=bool(item.disabled),
        )

    def _with_properties(self, listing: RepoListing, account: _Account) -> RepoListing:
        if all(repo.properties is not None for repo in listing.repos):
            return listing
        org = account.login
        try:
            # Only organisations have custom properties.
            values = of_org(self._api, org, self._token) if account.type == "Organization" else {}
        except ApiError as failure:
            # Without a token, the hour's 60 requests would not go far.
            by_repo = isinstance(failure, Refused) and not self._is_anonymous()
            state = "are read repo by repo, so some may be old" if by_repo else "are unknown"
            warnings = [*listing.warnings, f"The custom properties of {org} {state}. {failure}"]
            return structs.replace(listing, warnings=warnings, properties_by_repo=by_repo)
        return structs.replace(listing, repos=[_filled(repo, values) for repo in listing.repos])


def _read_account(reply: ForgeReply, owner: str, kind: str) -> _Account:
    account = reply.read(_Account)
    login = account.login or owner
    if not LOGIN.fullmatch(login):
        raise ApiError(f"GitHub calls {owner} {login[:100]!r}, which is not safe to use as a name.")
    return structs.replace(account, login=login, type=account.type or kind)


def _why_hidden(account: _Account, items: Collection[_Item]) -> str:
    """Only some tokens are told how many private repos there are."""
    seen, total = _private(items), account.total_private_repos or 0
    return f"the token sees only {seen:,} of its {total:,} private repos" if seen < total else ""


def _private(items: Collection[_Item]) -> int:
    return sum(item.private is not False for item in items)


def _has_private(account: _Account, items: Collection[_Item]) -> bool | None:
    if account.total_private_repos or any(item.private for item in items):
        return True
    return False if account.total_private_repos == 0 else None


def _filled(repo: ListedRepo, values: Mapping[str, dict[str, str]]) -> ListedRepo:
    if repo.properties is not None:
        return repo
    return structs.replace(repo, properties=values.get(repo.name.lower(), {}))
