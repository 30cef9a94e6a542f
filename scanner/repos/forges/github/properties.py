"""Custom properties: an org's all at once, or one repo's for a token that may not read those."""

import threading
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from scanner.repos.forges.api import ApiError, ForgeReply, Token
from scanner.repos.forges.github.api import PAGE, GitHubApi
from scanner.repos.forges.model import PROPERTIES_CURE
from scanner.repos.forges.paging import Query, every_item

# One refusal may be of a repo that was just deleted. Several are of the token, or the server.
_FAILURES_IN_A_ROW = 3

Value = str | bool | list[str] | None


class Refused(ApiError):
    """The credentials may not read the whole org's properties."""


class _Property(Struct, frozen=True):
    property_name: str
    value: Value = None


class _OfRepo(Struct, frozen=True):
    repository_full_name: str
    properties: list[_Property]


def of_org(api: GitHubApi, org: str, token: Token) -> dict[str, dict[str, str]]:
    """Give each repo's properties by its name in lower case."""

    def get(page: Query) -> ForgeReply:
        return api.get(f"/orgs/{org}/properties/values", token, PAGE | page)

    entries = every_item(get({}), get, _read_page)
    return {entry.repository_full_name.lower(): _by_name(entry.properties) for entry in entries}


def _read_page(reply: ForgeReply) -> list[_OfRepo]:
    if reply.status in (401, 403, 404):
        raise Refused(PROPERTIES_CURE)
    return reply.read(list[_OfRepo])


class RepoProperties:
    """Asks for one repo at a time, whichever threads call, to stay under the secondary limits."""

    def __init__(self, api: GitHubApi, token: Token, warn: Callable[[str], None]) -> None:
        self._api = api
        self._token = token
        self._warn = warn
        self._lock = threading.Lock()
        self._tries_left = _FAILURES_IN_A_ROW
        self._retries_left = _FAILURES_IN_A_ROW
        self._has_warned = False

    def of(self, repo: str, is_retry: bool = False) -> dict[str, str] | None:
        """Give None if they can't be read.

        Retries count apart, or a few repos that never answer would end the asking in every run.
        """
        with self._lock:
            if not self._tries_left or (is_retry and not self._retries_left):
                return None
            reply = None
            try:
                reply = self._api.get(f"/repos/{repo}/properties/values", self._token)
                values = _by_name(reply.read(list[_Property]))
            except ApiError as failure:
                if not reply:  # The server is gone, or the rate limit can't be waited out.
                    self._tries_left = 0
                elif is_retry:
                    self._retries_left -= 1
                else:
                    self._tries_left -= 1
                self._warn_once(repo, failure)
                return None
            self._tries_left = _FAILURES_IN_A_ROW
            if is_retry:
                self._retries_left = _FAILURES_IN_A_ROW
            return values

    def _warn_once(self, repo: str, failure: ApiError) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._warn(f"The custom properties of {repo}, and maybe others, are unknown. {failure}")


def flat(values: Mapping[str, Value]) -> dict[str, str]:
    return {key: _text(value) for key, value in sorted(values.items()) if value is not None}


def _by_name(properties: Iterable[_Property]) -> dict[str, str]:
    return flat({each.property_name: each.value for each in properties})


def _text(value: str | bool | list[str]) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else ",".join(value)
