"""Tell whether a change points a root, or one of its environments, at another state."""

from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.repo.environments import (
    as_written,
    environments_of,
    has_environment_states,
)
from scanner.analysis.repo.states import NAMED_BY_WORKSPACE, state_in, workspace_in
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Environment, Module
from scanner.terraform.backends import UNRESOLVED

StateChange = tuple[str, str]
"""The old state and the new, in words."""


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
