"""Repo names, from an origin's URL, a directory or the user. Each is safe as a file name."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from scanner.config.forge_sites import Site, path_prefix
from scanner.errors import InputError

MAX_NAME_BYTES = 250  # With `.json`, the longest file name on common file systems.

_RESERVED = frozenset('\\<>:"|?*')
_HOST = r"(?P<host>\[[^\]/@]++\]|[\w.-]++)"
_USER = r"(?:[^/@]*+@)*+"
# No `@` may follow the host: there it ends a password that held a `/`, `?` or `#`.
_PATH = r"(?P<path>[^@?#]*+)(?:[?#][^@]*+)?"
_URL = re.compile(rf"(?!file:)[a-z][a-z0-9+.-]*+://{_USER}{_HOST}(?::\d*+)?[/:]{_PATH}", re.I)
_SCP_LIKE = re.compile(rf"(?![a-z]:|file:){_USER}{_HOST}:(?!//){_PATH}", re.I)


def name_from_url(url: str, sites: Sequence[Site] = ()) -> str | None:
    """Give `org/name`, or None if the URL is local or holds no usable name."""
    match = _URL.fullmatch(url.strip()) or _SCP_LIKE.fullmatch(url.strip())
    if match is None:
        return None
    path = match["path"].rstrip("/").removesuffix(".git")
    segments = [unquote(segment) for segment in path.split("/") if segment]
    del segments[: path_prefix(url.strip(), sites).count("/")]
    name = "/".join(_without_azure_parts(match["host"].lower(), segments))
    return None if name_fault(name) else name


def remote_name(url: str, sites: Sequence[Site] = ()) -> str:
    """Name a URL that has no organisation, such as a `file://` one, as its directory would be."""
    path = url.rstrip("/").removesuffix(".git").rstrip("/")
    return name_from_url(url, sites) or local_name(unquote(re.split("[/:]", path)[-1]))


def check_name(name: str) -> str:
    if fault := name_fault(name):
        raise InputError(f"--repo can't be used: {fault}. Give ORG/NAME, such as acme/infra.")
    return name


def local_name(directory_name: str) -> str:
    safe = "".join(char if _is_allowed(char) else "_" for char in directory_name)
    short = safe.encode()[: MAX_NAME_BYTES - len("local__")].decode(errors="ignore").strip()
    return f"local/{short if short.strip('.') else '_'}"


def _without_azure_parts(host: str, segments: list[str]) -> list[str]:
    """Bring each Azure DevOps spelling to organisation, project and repo."""
    if host in ("ssh.dev.azure.com", "vs-ssh.visualstudio.com"):
        return segments[1:] if segments[:1] == ["v3"] else segments
    if host.endswith(".visualstudio.com"):
        has_collection = bool(segments) and segments[0].lower() == "defaultcollection"
        segments = [host.partition(".")[0], *(segments[1:] if has_collection else segments)]
    if segments[-2:-1] != ["_git"]:
        return segments
    *owner, _, repo = segments
    # The project is left out where it has the repo's name.
    return [*owner, repo, repo] if len(owner) == 1 else [*owner, repo]


def name_fault(name: str) -> str | None:
    segments = name.split("/")
    if refused := next((char for char in name if not _is_allowed(char)), None):
        return f"a file name can't hold {refused!r}"
    if len(segments) < 2:
        return "it has no organisation"
    if not all(segment.strip(". ") for segment in segments):
        return "a part of it is empty or only dots"
    if any(segment != segment.strip() for segment in segments):
        return "a part of it starts or ends with a space"
    if len("__".join(segments).encode()) > MAX_NAME_BYTES:
        return "it is too long for a file name"
    return None


def _is_allowed(char: str) -> bool:
    return char.isprintable() and char not in _RESERVED
