"""Module sources that name an OCI registry, which OpenTofu has."""

from scanner.terraform.pinning import Pinned, ref_pinning
from scanner.terraform.source_url import SourceUrl, join_address

OCI_SCHEME = "oci://"


def oci_address(url: SourceUrl) -> str | None:
    if url.getter or url.scheme != "oci" or not (url.host and url.path):
        return None
    host = url.host if url.port in ("", "443") else f"{url.host}:{url.port}"
    return join_address(f"{host}/{url.path.lower()}", url.subdirectory)


def oci_version(url: SourceUrl) -> tuple[str, Pinned]:
    """A tag can be moved, so only one that names a release counts as exact."""
    if digest := url.parameter("digest"):
        return digest, "exact"
    return url.parameter("tag"), ref_pinning(url.parameter("tag"))
