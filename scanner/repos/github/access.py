"""Which token the config names, and where its repos are fetched from."""

import os
import re
from urllib.parse import urlsplit

from scanner.config import GitHubConfig
from scanner.errors import InputError
from scanner.origins import origin

DEFAULT_TOKEN_VARIABLES = ("GITHUB_TOKEN", "GH_TOKEN")

_HOSTED_API = re.compile(r"api\.(github\.com|[^.]+\.ghe\.com)(?::443)?")
_LOOPBACK = re.compile(r"https?://(?:localhost|127(?:\.[0-9]+){3}|\[::1\])(?::[0-9]+)?")


def token_variable(config: GitHubConfig) -> str:
    """Name the variable that the token is read from."""
    holding = (name for name in DEFAULT_TOKEN_VARIABLES if os.environ.get(name, "").strip())
    return config.token_env or next(holding, DEFAULT_TOKEN_VARIABLES[0])


def env_token(config: GitHubConfig) -> str | None:
    variable = token_variable(config)
    token = os.environ.get(variable, "").strip()
    if config.token_env and not token:
        raise InputError(
            f"github.token_env names {variable}, which is unset or empty. Set it to a token."
        )
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError(
            f"{variable} holds a space or another character that no token has. "
            "Set it to the token alone."
        )
    return token or None


def api_url(config: GitHubConfig) -> str:
    return config.api_url.rstrip("/") or GitHubConfig().api_url


def web_url(config: GitHubConfig) -> str:
    """Give the origin that serves the repos of the config's API."""
    try:
        parts = urlsplit(api_url(config))
    except ValueError:
        raise InputError("github.api_url is not a valid URL. Correct it.") from None
    host = parts.netloc.rpartition("@")[2].lower()
    hosted = _HOSTED_API.fullmatch(host)
    return f"{parts.scheme}://{hosted[1] if hosted else host}"


def clone_url(config: GitHubConfig, name: str, listed: str) -> str:
    """Take the listed URL only if it is the server's own: the token goes to no other.

    A server on this machine may also keep its repos on another port, or on disk.
    """
    web, api = web_url(config), origin(api_url(config)) or ""
    server = "" if "@" in listed else origin(listed) or ""
    is_local = listed.startswith("file:///") or _LOOPBACK.fullmatch(server)
    if server in (web, api) or (is_local and _LOOPBACK.fullmatch(api)):
        return listed
    return f"{web}/{name}.git"
