"""The moves that need no `moved` block: to and from `[0]`, as `count` comes and goes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanner.analysis.changes.model import Engine
from scanner.analysis.changes.objects import Object
from scanner.analysis.changes.statements import Moved
from scanner.analysis.changes.tree import Tree
from scanner.terraform.addresses import ANY_KEY, Address, Keys, Names, Step, names_of, repetition_of


def imply_moves(
    objects: Sequence[Object], tree: Tree, moves: Sequence[Moved], engine: Engine
) -> list[Object]:
    """Both tools do this for resources, and OpenTofu also for calls."""
    named = _Named(moves)
    # OpenTofu looks only at module instances that hold a resource of their own.
    holders = {_module_of(each.address) for each in objects} if engine == "opentofu" else set()
    result: list[Object] = []
    for original in objects:
        address = original.address
        steps = [
            length - 1
            for length in range(1, len(address) + 1)
            if (address[:length] in holders or not address[length - 1].is_call)
            if _count_came_or_went(tree, address[:length]) and not named.selects(address[:length])
        ]
        result += _rekeyed(original, steps)
    return result


def _module_of(address: Address) -> Address:
    return address if address[-1].is_call else address[:-1]


def _count_came_or_went(tree: Tree, address: Address) -> bool:
    block, key = tree.blocks.get(names_of(address)), address[-1].key
    if block is None:
        return False
    if block.repetition is None:
        return key == 0 or key == Keys("count")
    return block.repetition == "count" and key is None


def _rekeyed(found: Object, steps: Sequence[int]) -> Iterator[Object]:
    for index in steps:
        before, (name, key), after = (
            found.address[:index],
            found.address[index],
            found.address[index + 1 :],
        )
        if isinstance(key, Keys):
            rest = Step(name, key._replace(taken=frozenset([0])))
            yield replace(found, address=(*before, rest, *after))
        step = Step(name, 0 if key is None else None)
        found = replace(found, address=(*before, step, *after), has_moved=True)
    yield found


class _Named:
    """What `moved` blocks name. Any mention turns the implied move off, even an old one."""

    def __init__(self, moves: Sequence[Moved]) -> None:
        self._ends: defaultdict[Names, set[Address]] = defaultdict(set)
        for end in (end for move in moves for end in (move.source, move.target)):
            module = _module_of(end)
            self._ends[names_of(end)].add(module)
            self._ends[names_of(module)].add(module)

    def selects(self, address: Address) -> bool:
        return any(
            all(map(_may_be, module, address)) for module in self._ends.get(names_of(address), ())
        )


def _may_be(pattern: Step, step: Step) -> bool:
    if isinstance(step.key, Keys) and repetition_of(pattern.key) == step.key.repetition:
        return True
    return pattern.key in (ANY_KEY, step.key)
