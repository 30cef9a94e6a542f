"""One spelling for a provider's source and a call's version, and what a lock file holds."""

from functools import lru_cache

from scanner.facts.model import Module, ModuleCall
from scanner.terraform.registry_source import BUILT_IN_PROVIDER, PUBLIC_REGISTRIES
from scanner.terraform.tags import tag_name


@lru_cache(maxsize=4096)
def provider_source(local_name: str, declared: str) -> str:
    """Give the source that a provider declares or else implies, such as `hashicorp/aws`."""
    if not declared and local_name == "terraform":
        return BUILT_IN_PROVIDER
    match (declared or local_name).lower().split("/"):
        case [name]:
            return f"hashicorp/{name}"
        case [host, namespace, name] if host in PUBLIC_REGISTRIES:
            return f"{namespace}/{name}"
        case parts:
            return "/".join(parts)


def locked_versions(module: Module, source: str) -> list[str]:
    """A lock file that both tools have written holds a provider once for each registry."""
    locks = module.details.locked_providers if module.details else ()
    return [lock.version for lock in locks if provider_source("", lock.address) == source]


def is_from_registry(call: ModuleCall) -> bool:
    return call.source_kind in ("registry", "private_registry")


def called_version(call: ModuleCall) -> str:
    """Give a call's version with one spelling for `1.2.3` and `= 1.2.3`, or `v1` and `tags/v1`."""
    if call.pinned != "exact":
        return call.version
    if is_from_registry(call):
        return call.version.strip().lstrip("= v")
    if call.source_kind == "git":
        return tag_name(call.version)
    return call.version
