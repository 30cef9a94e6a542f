"""Pair the roots of the old code with those of the new, and tell whether their states changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.changes.addresses.tree import child_of
from scanner.analysis.repo.environments import (
    DEFAULT_WORKSPACE,
    as_written,
    environments_of,
    has_environment_states,
)
from scanner.analysis.repo.states import NAMED_BY_WORKSPACE, claims_of, state_in, workspace_in
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Environment, Module
from scanner.terraform.backends import UNRESOLVED

StateChange = tuple[str, str]
"""The old state and the new, in words."""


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


def state_change(old: RepoView, before: Module, new: RepoView, after: Module) -> StateChange | None:
    """Name the old state and the new, if the code proves that they differ in every environment."""
    if changes := list(state_changes_by_environment(old, before, new, after).values()):
        return changes[0] if all(changes) else None
    if _is_redirected(before) or _is_redirected(after):
        return _other_backend(before, after)
    return _difference(
        _RootInEnvironment(old, before, as_written(before)),
        _RootInEnvironment(new, after, as_written(after)),
    )


def state_changes_by_environment(
    old: RepoView, before: Module, new: RepoView, after: Module
) -> dict[str | None, StateChange | None]:
    """Name the old state and the new for each environment that both sides have.

    None means that no change is proved. A root with no environments has one named None.
    """
    was, now = _by_name(before), _by_name(after)
    # A side that says nothing of its environments' states may have been redirected the same way.
    is_comparable = all(map(has_environment_states, (before, after))) or not any(
        map(_is_redirected, (before, after))
    )
    return {
        name: _difference(
            _RootInEnvironment(old, before, was[name]), _RootInEnvironment(new, after, now[name])
        )
        if is_comparable
        else _other_backend(before, after)
        for name in now
        if name in was
    }


def _is_redirected(root: Module) -> bool:
    """Whether an environment names another state than the backend block does."""
    own = _settings(as_written(root))
    return any(each.state and each.state.settings != own for each in environments_of(root))


def _by_name(root: Module) -> dict[str | None, Environment]:
    if has_environment_states(root):
        return {each.name: each for each in environments_of(root)}
    names = [each.name for each in environments_of(root)] or [None]
    return dict.fromkeys(names, as_written(root))


class _RootInEnvironment(NamedTuple):
    repo: RepoView
    root: Module
    environment: Environment


def _difference(old: _RootInEnvironment, new: _RootInEnvironment) -> StateChange | None:
    workspaces = old.environment.workspace, new.environment.workspace
    if not all(workspaces):  # The one that is not named may be the same.
        old, new = (
            s._replace(environment=replace(s.environment, workspace="")) for s in (old, new)
        )
    was, now = state_in(*old), state_in(*new)
    if was and now and was != now:
        if was.label == now.label != "":
            return f"{was.label} ({was.workspace_prefix})", f"{now.label} ({now.workspace_prefix})"
        return was.label, now.label
    if not (was and now):
        if old.root.backend != new.root.backend:
            return _other_backend(old.root, new.root)
        if change := _other_setting(old.environment, new.environment):
            return change
    before, after = (workspace_in(side.root, side.environment) for side in (old, new))
    if before and after and before != after:
        return f"the workspace {before}", f"the workspace {after}"
    return None


def _other_backend(before: Module, after: Module) -> StateChange | None:
    backends = {before.backend, after.backend}
    # With no block, the backend may be generated, as Terragrunt does.
    if len(backends) == 1 or "" in backends or backends == set(NAMED_BY_WORKSPACE):
        return None
    return f"the {before.backend} backend", f"the {after.backend} backend"


def _other_setting(before: Environment, after: Environment) -> StateChange | None:
    settings, later = _settings(before), _settings(after)
    for name in sorted(settings.keys() & later.keys() - {UNRESOLVED}):
        if settings[name].strip("/") != later[name].strip("/"):
            return f"{name} {settings[name]}", f"{name} {later[name]}"
    return None


def _settings(environment: Environment) -> dict[str, str]:
    return environment.state.settings if environment.state else {}
