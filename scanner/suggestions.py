"""Suggest what a mistyped name was meant to be."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

_LONGEST_COMPARED = 200  # difflib takes quadratic time.


def similar(
    wanted: str,
    names: Iterable[str],
    most: int = 1,
    cutoff: float = 0.6,
    spellings: Callable[[str], Iterable[str]] = lambda name: [name],
) -> list[str]:
    """Give the names that are most like `wanted` in any letter case, the closest first.

    `spellings` gives what is compared in place of a name. `most` counts spellings, so names that
    share one come together. `cutoff` runs from 0, for any name at all, to 1, for the same one.
    """
    from difflib import get_close_matches

    spelled = defaultdict(list)
    for name in sorted(names):
        for spelling in spellings(name):
            spelled[spelling.lower()[-_LONGEST_COMPARED:]].append(name)
    close = get_close_matches(wanted.lower()[:_LONGEST_COMPARED], spelled, most, cutoff)
    return list(dict.fromkeys(name for spelling in close for name in spelled[spelling]))


def similar_by_ending(wanted: str, paths: Iterable[str]) -> list[str]:
    """Compare only as many segments as were typed, so that `infar` finds `acme/infra`."""
    depth = wanted.count("/") + 1
    return similar(wanted, paths, spellings=lambda path: ["/".join(path.split("/")[-depth:])])


def nearest(wanted: str, names: Iterable[str]) -> str:
    """Give the closest name, however unlike it is. There must be at least one."""
    return similar(wanted, names, cutoff=0)[0]


def choices(names: Sequence[str], most: int) -> str:
    """List names to choose from, as in `a, b or 3 more`."""
    shown = list(names[:most])
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
