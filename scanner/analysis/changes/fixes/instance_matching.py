"""Match each lost instance to the new one that it became, by comparing their values.

If two candidates fit equally well, neither is chosen.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from scanner.analysis.changes.fixes.identity import (
    IdentityCheck,
    keys_correspond,
    keys_of,
    naming_arguments,
)
from scanner.analysis.changes.values.arguments import differences
from scanner.analysis.changes.values.instance_plan import InstancePlan
from scanner.analysis.changes.values.resource_schema import Replaces
from scanner.analysis.changes.values.verdicts import PlannedAction
from scanner.facts.evaluated import Datum, Derived, Evaluated, ProviderAttribute, parts_of, plain
from scanner.terraform.addresses import names_of

# An instance with more candidates than this needs another clue. That keeps the work linear.
_MOST_CANDIDATES = 16

_Keys = tuple[str | int, ...]


class _Clue(NamedTuple):
    """One way to group candidates. An old and a new instance are compared if their groups match."""

    of_old: Callable[[Evaluated], Hashable]
    of_new: Callable[[Evaluated], Hashable]
    is_exact: bool = True
    """Whether all their values must be the same."""


def match_instances(
    lost: Sequence[Evaluated],
    created: Sequence[Evaluated],
    instance_plan: InstancePlan,
    identity: IdentityCheck,
    replaces: Replaces,
) -> dict[Evaluated, Evaluated]:
    """Map lost instances to created ones, and record each match in `instance_plan.sameness`.

    In `created`, each instance must come after those that it refers to.
    """
    return _Matcher(lost, created, instance_plan, identity, replaces).run()


class _Matcher:
    def __init__(
        self,
        lost: Sequence[Evaluated],
        created: Sequence[Evaluated],
        instance_plan: InstancePlan,
        identity: IdentityCheck,
        replaces: Replaces,
    ) -> None:
        self._lost, self._created = lost, created
        self._sameness, self._identity, self._replaces = instance_plan.sameness, identity, replaces
        self._known_values = {
            each: (_kind(each), _known_values(each.arguments)) for each in (*lost, *created)
        }
        self._staying = [old for each in instance_plan.by_address.values() for old in each.olds]
        self._matches: dict[Evaluated, Evaluated] = {}
        self._taken: set[Evaluated] = set()
        self._new_keys = self._learn_keys()

    def run(self) -> dict[Evaluated, Evaluated]:
        searches = [
            (clue, _grouped(self._lost, clue.of_old), _grouped(self._created, clue.of_new))
            for clue in self._clues()
        ]
        for block in _grouped(self._created, lambda each: names_of(each.address)).values():
            before = len(self._matches)
            for clue, olds, news in searches:
                for group in {clue.of_new(each): None for each in block if each not in self._taken}:
                    if group in olds:
                        self._pair(olds[group], news[group], block[0], clue.is_exact)
            if len(self._matches) > before:
                self._sameness.forget()
        return self._matches

    def _learn_keys(self) -> dict[_Keys, set[_Keys]]:
        """Find what each key has become, from the instances that only one candidate matches.

        If `user[0]` has the same name as `user["ann"]`, then `0` became `"ann"`. That also matches
        `password[0]` to `password["ann"]`, whose own values tell nothing.
        """
        olds, news = (
            _grouped(each, self._known_values.get) for each in (self._lost, self._created)
        )
        pairs = [
            (group[0], news[known_values][0])
            for known_values, group in olds.items()
            if len(group) == len(news.get(known_values, ())) == 1
        ]
        singled_out = Counter(names_of(old.address) for old, _ in pairs)
        staying = {names_of(each.address) for each in self._staying}
        names = Counter(map(_name_in_block, (*self._lost, *self._staying)))
        found: defaultdict[_Keys, set[_Keys]] = defaultdict(set)
        for old, new in pairs:
            block = names_of(old.address)
            is_whole_rekey = singled_out[block] > 1 and block not in staying
            is_named = naming_arguments(old) and names[_name_in_block(old)] == 1
            if is_whole_rekey or is_named or keys_correspond(old, new):
                found[keys_of(old.address)].add(keys_of(new.address))
        return found

    def _clues(self) -> list[_Clue]:
        """List the ways to find candidates, the most reliable first."""
        known_values = self._known_values.__getitem__

        def keys(instance: Evaluated) -> _Keys:
            return keys_of(instance.address)

        def learnt(old: Evaluated) -> _Keys:
            found = self._new_keys.get(keys(old), ())
            return next(iter(found)) if len(found) == 1 else keys(old)

        def named(instance: Evaluated) -> Hashable:
            return _kind(instance), frozenset(naming_arguments(instance).items()) or instance

        return [
            _Clue(
                lambda old: (known_values(old), learnt(old)),
                lambda new: (known_values(new), keys(new)),
            ),
            _Clue(known_values, known_values),
            _Clue(named, named, is_exact=False),
            _Clue(
                lambda old: (_kind(old), learnt(old)), lambda new: (_kind(new), keys(new)), False
            ),
        ]

    def _pair(
        self, olds: Sequence[Evaluated], news: Sequence[Evaluated], peer: Evaluated, is_exact: bool
    ) -> None:
        """Pair those that are each other's one best choice, and are in the block of `peer`."""
        if max(len(olds), len(news)) > _MOST_CANDIDATES:
            return
        ranks = {
            (old, new): rank
            for old, new in product(olds, news)
            if old not in self._matches and new not in self._taken
            if (rank := self._rank(old, new, is_exact))
        }
        for (old, new), rank in ranks.items():
            rivals = (each for pair, each in ranks.items() if (old in pair) != (new in pair))
            if names_of(new.address) == names_of(peer.address) and all(r > rank for r in rivals):
                self._take(old, new)

    def _rank(self, old: Evaluated, new: Evaluated, is_exact: bool) -> tuple[int, int] | None:
        """Give how many values differ, then how many block names. None if the two can't match."""
        if self._identity.are_different_things(old, new):
            return None
        found = differences(old, new, self._sameness, self._replaces)
        if any(is_exact or each.forces for each in found) or len(found) * 2 > _size(new.arguments):
            return None
        is_learnt = keys_of(new.address) in self._new_keys.get(keys_of(old.address), ())
        if not (is_learnt or keys_correspond(old, new)):
            return None
        return len(found), len({*names_of(old.address)} ^ {*names_of(new.address)})

    def _take(self, old: Evaluated, new: Evaluated) -> None:
        self._matches[old] = new
        self._taken.add(new)
        self._sameness.predecessors[new.text] = old.text
        self._sameness.actions[new.text] = PlannedAction.UNCHANGED


def _grouped(
    instances: Iterable[Evaluated], by: Callable[[Evaluated], Hashable]
) -> dict[Hashable, list[Evaluated]]:
    groups: dict[Hashable, list[Evaluated]] = {}
    for each in instances:
        groups.setdefault(by(each), []).append(each)
    return groups


def _name_in_block(instance: Evaluated) -> Hashable:
    return names_of(instance.address), frozenset(naming_arguments(instance).items())


def _kind(instance: Evaluated) -> str:
    return instance.type or str(plain(instance.arguments.get("(source)")))


def _known_values(value: Datum) -> Hashable:
    value = plain(value)
    if isinstance(value, dict):
        known = ((key, _known_values(item)) for key, item in value.items())
        return frozenset(pair for pair in known if pair[1] is not None)
    if isinstance(value, list):
        return tuple(map(_known_values, value))
    return ProviderAttribute if isinstance(value, ProviderAttribute | Derived) else value


def _size(value: Datum) -> int:
    value = plain(value)
    return sum(map(_size, parts_of(value))) if isinstance(value, dict | list) else value is not None
