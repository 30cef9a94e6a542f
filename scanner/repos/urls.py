"""Check a git URL or a ref before git sees it, and take the credentials out of a URL."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from scanner.errors import InputError
from scanner.secrets.urls import mask_secrets

_HOST = r"(?:\[[0-9a-f:.]++\]|\w[\w.-]*+)"
_NETWORK = re.compile(
    r"(?P<scheme>https?|ssh|git)://(?:(?P<user>(?:[^/@]*+@)++))?"
    rf"(?P<host>{_HOST}(?::[0-9]{{1,5}})?)(?P<path>/[^@?#]*+)",
    re.I,
)
_SCP_LIKE = re.compile(rf"(?![a-z]:)(?:\w[\w.+-]*+@)?{_HOST}:(?![-:]|//)[^@?#]++", re.I)
_LIKE_A_URL = re.compile(r"[^/\\:]{2,}+:")
_SSH_USER = re.compile(r"\w[\w.+@-]*+")
_NOT_IN_A_REF = re.compile(r"^[-+/]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|\A\Z")
_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}", re.I)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


class GitUrl(NamedTuple):
    address: str
    """The URL without its secrets."""
    origin: str = ""
    """The scheme, host and port, for HTTP only."""
    user: str = ""
    password: str | None = None


def looks_like_url(text: str) -> bool:
    return _LIKE_A_URL.match(text) is not None


def parse_url(url: str) -> GitUrl:
    """The message never quotes the URL: where a bad one's secret lies can't be told."""
    if url.isprintable():
        if url.startswith("file://") or _SCP_LIKE.fullmatch(url):
            return GitUrl(url)
        if (match := _NETWORK.fullmatch(url)) and (parsed := _split(match)):
            return parsed
    raise InputError(
        "a URL can't be used. Give https://HOST/PATH, ssh://HOST/PATH, USER@HOST:PATH or "
        "file:///PATH, with no query, and with any password percent-encoded."
    )


def _split(match: re.Match[str]) -> GitUrl | None:
    scheme, host, path = match["scheme"].lower(), match["host"], match["path"]
    user, colon, password = (match["user"] or "").removesuffix("@").partition(":")
    if scheme not in _DEFAULT_PORTS:
        if user and not _SSH_USER.fullmatch(unquote(user)):
            return None
        return GitUrl(f"{scheme}://{user}{'@' if user else ''}{host}{path}")
    if not unquote(user + password).isprintable():
        return None
    origin = f"{scheme}://{host.lower().removesuffix(_DEFAULT_PORTS[scheme])}"
    secret = unquote(password) if colon else None
    return GitUrl(f"{scheme}://{host}{path}", origin, unquote(user), secret)


def without_credentials(url: str) -> str:
    """Give an empty text for what is no usable URL, or still seems to hold a secret."""
    try:
        address = parse_url(url).address
    except InputError:
        return ""
    return address if mask_secrets(address) == address else ""


def origin_of(url: str) -> str:
    match = _NETWORK.fullmatch(f"{url}/")
    parsed = _split(match) if match else None
    return parsed.origin if parsed else ""


def check_ref(ref: str) -> str:
    """Refuse what git would take for an option, a pattern or a refspec."""
    if _NOT_IN_A_REF.search(ref):
        raise InputError(f"{ref!r} can't be fetched. Give a branch, a tag or a full commit id.")
    return ref


def is_commit_id(text: str) -> bool:
    return _COMMIT_ID.fullmatch(text) is not None
