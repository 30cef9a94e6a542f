"""Run git against a remote, with secrets in its environment and each kept to its own host."""

import base64
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scanner.repos.git import SCAN_TIMEOUT_KEY, GitError, run_git
from scanner.repos.urls import GitUrl, origin_of

REMOTE = "tffacts"

_TOKEN_USER = "x-access-token"

_Config = list[tuple[str, str]]

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_FETCHING: _Config = [
    ("protocol.version", "2"),  # Version 0 refuses blob ids.
    ("protocol.ext.allow", "never"),
    ("fetch.negotiationAlgorithm", "noop"),  # Else git claims to have the blobs that it asks for.
    ("fetch.unpackLimit", "1"),
    ("core.bigFileThreshold", "32m"),  # git streams larger files.
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
]
# `printf` is built into the shell, so the secret is no process's argument.
_HELPER = (
    r"!f() { printf 'username=%s\npassword=%s\n' "
    '"$TFFACTS_GIT_USER" "$TFFACTS_GIT_SECRET"; }; f'
)
_REDIRECTED = re.compile(r"returned error: 30\d")
_MISSING = re.compile(r"repository '[^']*' not found")
_REFUSED = re.compile(r"could not read (?:Username|Password)|Authentication failed")


class Access(NamedTuple):
    """`token` is for the host of `base_url` alone. It may expire, so each command asks anew."""

    base_url: str
    token: Callable[[], str | None]
    timeout: float
    timeout_key: str = SCAN_TIMEOUT_KEY
    user: str = _TOKEN_USER


def ask_remote(url: GitUrl, access: Access, git_dir: Path, *args: str, stdin: bytes = b"") -> bytes:
    """Run a command in which `REMOTE` names the URL."""
    url = _with_token(url, access)

    def run(config: _Config, secrets: dict[str, str]) -> bytes:
        settings = _as_environment([*_FETCHING, (f"remote.{REMOTE}.url", url.address), *config])
        env = {**_NO_PROMPTS, **settings, **secrets}
        command = [f"--git-dir={git_dir}", *args]
        return run_git(command, env, access.timeout, stdin, access.timeout_key)

    try:
        if url.password is not None:
            try:
                return run(_up_front(url), {})
            except GitError as error:
                if not is_redirect(error):
                    raise
        return run(*_on_request(url))
    except GitError as error:
        if _MISSING.search(str(error)):
            cure = "Check the name, and that your token may read it."
            raise GitError(f"{url.address} was not found. {cure}", error.status) from None
        if not _REFUSED.search(str(error)):
            raise
        cause = "refused the credentials" if url.user or url.password else "wants credentials"
        cure = "Check the repo's name, and your token or git credential helper."
        raise GitError(f"{url.origin or 'the server'} {cause}. {cure}", error.status) from None


def is_redirect(error: GitError) -> bool:
    return _REDIRECTED.search(str(error)) is not None


def token_headers(url: GitUrl, access: Access) -> dict[str, str]:
    """Give the header with which git would send the token to a URL, if that may get it."""
    url = _with_token(url, access)
    return {"Authorization": _basic(url.user, url.password)} if url.password else {}


def _basic(user: str, password: str | None) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def _with_token(url: GitUrl, access: Access) -> GitUrl:
    has_its_own = url.user or url.password is not None
    if has_its_own or not url.origin or url.origin != origin_of(access.base_url):
        return url
    token = access.token()
    return url._replace(user=access.user, password=token) if token else url


def _up_front(url: GitUrl) -> _Config:
    """git would send a header on to wherever it is redirected, so here it follows no redirect."""
    return [
        (f"http.{url.origin}/.extraHeader", f"Authorization: {_basic(url.user, url.password)}"),
        (f"http.{url.origin}/.followRedirects", "false"),
        (f"http.{url.address}.followRedirects", "false"),  # The longest match wins.
        _no_other_helper(url),
    ]


def _on_request(url: GitUrl) -> tuple[_Config, dict[str, str]]:
    """A helper answers only its own host's challenge, so redirects are safe: repos get renamed."""
    helper = (f"credential.{url.origin}.helper", _HELPER)
    secrets = {"TFFACTS_GIT_USER": url.user, "TFFACTS_GIT_SECRET": url.password or ""}
    if url.password is not None:
        return [_no_other_helper(url), helper], secrets
    if url.user:  # An account whose password the user's helpers know, or else itself a token.
        return [(f"credential.{url.origin}.username", url.user), helper], secrets
    return [], {}


def _no_other_helper(url: GitUrl) -> tuple[str, str]:
    """The user's helpers would store our secret, or erase theirs when ours is refused."""
    return f"credential.{url.origin}.helper", ""


def _as_environment(config: _Config) -> dict[str, str]:
    """Add to the settings that the user's environment holds."""
    count = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    env = {"GIT_CONFIG_COUNT": str(first + len(config))}
    for number, (key, value) in enumerate(config, first):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env
