"""Which directories are compared as roots, and which old one each new one continues."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from scanner.analysis.changes.tree import child_of, details_of
from scanner.analysis.states import state_of
from scanner.analysis.view import RepoView
from scanner.facts.model import Module
from scanner.terraform.backends import UNRESOLVED

_WORKSPACE_BACKENDS = {"cloud", "remote"}


class Pair(NamedTuple):
    old: Module | None
    new: Module | None


def tops(repo: RepoView) -> list[Module]:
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


def pair_roots(old: RepoView, new: RepoView) -> list[Pair]:
    """A directory that has only gained or lost its callers is compared with itself."""
    pairs = []
    for before, after in pair_up(old, tops(old), new, tops(new)):
        if before is None and after and (same := old.by_path.get(after.path)) and not same.backend:
            before = same
        elif after is None and before and not before.backend:
            after = new.by_path.get(before.path)
        pairs.append(Pair(before, after))
    return pairs


def pair_up(
    old: RepoView, before: Sequence[Module], new: RepoView, after: Sequence[Module]
) -> list[Pair]:
    """Pair by state, then by path. Roots that share a state are told apart by their paths."""
    clues: list[Callable[[RepoView, Module], Hashable]] = [
        lambda repo, root: (state := state_of(repo, root)) and (state, root.path),
        state_of,
        lambda _, root: root.path,
    ]
    pairs: list[Pair] = []
    for clue in clues:
        groups: defaultdict[Hashable, tuple[list[Module], list[Module]]] = defaultdict(
            lambda: ([], [])
        )
        for side, (repo, roots) in enumerate(((old, before), (new, after))):
            for root in roots:
                groups[clue(repo, root)][side].append(root)
        found = [(a[0], b[0]) for key, (a, b) in groups.items() if key and len(a) == len(b) == 1]
        pairs += (Pair(*each) for each in found)
        paired_before, paired_after = ({each[side].path for each in found} for side in (0, 1))
        before = [root for root in before if root.path not in paired_before]
        after = [root for root in after if root.path not in paired_after]
    return [*pairs, *(Pair(root, None) for root in before), *(Pair(None, root) for root in after)]


def other_state(
    old: RepoView, before: Module, new: RepoView, after: Module
) -> tuple[str, str] | None:
    """Name the old state and the new, if the code proves that they differ."""
    was, now = state_of(old, before), state_of(new, after)
    if was and now:
        if was.label == now.label != "" and was != now:
            return f"{was.label} ({was.workspace_prefix})", f"{now.label} ({now.workspace_prefix})"
        return (was.label, now.label) if was != now else None
    backends = {before.backend, after.backend}
    if len(backends) > 1:
        # With no block, the backend may be generated, as Terragrunt does.
        is_known = "" not in backends and backends != _WORKSPACE_BACKENDS
        return (
            (f"the {before.backend} backend", f"the {after.backend} backend") if is_known else None
        )
    settings, later = _settings(before), _settings(after)
    for name in sorted(settings.keys() & later.keys() - {UNRESOLVED}):
        if settings[name].strip("/") != later[name].strip("/"):
            return f"{name} {settings[name]}", f"{name} {later[name]}"
    return None


def _settings(root: Module) -> dict[str, str]:
    state = details_of(root).state
    return state.settings if state else {}
