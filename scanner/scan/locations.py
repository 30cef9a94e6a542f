"""Where each of a module's addresses is declared."""

from scanner.hcl.blocks import Block
from scanner.scan.declarations import Declarations
from scanner.scan.requirements import Requirement, version_blocks

_PREFIXES = {
    "resource": "",
    "data": "data.",
    "variable": "var.",
    "output": "output.",
    "provider": "provider.",
}


def locations(
    declared: Declarations, required: list[Requirement], backend: Block | None
) -> dict[str, str]:
    """Map addresses to `name.tf:line`. Where one has several places, the first stands."""
    places: dict[str, tuple[str, int]] = {}
    for type, prefix in _PREFIXES.items():
        for block in declared.in_file_order(type):
            places.setdefault(prefix + ".".join(block.labels), (block.source.name, block.line))
    for entry in required:
        places.setdefault(f"required_providers.{entry.name}", (entry.file, entry.line))
    for block in (*version_blocks(declared), *declared.unnamed("terraform")):
        places.setdefault("terraform", (block.source.name, block.line))
    if backend:
        places["backend"] = backend.source.name, backend.line
    return {
        address: f"{file.rpartition('/')[2]}:{line}"
        for address, (file, line) in sorted(places.items())
    }
