"""Read the output of `terraform providers schema -json`."""

from pathlib import Path

import msgspec

from scanner.facts.decode import json_errors
from scanner.files.reading import read_input
from scanner.lookups.providers.identity import full_address
from scanner.lookups.providers.schema import ProviderError, ProviderJson
from scanner.terraform.registry_source import BUILT_IN_PROVIDER

_CURE = "Write it with 'terraform providers schema -json'."


class _Document(msgspec.Struct, frozen=True):
    """Plans and states have a `format_version` too, but only they have a `terraform_version`."""

    format_version: str
    terraform_version: str = ""
    provider_schemas: dict[str, ProviderJson] = {}


def read_schemas(path: Path) -> dict[str, ProviderJson]:
    """Give each provider by its address, less the built-in one, which has no versions."""
    document = _decode(path)
    if document is None or (document.terraform_version and not document.provider_schemas):
        raise ProviderError(f"is JSON, but not provider schemas. {_CURE}")
    if document.format_version.partition(".")[0] not in ("0", "1"):
        raise ProviderError("has a format_version that this tffacts can't read. Upgrade tffacts.")
    providers = {}
    for name, provider in document.provider_schemas.items():
        if (address := full_address(name)) is None:
            raise ProviderError(f"has a provider whose address is not valid. {_CURE}")
        if address != BUILT_IN_PROVIDER:
            providers[address] = provider
    if not providers:
        raise ProviderError("holds no provider. Write it again in a root, after 'terraform init'.")
    return providers


def _decode(path: Path) -> _Document | None:
    data = read_input(path)
    with json_errors(path, data, _CURE):
        try:
            return msgspec.json.decode(data, type=_Document)
        except msgspec.ValidationError:
            return None
