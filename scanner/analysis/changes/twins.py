"""Tell which new instance each lost one became, by their values."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

from scanner.analysis.changes.arguments import differences
from scanner.analysis.changes.lots import Replaces
from scanner.analysis.changes.sameness import Lot, Sameness, plain
from scanner.facts.evaluated import Attribute, Datum, Derived, Evaluated
from scanner.terraform.addresses import Address, Names, names_of

# Beyond this, only instances with the very same values are paired.
_MOST_PAIRS = 10_000


class Lost(NamedTuple):
    instance: Evaluated
    is_dropped: bool
    """Its block is still there with keys of the same kind, but its own key is gone."""


class _Candidate(NamedTuple):
    differing: int
    distance: int
    old: Evaluated
    new: Evaluated


def find_twins(
    lost: Sequence[Lost],
    created: Sequence[Evaluated],
    kept: Sequence[Evaluated],
    sameness: Sameness,
    replaces: Replaces,
) -> dict[Evaluated, Evaluated]:
    """`created` is in the order of references. `sameness` learns each pair that is found."""
    finder = _Finder(sameness, replaces, {each.instance for each in lost if each.is_dropped})
    # Where a block's instances all look alike, a key that went and one that came are strangers.
    anonymous = {(names_of(each.address), _known_part(each.arguments)) for each in kept}
    left: defaultdict[str, list[Evaluated]] = defaultdict(list)
    for old, is_dropped in lost:
        if not (is_dropped and (names_of(old.address), _known_part(old.arguments)) in anonymous):
            left[_kind(old)].append(old)
    by_block: defaultdict[Names, list[Evaluated]] = defaultdict(list)
    for new in created:
        by_block[names_of(new.address)].append(new)
    for is_exact in (True, False):
        for news in by_block.values():
            finder.pair(left[_kind(news[0])], news, is_exact)
    return finder.twins


def _kind(instance: Evaluated) -> str:
    return instance.type or str(plain(instance.arguments.get("(source)")))


class _Finder:
    def __init__(self, sameness: Sameness, replaces: Replaces, dropped: Container[Evaluated]):
        self._sameness, self._replaces, self._dropped = sameness, replaces, dropped
        self.twins: dict[Evaluated, Evaluated] = {}
        self._taken: set[Evaluated] = set()
        self._calls: dict[Address, Address] = {}
        """Where the instances of each old module instance have gone so far."""

    def pair(self, lost: list[Evaluated], created: list[Evaluated], is_exact: bool) -> None:
        groups: defaultdict[Hashable, tuple[list[Evaluated], list[Evaluated]]]
        groups = defaultdict(lambda: ([], []))
        sides = (
            (each for each in lost if each not in self.twins),
            (each for each in created if each not in self._taken),
        )
        for side, instances in enumerate(sides):
            for each in instances:
                groups[is_exact and _known_part(each.arguments)][side].append(each)
        before = len(self.twins)
        for olds, news in groups.values():
            if len(olds) * len(news) <= _MOST_PAIRS:
                weighed = (self._weigh(old, new, is_exact) for old in olds for new in news)
                self._choose(list(filter(None, weighed)))
        if len(self.twins) > before:
            self._sameness.forget()

    def _weigh(self, old: Evaluated, new: Evaluated, is_exact: bool) -> _Candidate | None:
        found = differences(old, new, self._sameness, self._replaces)
        if found and (is_exact or old in self._dropped or any(each.forces for each in found)):
            return None
        if len(found) * 2 > _size(new.arguments):
            return None
        return _Candidate(len(found), self._distance(old.address, new.address), old, new)

    def _distance(self, old: Address, new: Address) -> int:
        """Among equals, prefer the module instance that its neighbours went to, then the key."""
        keys, new_keys = (
            [str(step.key) for step in each if step.key is not None] for each in (old, new)
        )
        return (
            4 * (self._calls.get(old[:-1]) != new[:-1])
            + 2 * (keys != new_keys)
            + (old[-1].name != new[-1].name)
        )

    def _choose(self, candidates: list[_Candidate]) -> None:
        """A tie is broken by order only if the values are the same, so that any choice will do."""
        candidates.sort(key=lambda each: each[:2])
        for (differing, _), tied in groupby(candidates, lambda each: each[:2]):
            open = [each for each in tied if self._is_open(each)]
            rivals = Counter(instance for each in open for instance in (each.old, each.new))
            for each in open:
                is_only = rivals[each.old] == rivals[each.new] == 1
                if self._is_open(each) and (is_only or not differing):
                    self._take(each.old, each.new)

    def _is_open(self, candidate: _Candidate) -> bool:
        return candidate.old not in self.twins and candidate.new not in self._taken

    def _take(self, old: Evaluated, new: Evaluated) -> None:
        self.twins[old] = new
        self._taken.add(new)
        self._calls.setdefault(old.address[:-1], new.address[:-1])
        self._sameness.predecessors[new.text] = old.text
        self._sameness.lots[new.text] = Lot.UNCHANGED


def _known_part(value: Datum) -> Hashable:
    value = plain(value)
    if isinstance(value, dict):
        return frozenset(
            (key, _known_part(item)) for key, item in value.items() if item is not None
        )
    if isinstance(value, list):
        return tuple(map(_known_part, value))
    return Attribute if isinstance(value, Attribute | Derived) else value


def _size(value: Datum) -> int:
    value = plain(value)
    if isinstance(value, dict | list):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return value is not None
