"""A module source's kind, address, version and pinning, and aliases between addresses."""

import posixpath
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from scanner.secrets.urls import mask_secrets
from scanner.terraform.archive_source import gcs_archive, http_archive, s3_archive
from scanner.terraform.git_source import git_address
from scanner.terraform.oci_source import OCI_SCHEME, oci_address, oci_version
from scanner.terraform.pinning import Pinned, constraint_pinning, is_commit_sha, ref_pinning
from scanner.terraform.registry_source import PUBLIC_REGISTRIES, registry_address
from scanner.terraform.source_url import join_address, split_extension, split_url

__all__ = [
    "LOCAL_PREFIXES",
    "Source",
    "SourceKind",
    "alias_table",
    "apply_alias",
    "is_commit_sha",
    "is_oci",
    "normalize_address",
    "parse_source",
]

SourceKind = Literal["local", "registry", "private_registry", "git", "http", "s3", "gcs", "unknown"]

LOCAL_PREFIXES = ("./", "../", ".\\", "..\\")


class Source(NamedTuple):
    """What a module call's `source` and `version` say. No field holds a secret."""

    written: str
    kind: SourceKind
    address: str
    version: str
    pinned: Pinned


def parse_source(source: str, version: str = "", directory: str = ".") -> Source:
    """Read a call's `source` and `version`. `directory` is the caller's, from the repo root."""
    if source.startswith(LOCAL_PREFIXES) and "${" not in source:
        return _local_source(mask_secrets(source), directory)
    return _remote_source(source, version)


def is_oci(source: Source) -> bool:
    """Such a source has its version in its query, and its registry speaks another protocol."""
    return source.kind == "private_registry" and source.written.startswith(OCI_SCHEME)


def normalize_address(query: str) -> str:
    """The address of a source in any spelling. An address comes back as it is."""
    package = query.partition("//")[0]
    # Read as a source, the address of an archive on GitHub would be a repo and a subdirectory.
    is_archive = "*" in package or split_extension(package)[1]
    if is_archive and package.startswith(("github.com/", "bitbucket.org/")):
        query = f"https://{query}"
    return parse_source(query).address


def alias_table(aliases: Mapping[str, str]) -> dict[str, str]:
    """Normalize both sides of `modules.aliases`, for `apply_alias`."""
    return {normalize_address(old): normalize_address(new) for old, new in aliases.items()}


def apply_alias(address: str, table: Mapping[str, str]) -> str:
    """The address to record. An alias of a package also covers its subdirectories."""
    if address in table:
        return table[address]
    package, _, subdirectory = address.partition("//")
    if package not in table:
        return address
    target = table[package]
    return f"{target}/{subdirectory}" if "//" in target else join_address(target, subdirectory)


def _local_source(written: str, directory: str) -> Source:
    path = posixpath.join(directory, written.replace("\\", "/"))
    return Source(written, "local", posixpath.normpath(path), "", "")


@lru_cache(maxsize=4096)
def _remote_source(source: str, version: str) -> Source:
    # Every other field is cut from the masked text, so that no secret can reach one.
    written = mask_secrets(source)
    return _detect(written, mask_secrets(version)) or Source(
        written, "unknown", written, "", "none"
    )


def _detect(written: str, version: str) -> Source | None:
    url = None if "${" in written else split_url(written)
    if url is None:
        return None
    if address := registry_address(url):
        is_public = address.partition("/")[0] in PUBLIC_REGISTRIES
        kind: SourceKind = "registry" if is_public else "private_registry"
        return Source(written, kind, address, version, constraint_pinning(version))
    if address := oci_address(url):
        # Schema 2 has no kind for it, and this is the nearest.
        return Source(written, "private_registry", address, *oci_version(url))
    if address := git_address(url):
        ref = url.parameter("ref")
        return Source(written, "git", address, ref, ref_pinning(ref))
    if archive := s3_archive(url):
        kind = "s3"
    elif archive := gcs_archive(url):
        kind = "gcs"
    elif archive := http_archive(url):
        kind = "http"
    if archive is None or not url.host:
        return None
    pinned: Pinned = "exact" if archive.version else "none"
    return Source(written, kind, archive.address, archive.version, pinned)
