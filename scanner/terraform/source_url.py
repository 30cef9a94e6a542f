"""Splits a remote module source into the parts that Terraform's installer sees."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

SSH_SCHEMES = ("scp", "ssh", "git+ssh")
NO_REGION = "git-codecommit.amazonaws.com"
"""Stands for the host of a CodeCommit repo whose region only an AWS profile knows."""

# git hands these to git-remote-codecommit. What comes before an `@` is an AWS profile.
# It matches up to `vpc` in `git::codecommit::eu-west-1://prod@vpc`, and gives the region.
_CODECOMMIT = re.compile(r"git::codecommit(?:::([a-z0-9-]++))?://(?:[^@/]*+@)?(?=[\w.-])")
# Such as `git::https://`, which gives `git` and `https`. Either may be absent.
_GETTER = re.compile(r"(?:([A-Za-z0-9]++)::)?(?:([A-Za-z][A-Za-z0-9+.-]*+)://)?")
# Such as `example.com`, `example.com:8443` or `[::1]:22`. It gives what is on each side of the `:`.
_HOST = re.compile(r"(\[[0-9A-Fa-f:.]++\]|[\w.-]*+)(?::(.*+))?")
# Such as `.zip`, `.tar.gz` or `.xz`.
_ARCHIVE_EXTENSION = re.compile(
    r"\.(?:zip|tar|tgz|tbz2?|txz|tzst|(?:tar\.)?(?:gz|bz2|xz|zst))\Z", re.IGNORECASE
)


class SourceUrl(NamedTuple):
    """`getter::scheme://user@host:port/path//subdirectory?query`. `scp` is `user@host:path`."""

    getter: str
    scheme: str
    user: str
    host: str
    port: str
    path: str
    subdirectory: str
    query: str

    def parameter(self, name: str) -> str:
        """The first value of a query parameter, or an empty string."""
        pairs = (pair.partition("=") for pair in self.query.split("&"))
        return next((unquote(value) for key, _, value in pairs if key == name), "")

    @property
    def is_archive(self) -> bool:
        return bool(split_extension(self.path)[1] or self.parameter("archive"))


def split_url(source: str) -> SourceUrl | None:
    """None if the source has no usable host, or its subdirectory leaves the package."""
    location, _, query = source.partition("?")
    if codecommit := _CODECOMMIT.match(location):
        server = _codecommit_host(codecommit[1])
        location = f"git::https://{server}/v1/repos/{location[codecommit.end() :]}"
    prefix = _GETTER.match(location)
    if prefix is None:
        return None
    getter, scheme = prefix[1] or "", (prefix[2] or "").lower()
    package, _, subdirectory = location[prefix.end() :].partition("//")
    authority, _, path = package.partition("/")
    user, _, host_and_port = authority.rpartition("@")
    host = _HOST.fullmatch(host_and_port)
    subdirectory = clean_path(subdirectory)
    if host is None or subdirectory.partition("/")[0] == "..":
        return None
    port = host[2] or ""
    if host[2] is not None and (not port.isdigit() or (user and not scheme)):
        scheme, port, path = scheme or "scp", "", f"{port}/{path}"
    return SourceUrl(
        getter, scheme, user, host[1].lower(), port, path.strip("/"), subdirectory, query
    )


def _codecommit_host(region: str | None) -> str:
    if region is None:
        return NO_REGION
    return f"git-codecommit.{region}.amazonaws.com{'.cn' * region.startswith('cn-')}"


def split_extension(path: str) -> tuple[str, str]:
    """A path without its archive extension, and that extension."""
    match = _ARCHIVE_EXTENSION.search(path)
    return (path[: match.start()], match[0]) if match else (path, "")


def clean_path(path: str) -> str:
    """A path inside a package, without redundant parts. The top is an empty string."""
    path = posixpath.normpath(path.lstrip("/"))
    return "" if path == "." else path


def join_address(package: str, subdirectory: str) -> str:
    return f"{package}//{subdirectory}" if subdirectory else package
