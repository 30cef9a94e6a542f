"""The moves that need no `moved` block: to and from `[0]`, as `count` comes and goes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from scanner.analysis.changes.addresses.index import AddressIndex
from scanner.analysis.changes.addresses.objects import ManagedObject
from scanner.analysis.changes.addresses.statements import Moved
from scanner.analysis.changes.addresses.tree import BlockTree
from scanner.analysis.changes.model import Engine
from scanner.terraform.addresses import ANY_KEY, Address, Keys, Names, Step, names_of, repetition_of


def imply_moves(
    objects: Sequence[ManagedObject], tree: BlockTree, moves: Sequence[Moved], engine: Engine
) -> list[ManagedObject]:
    """Apply the implied moves. Terraform makes them for resources, and OpenTofu for calls too."""
    named = _NamedByMoves(moves)
    # OpenTofu looks only at module instances that hold a resource of their own.
    holders = {_module_of(each.address) for each in objects} if engine == "opentofu" else set()
    result: list[ManagedObject] = []
    for original in objects:
        address = original.address
        steps = [
            length - 1
            for length in range(1 if holders else len(address), len(address) + 1)
            if (not address[length - 1].is_call or address[:length] in holders)
            if _count_came_or_went(tree, address[:length]) and not named.selects(address[:length])
        ]
        result += _rekeyed(original, steps)
    return result


def _module_of(address: Address) -> Address:
    return address if address[-1].is_call else address[:-1]


def _count_came_or_went(tree: BlockTree, address: Address) -> bool:
    block, key = tree.blocks.get(names_of(address)), address[-1].key
    if block is None:
        return False
    if block.repetition is None:
        return key == 0 or key == Keys("count")
    return block.repetition == "count" and key is None


def _rekeyed(found: ManagedObject, steps: Sequence[int]) -> Iterator[ManagedObject]:
    for index in steps:
        before, after = found.address[:index], found.address[index + 1 :]
        name, key = found.address[index]
        if isinstance(key, Keys):
            rest = Step(name, key._replace(taken=frozenset([0])))
            yield replace(found, address=(*before, rest, *after))
        step = Step(name, 0 if key is None else None)
        found = replace(found, address=(*before, step, *after), has_moved=True)
    yield found


class _NamedByMoves:
    """What `moved` blocks name. Any mention turns the implied move off, even an old one."""

    def __init__(self, moves: Sequence[Moved]) -> None:
        self._moves = moves

    @cached_property
    def _modules(self) -> dict[Names, AddressIndex[Address]]:
        """For each block and call that is named, the module instances in which it is."""
        modules: defaultdict[Names, AddressIndex[Address]] = defaultdict(AddressIndex)
        for end in (end for move in self._moves for end in (move.source, move.target)):
            module = _module_of(end)
            modules[names_of(end)].add(module, module)
            modules[names_of(module)].add(module, module)
        return modules

    def selects(self, address: Address) -> bool:
        index = self._modules.get(names_of(address))
        modules = index.at(_module_of(address)) if index else ()
        return any(all(map(_may_be, module, address)) for module in modules)


def _may_be(pattern: Step, step: Step) -> bool:
    if isinstance(step.key, Keys) and repetition_of(pattern.key) == step.key.repetition:
        return True
    return pattern.key in (ANY_KEY, step.key)
