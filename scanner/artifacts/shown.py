"""The state in what `terraform show -json` prints, for a state or for a plan."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from scanner.artifacts.model import (
    State,
    StateObject,
    checked_state,
    module_address,
    read_address,
    step_name,
)
from scanner.artifacts.reading import Artifact
from scanner.terraform.addresses import Address, Step


class _Resource(Struct, gc=False):
    mode: str
    type: str
    name: str
    index: int | str | None = None
    tainted: bool = False
    deposed_key: str = ""


class _Module(Struct):
    address: str = ""
    resources: list[_Resource] = []
    child_modules: list["_Module"] = []


class _Values(Struct):
    root_module: _Module | None = None


class _State(Struct):
    terraform_version: str = ""
    values: _Values | None = None


class _Importing(Struct):
    """Only its presence matters: its `id` is an attribute's value."""


class _Action(Struct):
    importing: _Importing | None = None


class _Change(Struct):
    address: str
    previous_address: str = ""
    change: _Action | None = None


class _Plan(Struct):
    terraform_version: str = ""
    prior_state: _State | None = None
    resource_changes: list[_Change] = []
    resource_drift: list[_Change] = []


def read_shown_state(artifact: Artifact) -> State:
    state = artifact.decode(_State)
    return checked_state(_objects(state), state.terraform_version)


def read_shown_plan(artifact: Artifact) -> State:
    """A plan's prior state has been through the plan's moves and imports, so they are undone."""
    plan = artifact.decode(_Plan)
    changes = [*plan.resource_drift, *plan.resource_changes]
    imported = {read_address(c.address) for c in changes if c.change and c.change.importing}
    held = (each for each in _objects(plan.prior_state or _State()) if each.address not in imported)
    moves = {each.address: each.previous_address for each in changes}
    return checked_state(before_moves(held, moves), plan.terraform_version)


def before_moves(objects: Iterable[StateObject], moves: Mapping[str, str]) -> list[StateObject]:
    """`moves` gives the previous address of each address, or nothing if it has not moved."""
    previous: dict[Address, Address] = {
        read_address(now): read_address(was) for now, was in moves.items() if was and was != now
    }
    return [each._replace(address=previous.get(each.address, each.address)) for each in objects]


def _objects(state: _State) -> Iterator[StateObject]:
    pending = [state.values.root_module] if state.values and state.values.root_module else []
    while pending:
        module = pending.pop()
        pending += reversed(module.child_modules)
        calls = module_address(module.address)
        for each in module.resources:
            if each.mode == "managed":
                address = (*calls, Step(step_name(each.type, each.name), each.index))
                yield StateObject(address, bool(each.deposed_key), each.tainted)
