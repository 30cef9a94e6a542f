"""What a remote source asks to be downloaded, and the directory in it that is the module."""

from typing import NamedTuple

from scanner.secrets.urls import mask_secrets
from scanner.terraform.archive_source import http_archive, s3_archive, s3_object
from scanner.terraform.constraints import parse_constraint
from scanner.terraform.git_source import git_address
from scanner.terraform.registry_source import registry_address
from scanner.terraform.source_url import NO_REGION, SSH_SCHEMES, SourceUrl, split_url
from scanner.terraform.terragrunt_source import REGISTRY_SCHEME

_ARCHIVE_TYPES = ("zip", "tar.gz", "tgz", "tar.xz", "txz", "tar.bz2", "tar.tbz2", "tbz2")
_NOT_SENT = ("archive", "checksum")
_INSTALL = "Run terraform init, or name a copy with --replace SOURCE=DIR."

Name = tuple[str, ...]
"""Tells one package and version from any other, however a source spells it."""


class RegistryPackage(NamedTuple):
    address: str
    """With its host. A registry may mind the letter case."""
    constraint: str

    @property
    def exact(self) -> str:
        """The one version that the constraint names, if it names one."""
        parsed = parse_constraint(self.constraint, "module")
        if parsed is None or len(parsed.clauses) != 1:
            return ""
        sign, version = parsed.clauses[0]
        return str(version) if sign == "=" and parsed.allows(version) else ""

    @property
    def name(self) -> Name:
        return "registry", self.address.lower(), self.exact or self.constraint.strip()


class GitPackage(NamedTuple):
    address: str
    port: str
    url: str
    """As the source spells it, with no password, subdirectory or query."""
    ref: str
    is_shallow: bool
    """With `depth`, a branch wins over a tag of the same name."""
    is_over_ssh: bool

    @property
    def name(self) -> Name:
        return "git", self.address, self.port, self.ref, "shallow" * self.is_shallow


class WebPackage(NamedTuple):
    url: str
    """Its query may be signed."""
    is_archive: bool
    """If not, the URL answers with the real source."""
    checksum: str = ""
    version: str = ""

    @property
    def name(self) -> Name:
        return "web", self.url, self.checksum, "archive" * self.is_archive


class S3Package(NamedTuple):
    address: str
    scheme: str
    object_version: str
    checksum: str
    version: str

    @property
    def name(self) -> Name:
        return "s3", self.address, self.object_version, self.checksum


Download = RegistryPackage | GitPackage | WebPackage | S3Package


class PackageSource(NamedTuple):
    package: Download
    subdirectory: str


class NoPackage(NamedTuple):
    why: str
    fix: str = _INSTALL
    is_error: bool = False


_ON_DISK = NoPackage(
    "is a path on one machine",
    "tffacts follows no absolute path or file:// URL. Name a copy with --replace SOURCE=DIR.",
)
_OTHER_KIND = NoPackage("is of a kind that tffacts can't fetch")


def package_source(source: str, version: str, registry: str) -> PackageSource | NoPackage:
    """`registry` is the host for an address that names none."""
    masked = mask_secrets(source)
    if source.startswith(REGISTRY_SCHEME):
        return _of_unit(masked, registry)
    url = split_url(masked)
    if source.startswith("/") or (url and "file" in (url.getter, url.scheme)):
        return _ON_DISK
    if url is None or not url.host:
        return _OTHER_KIND
    if registry_address(url):
        return _from_registry(masked, url, version, registry)
    if not (url.getter or url.scheme or "." in url.host):
        return NoPackage("is no remote source", "Start the path of a local module with ./ or ../.")
    if version:
        why = "has a version, but comes from no registry"
        return NoPackage(why, "Take out the version argument.", is_error=True)
    if address := git_address(url):
        return _from_git(url, address)
    if masked.partition("?")[0].endswith(f"{url.path}/") and url.path:
        url = url._replace(path=f"{url.path}/")  # To a web server, it is another URL.
    package = _archive(url, query=source.partition("?")[2].partition("#")[0])
    return package if isinstance(package, NoPackage) else PackageSource(package, url.subdirectory)


def _of_unit(source: str, registry: str) -> PackageSource | NoPackage:
    """Terragrunt takes one exact version, or else the latest."""
    address, _, query = source.removeprefix(REGISTRY_SCHEME).removeprefix("/").partition("?")
    url = split_url(address)
    if url is None or not registry_address(url):
        return _OTHER_KIND
    version = url._replace(query=query).parameter("version").removeprefix("v")
    return _from_registry(address, url, version, registry)


def _from_registry(
    source: str, url: SourceUrl, version: str, registry: str
) -> PackageSource | NoPackage:
    if parse_constraint(version, "module") is None:
        return NoPackage("has no valid version constraint", 'Write one such as "~> 1.2".')
    address = source.partition("//")[0].strip("/")
    if "." not in url.host:
        address = f"{registry}/{address}"
    return PackageSource(RegistryPackage(address, version), url.subdirectory)


def _from_git(url: SourceUrl, address: str) -> PackageSource | NoPackage:
    if url.host == NO_REGION:
        return NoPackage("is in the region of an AWS profile")
    address, _, subdirectory = address.partition("//")
    path = "/".join(url.path.split("/")[:2]) if url.host == "github.com" else url.path
    is_over_ssh = url.scheme in SSH_SCHEMES
    user = f"{url.user.partition(':')[0]}@" if url.user and is_over_ssh else ""
    server = user + _server(url)
    if url.scheme == "scp":
        spelled = f"{server}:{path}"
    else:
        spelled = f"{url.scheme}://{server}/{path}" if url.scheme else f"{server}/{path}"
    depth = url.parameter("depth")
    is_shallow = depth.isdecimal() and depth.strip("0") != ""
    port = "" if url.port in ("22", "443") else url.port
    package = GitPackage(address, port, spelled, url.parameter("ref"), is_shallow, is_over_ssh)
    return PackageSource(package, subdirectory)


def _archive(url: SourceUrl, query: str) -> WebPackage | S3Package | NoPackage:
    """`query` is not masked: a signed URL is of no use without its signature."""
    type, checksum = url.parameter("archive"), url.parameter("checksum")
    suffixes = tuple(f".{each}" for each in _ARCHIVE_TYPES)
    is_archive = type in _ARCHIVE_TYPES if type else url.path.endswith(suffixes)
    # Without `s3::`, a bucket's https URL is asked like any other, and may be signed already.
    if archive := http_archive(url):
        sent = [each for each in query.split("&") if each.partition("=")[0] not in _NOT_SENT]
        location = f"{url.scheme}://{_server(url)}/{url.path}?{'&'.join(sent)}".removesuffix("?")
        return WebPackage(location, is_archive, checksum, archive.version)
    if (archive := s3_archive(url)) and (place := s3_object(url)):
        if not is_archive:
            return NoPackage("is in S3, but is no archive")
        version = url.parameter("version")
        return S3Package("/".join(place), url.scheme, version, checksum, archive.version)
    return _OTHER_KIND


def _server(url: SourceUrl) -> str:
    return f"{url.host}:{url.port}" if url.port else url.host
