"""Tell which of many starts reach each name, in a few passes however many starts there are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

Links = Mapping[str, Sequence[str]]


def spread(starts: Mapping[str, int], links: Links) -> dict[str, int]:
    """Give each name that is reached the bits of all the starts that lead to it."""
    bits = defaultdict(int, starts)
    for cycle in _cycles(starts, links):
        shared = 0
        for name in cycle:
            shared |= bits[name]
        for name in cycle:
            for reached in links.get(name, ()):
                bits[reached] |= shared
    return bits


def _cycles(starts: Iterable[str], links: Links) -> Iterator[list[str]]:
    """Group the names that reach each other, each group before those it reaches (Kosaraju)."""
    order = _depth_first(starts, links, set())
    backwards = defaultdict(list)
    for name in order:
        for reached in links.get(name, ()):
            backwards[reached].append(name)
    grouped: set[str] = set()
    for name in reversed(order):
        yield _depth_first([name], backwards, grouped)


def _depth_first(starts: Iterable[str], links: Links, seen: set[str]) -> list[str]:
    """List the names that are not yet seen, each as the search leaves it."""
    left = []
    pending = [(name, False) for name in starts]
    while pending:
        name, is_leaving = pending.pop()
        if is_leaving:
            left.append(name)
        elif name not in seen:
            seen.add(name)
            pending.append((name, True))
            pending += [(reached, False) for reached in links.get(name, ())]
    return left
