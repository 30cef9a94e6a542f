"""Facts of `resource` and `data` blocks."""

from collections.abc import Iterable
from sys import intern

from scanner.facts.model import Lifecycle, Resource
from scanner.hcl.blocks import Block
from scanner.loader.requirements import provider_of

_SETTINGS = Lifecycle.__struct_fields__


def resources(blocks: Iterable[Block]) -> tuple[list[Resource], Lifecycle]:
    """Give their facts, and how many of them use each `lifecycle` setting."""
    found = []
    used: list[str] = []
    for block in blocks:
        type, name = block.labels
        given, lifecycles = block.arguments, block.blocks("lifecycle")
        settings = [each for each in _SETTINGS if _uses(lifecycles, each)] if lifecycles else ()
        used += settings
        provider, protected = intern(provider_of(block, type)), "prevent_destroy" in settings
        found.append(
            Resource(type, name, provider, "count" in given, "for_each" in given, protected)
        )
    return found, Lifecycle(*map(used.count, _SETTINGS))


def is_disabled(block: Block) -> bool:
    count = block.value("count")
    return count in (0, "0") and count is not False


def _uses(lifecycles: Iterable[Block], setting: str) -> bool:
    if setting == "ignore_changes":
        return any(setting in block.arguments for block in lifecycles)
    return any(block.value(setting) is True for block in lifecycles)
