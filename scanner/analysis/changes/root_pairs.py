"""Choose the directories to compare as roots, and pair each old one with a new one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from scanner.analysis.changes.addresses.tree import child_of
from scanner.analysis.repo.environments import (
    DEFAULT_WORKSPACE,
)
from scanner.analysis.repo.states import claims_of
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module


class RootPair(NamedTuple):
    old: Module | None
    new: Module | None


def top_modules(repo: RepoView) -> list[Module]:
    """Give the roots that are applied, then each other module that none of these reaches."""
    called = {c.address for m in repo.modules for c in m.module_calls if child_of(c, repo.by_path)}
    found = [m for m in repo.modules if m.path not in called or (m.kind == "root" and m.backend)]
    covered = reached(found, repo.by_path)
    for module in repo.modules:
        if module.path not in covered:  # It is in a cycle of calls, or under one.
            found.append(module)
            covered |= reached([module], repo.by_path)
    return found


def reached(modules: Iterable[Module], by_path: Mapping[str, Module]) -> set[str]:
    pending = list(modules)
    paths = {module.path for module in pending}
    while pending:
        for call in pending.pop().module_calls:
            if (child := child_of(call, by_path)) and child.path not in paths:
                paths.add(child.path)
                pending.append(child)
    return paths


def pair_roots(old: RepoView, new: RepoView) -> list[RootPair]:
    """A directory that has only gained or lost its callers is compared with itself."""
    pairs = []
    for before, after in pair_up(old, top_modules(old), new, top_modules(new)):
        if before is None and after and (same := old.by_path.get(after.path)) and not same.backend:
            before = same
        elif after is None and before and not before.backend:
            after = new.by_path.get(before.path)
        pairs.append(RootPair(before, after))
    return pairs


def pair_up(
    old: RepoView, before: Sequence[Module], new: RepoView, after: Sequence[Module]
) -> list[RootPair]:
    """Pair by state, then by path. Roots that share a state are told apart by their paths."""
    clues: list[Callable[[RepoView, Module], Iterable[Hashable]]] = [
        lambda repo, root: [(state, root.path) for state in _states(repo, root)],
        _states,
        lambda _, root: [root.path],
    ]
    pairs: list[RootPair] = []
    for clue in clues:
        groups: defaultdict[Hashable, tuple[list[Module], list[Module]]] = defaultdict(
            lambda: ([], [])
        )
        for side, (repo, roots) in enumerate(((old, before), (new, after))):
            for root in roots:
                for key in clue(repo, root):
                    groups[key][side].append(root)
        found = _one_to_one((a[0], b[0]) for a, b in groups.values() if len(a) == len(b) == 1)
        pairs += (RootPair(*each) for each in found)
        paired_before, paired_after = ({each[side].path for each in found} for side in (0, 1))
        before = [root for root in before if root.path not in paired_before]
        after = [root for root in after if root.path not in paired_after]
    return [
        *pairs,
        *(RootPair(root, None) for root in before),
        *(RootPair(None, root) for root in after),
    ]


def _states(repo: RepoView, root: Module) -> Iterable[Hashable]:
    claims = claims_of(repo, root)
    return dict.fromkeys((each.state, each.workspace or DEFAULT_WORKSPACE) for each in claims)


def _one_to_one(matches: Iterable[tuple[Module, Module]]) -> list[tuple[Module, Module]]:
    """Leave out a root whose environments' states lead to several roots."""
    distinct = {(was.path, now.path): (was, now) for was, now in matches}
    olds, news = (Counter(paths[side] for paths in distinct) for side in (0, 1))
    return [each for (was, now), each in distinct.items() if olds[was] == news[now] == 1]
