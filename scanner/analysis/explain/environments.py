"""A root's environments, as `explain` lists them."""

from scanner.analysis.explain.model import RootEnvironment
from scanner.analysis.repo.environments import (
    environments_of,
    has_environment_states,
    locking,
    locking_in,
)
from scanner.analysis.repo.states import state_in
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Environment, Module

_FIRST_RECORDED_IN = 2


def environment_rows(repo: RepoView, root: Module) -> list[RootEnvironment] | None:
    if not repo.facts.details or repo.facts.details.version < _FIRST_RECORDED_IN:
        return None
    return [_row(repo, root, each) for each in environments_of(root)]


def _row(repo: RepoView, root: Module, environment: Environment) -> RootEnvironment:
    state = state_in(repo, root, environment)
    return RootEnvironment(
        name=environment.name,
        found_by=environment.found_by,
        workspace=environment.workspace or None,
        files=environment.files,
        state=state.label if state else None,
        locking=locking_in(environment) if has_environment_states(root) else locking(root),
    )
