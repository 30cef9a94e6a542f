"""Module sources that name a registry: `[host/]namespace/name/system`."""

import re

from scanner.terraform.source_url import SourceUrl, join_address

DEFAULT_REGISTRY = "registry.terraform.io"
PUBLIC_REGISTRIES = (DEFAULT_REGISTRY, "registry.opentofu.org")
BUILT_IN_PROVIDER = "terraform.io/builtin/terraform"

_RESERVED_FOR_GIT = ("github.com", "bitbucket.org")
_NAME = r"[0-9A-Za-z](?:[0-9A-Za-z_-]{0,62}[0-9A-Za-z])?"
# Such as `terraform-aws-modules/vpc/aws`.
_PACKAGE = re.compile(rf"{_NAME}/{_NAME}/[0-9a-z]{{1,64}}")


def registry_address(url: SourceUrl) -> str | None:
    """The address with its host spelled out, or None if no registry is meant."""
    if url.getter or url.scheme or url.user or url.query or url.host in _RESERVED_FOR_GIT:
        return None
    if "." in url.host:
        host = url.host if url.port in ("", "443") else f"{url.host}:{url.port}"
        package = url.path
    elif url.port:
        return None
    else:
        host, package = DEFAULT_REGISTRY, f"{url.host}/{url.path}"
    if url.host.startswith(".") or not _PACKAGE.fullmatch(package):
        return None
    return join_address(f"{host}/{package.lower()}", url.subdirectory)


def in_default_registry(address: str) -> str:
    """Spell an address in either public registry one way: both list the same modules."""
    host, slash, rest = address.partition("/")
    return f"{DEFAULT_REGISTRY if host in PUBLIC_REGISTRIES else host}{slash}{rest}"
