"""Facts of `moved`, `removed` and `import` blocks. One with no readable address is left out."""

from collections.abc import Iterable

from scanner.facts.model import Import, Move, Removal
from scanner.hcl.blocks import Block


def moves(blocks: Iterable[Block]) -> list[Move]:
    found = [
        Move(old, new, block.source.name, block.line)
        for block in blocks
        if (old := block.reference("from")) and (new := block.reference("to"))
    ]
    return sorted(found, key=lambda move: (move.from_, move.to))


def removals(blocks: Iterable[Block]) -> list[Removal]:
    found = [
        Removal(old, _destroys(block), block.source.name, block.line)
        for block in blocks
        if (old := block.reference("from"))
    ]
    return sorted(found, key=lambda removal: removal.from_)


def imports(blocks: Iterable[Block]) -> list[Import]:
    found = [
        Import(new, block.source.name, block.line)
        for block in blocks
        if (new := block.reference("to"))
    ]
    return sorted(found, key=lambda imported: imported.to)


def _destroys(block: Block) -> bool | None:
    for lifecycle in block.blocks("lifecycle"):
        destroy = lifecycle.value("destroy")
        if isinstance(destroy, bool) or destroy in ("true", "false"):
            return destroy in (True, "true")
    return None
