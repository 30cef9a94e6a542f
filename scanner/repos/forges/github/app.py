"""A GitHub App's installation tokens, renewed before they expire."""

import os
import threading
import time
from datetime import datetime

from github import Auth
from msgspec import Struct

from scanner.config.model import GitHubConfig
from scanner.errors import InputError
from scanner.repos.forges.api import ForgeReply, server_time
from scanner.repos.forges.github.api import GitHubApi

# A token must outlast the git command that it is given to.
RENEW_BEFORE_SECONDS = 600


class _Installation(Struct, frozen=True):
    id: int


class _Grant(Struct, frozen=True):
    token: str
    expires_at: datetime
    repository_selection: str = "all"


class _Lease(Struct, frozen=True):
    installation: int
    token: str
    renew_at: float
    is_limited: bool


class App:
    def __init__(self, config: GitHubConfig, api: GitHubApi) -> None:
        self._config = config
        self._api = api
        self._auth = _signer(config)
        self._leases: dict[str, _Lease] = {}
        self._lock = threading.Lock()

    def token_for(self, owner: str) -> str:
        return self._current(owner).token

    def is_limited(self, owner: str) -> bool:
        """Whether it is installed on selected repos only."""
        return self._current(owner).is_limited

    def _current(self, owner: str) -> _Lease:
        with self._lock:
            lease = self._leases.get(owner.lower())
            if lease is None or time.time() >= lease.renew_at:
                installation = lease.installation if lease else self._installation(owner)
                lease = self._leases[owner.lower()] = self._lease(installation, owner)
            return lease

    def _installation(self, owner: str) -> int:
        reply = self._api.get(f"/orgs/{owner}/installation", self._auth.create_jwt)
        if reply.status == 404:
            reply = self._api.get(f"/users/{owner}/installation", self._auth.create_jwt)
        self._check(reply, owner)
        return reply.read(_Installation).id

    def _lease(self, installation: int, owner: str) -> _Lease:
        path = f"/app/installations/{installation}/access_tokens"
        reply = self._api.post(path, self._auth.create_jwt)
        self._check(reply, owner)
        grant = reply.read(_Grant)
        lifetime = grant.expires_at.timestamp() - server_time(reply)
        usable = max(lifetime - RENEW_BEFORE_SECONDS, lifetime / 2)
        is_limited = grant.repository_selection == "selected"
        return _Lease(installation, grant.token, time.time() + usable, is_limited)

    def _check(self, reply: ForgeReply, owner: str) -> None:
        app = f"GitHub App {self._config.app_id}"
        if reply.status == 401:
            raise InputError(
                f"{app} was refused: {reply.describe()}. Check github.app_id, the key in "
                f"{self._config.app_key_env} and this machine's clock."
            )
        if reply.status == 403:
            raise InputError(
                f"{app} may not read {owner}: {reply.describe()}. Check its installation there."
            )
        if reply.status == 404:
            raise InputError(
                f"{app} is not installed on {owner}. Install it there, or check the name and "
                "github.app_id."
            )


def _signer(config: GitHubConfig) -> Auth.AppAuth:
    variable = config.app_key_env or "the variable that github.app_key_env names"
    # A secret store that takes one line holds the key's line ends as \n.
    key = os.environ.get(config.app_key_env, "").replace("\\n", "\n").strip()
    if not key:
        raise InputError(
            f"github.app_id is set, but {variable} is unset or empty. "
            "Set it to the App's private key."
        )
    auth = Auth.AppAuth(config.app_id, key)
    try:
        auth.create_jwt()
    except Exception:  # What a wrong key raises depends on its kind and on the libraries' versions.
        raise InputError(
            f"{variable} holds no RSA private key. Set it to the whole text of the App's .pem file."
        ) from None
    return auth
