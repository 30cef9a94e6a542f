"""Module sources that name an archive over HTTP, or in an S3 or GCS bucket."""

import re
from typing import NamedTuple

from scanner.terraform.source_url import SourceUrl, join_address, split_extension

_WEB_SCHEMES = ("http", "https")
_DEFAULT_PORTS = (("http", "80"), ("https", "443"))
# Such as `s3.amazonaws.com`, `s3-eu-west-1.amazonaws.com` or `acme.s3.eu-west-1.amazonaws.com`.
_S3_HOST = re.compile(
    r"(?:(?P<bucket>.{1,63})\.)?s3(?:-[a-z0-9-]++)?(?:\.dualstack)?(?:\.[a-z0-9-]++)?"
    r"\.(?P<domain>amazonaws\.com(?:\.cn)?)"
)
_GCS_HOST = "storage.googleapis.com"
# Such as `storage/v1/acme/vpc.zip`, which gives `acme/vpc.zip`.
_GCS_API_PATH = re.compile(r"storage/v\w++/(.++)")
_GCS_ROOT = "www.googleapis.com/storage/v1"
# It gives `1.2.0` in `vpc-v1.2.0.zip`, and `1.2.0-rc.1` in `vpc-1.2.0-rc.1.zip`.
# Only known words make a prerelease, since `vpc-1.2.0-linux.zip` is not one. The bound on its
# numbers keeps a search linear.
_VERSION = re.compile(
    r"(?<![a-z0-9])(?<!\d\.)v?(\d++\.\d++\.\d++"
    r"(?:-(?:alpha|beta|rc|pre|preview|dev|snapshot|\d++)(?![a-z])(?:[.-]?\d++){0,8}+)?"
    r"(?:\+[a-z0-9.]++)?)(?!\.\d|[a-z])",
    re.IGNORECASE,
)


class Archive(NamedTuple):
    address: str
    version: str


def s3_archive(url: SourceUrl) -> Archive | None:
    if (place := s3_object(url)) is None:
        return None
    address, version = _archive(*place, url)
    return Archive(address, version or url.parameter("version"))


def s3_object(url: SourceUrl) -> tuple[str, str] | None:
    """Every style and region of AWS's URLs gives `bucket.s3.amazonaws.com` and the key."""
    if url.getter not in ("", "s3") or url.scheme not in ("", "s3", *_WEB_SCHEMES):
        return None
    if match := _S3_HOST.fullmatch(url.host):
        bucket, key = match["bucket"], url.path
        if not bucket:
            bucket, _, key = key.partition("/")
        return f"{bucket.lower()}.s3.{match['domain']}", key
    if url.scheme == "s3":
        return f"{url.host}.s3.amazonaws.com", url.path
    return (_server(url), url.path) if url.getter and url.scheme else None


def gcs_archive(url: SourceUrl) -> Archive | None:
    """Every style of Google's URLs gives `www.googleapis.com/storage/v1/bucket/object`."""
    if url.getter not in ("", "gcs") or url.scheme not in ("", "gs", "gcs", *_WEB_SCHEMES):
        return None
    if url.host.endswith(".googleapis.com") and (match := _GCS_API_PATH.fullmatch(url.path)):
        bucket, _, key = match[1].partition("/")
    elif url.host in (_GCS_HOST, "storage.cloud.google.com"):
        bucket, _, key = url.path.partition("/")
    elif url.scheme in ("gs", "gcs") or url.host.endswith(f".{_GCS_HOST}"):
        bucket, key = url.host.removesuffix(f".{_GCS_HOST}"), url.path
    else:
        return _archive(_server(url), url.path, url) if url.getter and url.scheme else None
    return _archive(f"{_GCS_ROOT}/{bucket}", key, url)


def http_archive(url: SourceUrl) -> Archive | None:
    if url.getter not in ("", *_WEB_SCHEMES) or url.scheme not in _WEB_SCHEMES:
        return None
    return _archive(_server(url), url.path, url)


def _server(url: SourceUrl) -> str:
    is_default = not url.port or (url.scheme, url.port) in _DEFAULT_PORTS
    return url.host if is_default else f"{url.host}:{url.port}"


def _archive(root: str, path: str, url: SourceUrl) -> Archive:
    """Move the last version in the path out of the address, wherever it is repeated."""
    stem, extension = split_extension(path)
    versions = [] if "*" in stem else list(_VERSION.finditer(stem))
    if versions:
        last = versions[-1][1]
        stem = _VERSION.sub(lambda match: "*" if match[1] == last else match[0], stem)
    package = f"{root}/{stem}{extension}".rstrip("/")
    return Archive(join_address(package, url.subdirectory), versions[-1][0] if versions else "")
