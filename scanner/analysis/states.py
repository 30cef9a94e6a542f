"""Which states a repo writes and reads, as small records that can be kept across repos."""

from msgspec import Struct

from scanner.analysis.places import place_of
from scanner.analysis.units import is_unit
from scanner.analysis.unread import may_be_overridden
from scanner.analysis.view import RepoView
from scanner.facts.model import Module
from scanner.terraform.state_identity import StateId, state_identity

_READERS = ("terraform_remote_state", "tfe_outputs")


class StateClaim(Struct, frozen=True, gc=False):
    """A root or a unit, and the state that its backend names."""

    repo: str
    module: str
    owners: list[str]
    file: str | None
    line: int | None
    state: StateId


class StateRead(Struct, frozen=True, gc=False):
    """A `terraform_remote_state` or `tfe_outputs` block, and the state that it names."""

    repo: str
    module: str
    name: str
    owners: list[str]
    file: str | None
    line: int | None
    state: StateId


def state_of(repo: RepoView, root: Module) -> StateId | None:
    if not (root.details and root.details.state) or may_be_overridden(root):
        return None
    if root.backend == "local" and root.module_calls and is_unit(root):
        return None  # Its path starts from wherever Terragrunt copies the source.
    settings = root.details.state.settings
    return state_identity(root.backend, settings, repo=repo.facts.repo, directory=root.path)


def state_claims(repo: RepoView) -> list[StateClaim]:
    """List the roots and units whose state is known."""
    claims = []
    for root in repo.state_holders:
        if state := state_of(repo, root):
            file, line = place_of(root, "backend")
            owners = repo.owners_of(root)
            claims.append(StateClaim(repo.facts.repo, root.path, owners, file, line, state))
    return claims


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
