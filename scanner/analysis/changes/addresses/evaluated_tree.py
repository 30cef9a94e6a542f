"""A root's tree of blocks, when its instances are known too."""

from collections.abc import Iterator

from scanner.analysis.changes.addresses.index import AddressIndex
from scanner.analysis.changes.addresses.objects import ManagedObject
from scanner.analysis.changes.addresses.tree import (
    BlockTree,
    DeclaredBlock,
    NotAnalysable,
    check_fully_read,
)
from scanner.analysis.repo.places import Place
from scanner.facts.evaluated import Evaluated, EvaluatedRoot
from scanner.terraform.addresses import Address, Keys, Names, names_of


class EvaluatedTree(BlockTree):
    """A tree that also knows each block's instances and their values. Raises `NotAnalysable`."""

    def __init__(self, root: EvaluatedRoot) -> None:
        if root.gap:
            reason = f"`{root.gap.address}` is undecided: {root.gap.message}"
            raise NotAnalysable(reason, Place(*root.gap.spot))
        self.root = root
        self.modules = root.modules
        self.instances = [each for each in root.instances if each.kind in ("managed", "call")]
        self._index = AddressIndex((each.address, each) for each in self.instances)
        self._live = {names_of(each.address) for each in self.instances}
        self._live |= {names for names in root.modules if names not in root.idle}
        self.blocks = {block.names: block for at in root.modules for block in self._blocks_at(at)}

    def _blocks_at(self, at: Names) -> Iterator[DeclaredBlock]:
        module, spot = self.modules[at], self.root.sites.get(at)
        site = Place(*spot) if spot else None
        check_fully_read(module, site)
        for resource in module.resources:
            names = (*at, f"{resource.type}.{resource.name}")
            yield DeclaredBlock(names, resource, module, None, names in self._live, site)
        for call in module.module_calls:
            names = (*at, f"module.{call.name}")
            yield DeclaredBlock(
                names, call, module, self.modules.get(names), names in self._live, site
            )

    def matching(self, address: Address) -> list[Evaluated]:
        """Give the instances that are, or may be, at an address or inside it."""
        return [*self._index.within(address), *self._index.above(address)]

    def lacks(self, address: Address) -> bool:
        return not (any(self._index.within(address)) or any(self._index.above(address)))

    def surely_has(self, address: Address) -> bool | None:
        found = self.matching(address)
        return bool(found) if not any(each.why_undecided for each in found) else None

    def objects(self) -> list[ManagedObject]:
        """Give what applying this code leaves in a state."""
        return [
            ManagedObject(names_of(each.address), each.address, source=each)
            for each in self.instances
        ]


def has_known_keys(address: Address) -> bool:
    """Whether every key in an address is known."""
    return not any(isinstance(step.key, Keys) for step in address)
