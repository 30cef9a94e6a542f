"""The state in what `terraform show -json` prints, for a state or for a plan."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from scanner.state.model import (
    StateContents,
    StateObject,
    checked_state,
    is_managed,
    module_address,
    read_address,
    step_name,
)
from scanner.state.reading import Artifact
from scanner.terraform.addresses import Step


class PlannedOrigin(NamedTuple):
    """How a plan brings an instance to its address."""

    address: str
    previous_address: str
    is_imported: bool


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


def read_shown_state(artifact: Artifact) -> StateContents:
    state = artifact.decode(_State)
    return checked_state(_objects(state), state.terraform_version)


def read_shown_plan(artifact: Artifact) -> StateContents:
    plan = artifact.decode(_Plan)
    origins = [
        PlannedOrigin(
            each.address, each.previous_address, bool(each.change and each.change.importing)
        )
        for each in (*plan.resource_drift, *plan.resource_changes)
    ]
    objects = before_plan(_objects(plan.prior_state or _State()), origins)
    return checked_state(objects, plan.terraform_version)


def before_plan(
    objects: Iterable[StateObject], origins: Sequence[PlannedOrigin]
) -> list[StateObject]:
    """A plan's prior state has been through the plan's moves and imports, so undo them."""
    imported = {read_address(each.address) for each in origins if each.is_imported}
    previous = {
        read_address(each.address): read_address(each.previous_address)
        for each in origins
        if each.previous_address not in ("", each.address)
    }
    return [
        each._replace(address=previous.get(each.address, each.address))
        for each in objects
        if each.address not in imported
    ]


def _objects(state: _State) -> Iterator[StateObject]:
    pending = [state.values.root_module] if state.values and state.values.root_module else []
    while pending:
        module = pending.pop()
        pending += reversed(module.child_modules)
        calls = module_address(module.address)
        for each in module.resources:
            if is_managed(each.mode):
                address = (*calls, Step(step_name(each.type, each.name), each.index))
                yield StateObject(address, bool(each.deposed_key), each.tainted)
