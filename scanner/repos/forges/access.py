"""Which token the config names for a forge, and which URLs may get it."""

import os
import re

from scanner.config.forge_sites import api_url, web_url
from scanner.config.model import ForgeConfig
from scanner.errors import InputError
from scanner.network.origins import origin
from scanner.repos.access import Access

_LOOPBACK = re.compile(r"https?://(?:localhost|127(?:\.[0-9]+){3}|\[::1\])(?::[0-9]+)?")


def token_variable(config: ForgeConfig) -> str:
    """Name the variable that the token is read from."""
    holding = (name for name in config.token_variables if os.environ.get(name, "").strip())
    return config.token_env or next(holding, config.token_variables[0])


def env_token(config: ForgeConfig) -> str | None:
    variable = token_variable(config)
    token = os.environ.get(variable, "").strip()
    if config.token_env and not token:
        raise InputError(
            f"{config.kind}.token_env names {variable}, which is unset or empty. Set it to a token."
        )
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError(
            f"{variable} holds a space or another character that no token has. "
            "Set it to the token alone."
        )
    return token or None


def token_access(config: ForgeConfig, timeout: float) -> Access:
    """GitLab wants this user name for some tokens, and Gitea takes any."""
    return Access(web_url(config), lambda: env_token(config), timeout, user="oauth2")


def clone_url(config: ForgeConfig, name: str, listed: str) -> str:
    """Take the listed URL only if it is the server's own: the token goes to no other.

    A server on this machine may also keep its repos on another port, or on disk.
    """
    web, api = web_url(config), origin(api_url(config)) or ""
    server = "" if "@" in listed else origin(listed) or ""
    is_local = listed.startswith("file:///") or _LOOPBACK.fullmatch(server)
    if server in (origin(web), api) or (is_local and _LOOPBACK.fullmatch(api)):
        return listed
    return f"{web}/{name}.git"
