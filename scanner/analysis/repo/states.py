"""Which states a repo writes and reads, as small records that can be kept across repos."""

from msgspec import Struct

from scanner.analysis.repo.environments import (
    DEFAULT_WORKSPACE,
    as_written,
    environments_of,
    has_environment_states,
    state_deciders,
)
from scanner.analysis.repo.places import place_of
from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.analysis.repo.unread_files import may_be_overridden
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Environment, Module
from scanner.terraform.state_identity import StateId, state_identity

_READERS = ("terraform_remote_state", "tfe_outputs")
NAMED_BY_WORKSPACE = ("cloud", "remote")
"""The backends in which a workspace's name is the whole of a state's."""
_WITHOUT_WORKSPACES = ("http",)


class StateClaim(Struct, frozen=True, gc=False):
    """A root or a unit in one environment, and the state that its backend names."""

    repo: str
    module: str
    owners: list[str]
    file: str | None
    line: int | None
    state: StateId
    environment: str | None
    workspace: str | None
    """None if it is unknown."""
    is_presumed: bool = False
    """Whether it is taken over from the other side of a comparison."""

    @property
    def label(self) -> str:
        if self.workspace in (None, DEFAULT_WORKSPACE):
            return self.state.label
        return f"{self.state.label} in the workspace {self.workspace}"


class StateRead(Struct, frozen=True, gc=False):
    """A `terraform_remote_state` or `tfe_outputs` block, and the state that it names."""

    repo: str
    module: str
    name: str
    owners: list[str]
    file: str | None
    line: int | None
    state: StateId


def state_in(repo: RepoView, root: Module, environment: Environment) -> StateId | None:
    if not environment.state or may_be_overridden(root):
        return None
    if root.backend == "local" and root.module_calls and is_unit(root):
        return None  # Its path starts from wherever Terragrunt copies the source.
    settings = environment.state.settings
    if root.backend in NAMED_BY_WORKSPACE and environment.workspace:
        name = settings.get("workspaces.prefix", "") + environment.workspace
        settings = {"workspaces.name": name} | settings
    return state_identity(root.backend, settings, repo=repo.facts.repo, directory=root.path)


def is_located(repo: RepoView, root: Module) -> bool:
    """Whether it is known where a root keeps its state, in every environment."""
    return all(state_in(repo, root, each) for each in state_deciders(root))


def workspace_in(root: Module, environment: Environment) -> str | None:
    """Say which workspace of `state_in` an environment writes, or None if that is unknown."""
    if environment.found_by == "convention":
        return None
    if root.backend in (*NAMED_BY_WORKSPACE, *_WITHOUT_WORKSPACES):
        return DEFAULT_WORKSPACE
    return environment.workspace or DEFAULT_WORKSPACE


def state_claims(repo: RepoView) -> list[StateClaim]:
    """List the roots and units whose state is known, once for each environment that sets it."""
    return [claim for root in repo.state_holders for claim in claims_of(repo, root)]


def claims_of(repo: RepoView, root: Module) -> list[StateClaim]:
    own = _claim(repo, root, as_written(root))
    if not has_environment_states(root):
        return [own] if own else []
    claims = [claim for each in environments_of(root) if (claim := _claim(repo, root, each))]
    if own is None or not (alike := [each for each in claims if each.state == own.state]):
        return claims
    if root.backend in NAMED_BY_WORKSPACE:
        # The block chooses the workspace, so the entry's names can't be separate runs.
        return [own, *(each for each in claims if each not in alike)]
    # A .tfbackend file that leaves the state where it is leaves the block's claim standing.
    return [*claims, own] if alike[0].workspace is None else claims


def _claim(repo: RepoView, root: Module, environment: Environment) -> StateClaim | None:
    if not (state := state_in(repo, root, environment)):
        return None
    file, line = place_of(root, "backend")
    name, owners, workspace = repo.facts.repo, repo.owners_of(root), workspace_in(root, environment)
    return StateClaim(name, root.path, owners, file, line, state, environment.name, workspace)


def state_reads(repo: RepoView) -> list[StateRead]:
    """List the blocks that read a known state."""
    name, found = repo.facts.repo, []
    for module in repo.modules:
        for read in module.details.remote_states if module.details else ():
            if read.backend == "local" and module.kind != "root":
                continue  # Its path starts from whichever root calls the module.
            state = state_identity(read.backend, read.settings, repo=name, directory=module.path)
            if state:
                addresses = (f"data.{type}.{read.name}" for type in _READERS)
                file, line = place_of(module, *addresses)
                owners = repo.owners_of(module)
                found.append(StateRead(name, module.path, read.name, owners, file, line, state))
    return found
