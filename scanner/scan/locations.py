"""Where each of a module's addresses is declared."""

from scanner.hcl.blocks import Block
from scanner.loader.declarations import Declarations
from scanner.loader.requirements import Requirement, version_blocks

# A resource of the type `var` is not what `var.x` means, so resources give way to the rest.
_PREFIXES = {"resource": "", "data": "data.", "output": "output.", "variable": "var."}


def locations(
    declared: Declarations, required: list[Requirement], backend: Block | None
) -> dict[str, str]:
    """Map addresses to `name.tf:line`. Of a provider's several places, the first stands."""
    places = {
        prefix + ".".join(block.labels): f"{block.source.file_name}:{block.line}"
        for type, prefix in _PREFIXES.items()
        for block in declared.named(type)
    }
    for block in declared.in_file_order("provider"):
        places.setdefault(f"provider.{block.labels[0]}", _place(block))
    for entry in required:
        places.setdefault(f"required_providers.{entry.name}", f"{entry.file_name}:{entry.line}")
    singles = {
        "terraform": version_blocks(declared) or declared.unnamed("terraform"),
        "language": declared.unnamed("language"),
        "backend": [backend] if backend else [],
    }
    places |= {address: _place(blocks[0]) for address, blocks in singles.items() if blocks}
    return {address: places[address] for address in sorted(places)}


def _place(block: Block) -> str:
    return f"{block.source.file_name}:{block.line}"
