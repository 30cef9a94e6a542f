"""Guess which new block each lost one became, where there is only one candidate."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from scanner.analysis.changes.addresses.objects import ManagedObject, index_of
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate, is_occupied
from scanner.analysis.changes.addresses.tree import BlockTree, DeclaredBlock
from scanner.facts.model import ModuleCall
from scanner.terraform.addresses import Names, Step, names_of, resource_type

_MOST_CALLS_COMPARED = 50
_WORD = re.compile(r"[^\W_]+")
_PLAIN_WORDS = frozenset(["default", "main", "primary", "self", "this"])


class Pairing(NamedTuple):
    """The guesses, by the lost address. If a whole call is lost, that is the call's address."""

    likely: dict[Names, Names]
    unsure: dict[Names, tuple[list[Names], int]]
    """The candidates, and how many lost blocks compete for them."""


def pair(
    lost: Sequence[ManagedObject], planned: AddressPlan, tree: BlockTree, old: BlockTree | None
) -> Pairing:
    pairing = Pairing({}, {})
    rekeyed = index_of(each.object for each in planned.outcomes if each.fate is Fate.REKEYED)
    new_calls = [
        block
        for block in tree.blocks.values()
        if isinstance(block.item, ModuleCall) and block.is_live
        if not is_occupied(planned.kept, block.names) and not is_occupied(rekeyed, block.names)
    ]
    contents = _lost_calls(lost, tree)
    if old:
        _pair_by_source(contents, new_calls, old, pairing)
    _pair_by_contents(contents, new_calls, tree, pairing, blindly=old is None)
    taken = set(pairing.likely.values())
    taken |= {names_of(each.address) for each in rekeyed.within()}
    gone = dict.fromkeys(names_of(each.address) for each in lost)
    _pair_alike(
        [names for names in gone if _is_resource(names) and not _within(names, pairing.likely)],
        [b.names for b in planned.created if _is_resource(b.names) and not _within(b.names, taken)],
        lambda names: resource_type(names[-1]),
        lambda names: resource_type(names[-1]),
        pairing,
    )
    if len(planned.created) > 1:  # If only one block is new, it is the successor whatever its name.
        for before, after in list(pairing.likely.items()):
            if _is_resource(before) and _look_unrelated(before, after):
                del pairing.likely[before]
                pairing.unsure[before] = [after], 1
    return pairing


def _look_unrelated(before: Names, after: Names) -> bool:
    """Whether they are in different modules, and named for different things."""
    if before[:-1] == after[:-1] or not (_telling_words(before[-1]) and _telling_words(after[-1])):
        return False
    old = {word for name in before if name not in after for word in _telling_words(name)}
    new = {word for name in after if name not in before for word in _telling_words(name)}
    return before[-1] != after[-1] and old.isdisjoint(new)


def _telling_words(name: str) -> set[str]:
    """Give the words of a label that say more than the block's type does."""
    kind, _, label = name.lower().partition(".")
    return set(_WORD.findall(label)) - set(_WORD.findall(kind)) - _PLAIN_WORDS


def _is_resource(names: Names) -> bool:
    return not Step(names[-1]).is_call


def _within(names: Names, calls: Container[Names]) -> bool:
    return any(names[:length] in calls for length in range(1, len(names) + 1))


def _lost_calls(lost: Iterable[ManagedObject], tree: BlockTree) -> dict[Names, set[Names]]:
    """Map each call that is gone to what was inside it."""
    contents = defaultdict(set)
    for each in lost:
        names = names_of(each.address)
        for length in range(1, len(names) + 1):
            if not _is_resource(names[:length]) and names[:length] not in tree.blocks:
                contents[names[:length]].add(names[length:])
    return contents


def _pair_by_source(
    contents: Mapping[Names, set[Names]],
    new_calls: Sequence[DeclaredBlock],
    old: BlockTree,
    pairing: Pairing,
) -> None:
    """Outer calls go first, and take the calls inside them along."""
    new = {block.names: block for block in new_calls}
    for depth in sorted({len(names) for names in contents}):
        taken = set(pairing.likely.values())
        _pair_alike(
            [
                names
                for names in contents
                if len(names) == depth
                and names in old.blocks
                and not _within(names, pairing.likely)
            ],
            [names for names in new if not _within(names, taken)],
            lambda names: _source(old.blocks[names]),
            lambda names: _source(new[names]),
            pairing,
        )


def _source(call: DeclaredBlock) -> str:
    return call.item.address if isinstance(call.item, ModuleCall) else ""


def _pair_by_contents(
    contents: Mapping[Names, set[Names]],
    new_calls: Sequence[DeclaredBlock],
    tree: BlockTree,
    pairing: Pairing,
    blindly: bool,
) -> None:
    """Pair a lost call with the one new call whose module declares all that it held.

    A state records no sources. So against a state (`blindly`), the only lost call is also taken to
    fit a new call whose module was not read.
    """
    if max(len(contents), len(new_calls)) > _MOST_CALLS_COMPARED:
        return
    outermost = [names for names in contents if names[:-1] not in contents]
    for names in outermost:
        if _within(names, pairing.likely) or names in pairing.unsure:
            continue
        fitting = [
            call.names
            for call in new_calls
            if not _within(call.names, set(pairing.likely.values()))
            if (blindly and len(outermost) == 1 if call.is_opaque else True)
            if all(inner and tree.path_to(call.names + inner) for inner in contents[names])
        ]
        if len(fitting) == 1:
            pairing.likely[names] = fitting[0]


def _pair_alike(
    gone: Sequence[Names],
    came: Sequence[Names],
    kind_of_gone: Callable[[Names], str],
    kind_of_came: Callable[[Names], str],
    pairing: Pairing,
) -> None:
    """Within a kind, pair by name, then by module, then by being the only ones left."""
    clues: list[Callable[[Names], Hashable]] = [lambda n: n[-1], lambda n: n[:-1], lambda _: None]
    for clue in clues:
        groups: defaultdict[Hashable, tuple[list[Names], list[Names]]] = defaultdict(
            lambda: ([], [])
        )
        for names in gone:
            groups[kind_of_gone(names), clue(names)][0].append(names)
        for names in came:
            groups[kind_of_came(names), clue(names)][1].append(names)
        found = {a[0]: b[0] for a, b in groups.values() if len(a) == len(b) == 1}
        pairing.likely.update(found)
        arrived = set(found.values())
        gone = [names for names in gone if names not in found]
        came = [names for names in came if names not in arrived]
    for lost, candidates in groups.values():
        if candidates and len(lost) + len(candidates) > 2:
            pairing.unsure.update(dict.fromkeys(lost, (candidates, len(lost))))
