"""The `source` of a Terragrunt unit, which has its own spelling for registries."""

import re

from scanner.secrets.urls import mask_secrets
from scanner.terraform.oci_source import OCI_SCHEME
from scanner.terraform.source_url import split_url
from scanner.terraform.sources import Source, parse_source

REGISTRY_SCHEME = "tfr://"
# Such as `modules/vpc` or `../vpc`: no scheme, user, query or host name, and not absolute.
_BARE_PATH = re.compile(r"(?:\.\.?|[\w-]++)(?:/[^:?]*+)?")


def parse_unit_source(source: str, directory: str, version: str = "") -> Source:
    """What Terraform would take for a registry address, Terragrunt takes for a directory."""
    written = mask_secrets(source)
    if source.startswith(REGISTRY_SCHEME):
        url = split_url(written)
        package = written.removeprefix(REGISTRY_SCHEME).partition("?")[0].removeprefix("/")
        parsed = parse_source(package, (url.parameter("version") if url else "") or version)
    elif _BARE_PATH.fullmatch(source):
        parsed = parse_source(f"./{source}", "", directory)
    else:
        parsed = parse_source(source, "", directory)
    names_registry = source.startswith((REGISTRY_SCHEME, OCI_SCHEME))
    if names_registry != (parsed.kind in ("registry", "private_registry")):
        return Source(written, "unknown", written, "", "none")
    return parsed._replace(written=written)
