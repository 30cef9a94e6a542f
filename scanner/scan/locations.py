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
    places: dict[str, str] = {}
    for type, prefix in _PREFIXES.items():
        source = file = None
        for block in declared.in_file_order(type):
            if block.source is not source:
                source, file = block.source, _base_name(block.source.name)
            places.setdefault(prefix + ".".join(block.labels), f"{file}:{block.line}")
    for entry in required:
        place = f"{_base_name(entry.file)}:{entry.line}"
        places.setdefault(f"required_providers.{entry.name}", place)
    terraform = next(iter(version_blocks(declared) or declared.unnamed("terraform")), None)
    language = next(iter(declared.unnamed("language")), None)
    singles = {"terraform": terraform, "language": language, "backend": backend}
    for address, special in singles.items():
        if special:
            places[address] = f"{_base_name(special.source.name)}:{special.line}"
    return {address: places[address] for address in sorted(places)}


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]
