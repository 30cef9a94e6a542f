"""Read what `terraform show -json` prints for a saved plan. It holds secrets in plain text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field

from scanner.errors import InputError
from scanner.state.reading import Artifact, FileKind, kind_of, read_artifact

_STREAM = re.compile(rb'\s*+\{[^\n]{0,400}?"@(?:level|message|module)"')
_MAKE_ONE = "Run 'terraform plan -out=tfplan', then 'terraform show -json tfplan > plan.json'."
_NOT_A_PLAN = {
    FileKind.SAVED_PLAN: "is a binary plan. Give the output of 'terraform show -json' for it.",
    FileKind.STATE: f"is a state, not a plan. {_MAKE_ONE}",
    FileKind.STATE_JSON: f"shows a state, not a plan. {_MAKE_ONE}",
    FileKind.OTHER: f"is not a plan in JSON. {_MAKE_ONE}",
}


class PlannedChange(Struct, frozen=True):
    """A mask mirrors its value, and `true` covers all that is under it."""

    actions: list[str] = []
    before: Any = None
    after: Any = None
    after_unknown: Any = None
    before_sensitive: Any = None
    after_sensitive: Any = None


class PlanInstance(Struct, frozen=True, kw_only=True):
    address: str
    mode: Literal["managed", "data", "ephemeral"]
    type: str
    name: str
    provider_name: str = ""


class ResourceChange(PlanInstance, frozen=True, kw_only=True):
    module_address: str = ""
    deposed: str | None = None
    change: PlannedChange


class StateResource(PlanInstance, frozen=True, kw_only=True):
    values: dict[str, Any] | None = None
    sensitive_values: Any = None


class StateModule(Struct, frozen=True):
    address: str = ""
    resources: list[StateResource] = []
    child_modules: list["StateModule"] = []

    def modules(self) -> Iterator["StateModule"]:
        yield self
        for child in self.child_modules:
            yield from child.modules()


class Value(Struct, frozen=True):
    """An output or a variable."""

    value: Any = None
    sensitive: bool = False


class StateValues(Struct, frozen=True):
    outputs: dict[str, Value] = {}
    root_module: StateModule = field(default_factory=StateModule)


class PriorState(Struct, frozen=True):
    values: StateValues = field(default_factory=StateValues)


class DeferredChange(Struct, frozen=True):
    resource_change: ResourceChange


class Plan(Struct, frozen=True):
    format_version: str
    terraform_version: str = ""
    errored: bool = False
    variables: dict[str, Value] = {}
    planned_values: StateValues = field(default_factory=StateValues)
    prior_state: PriorState = field(default_factory=PriorState)
    resource_changes: list[ResourceChange] = []
    resource_drift: list[ResourceChange] = []
    deferred_changes: list[DeferredChange] = []
    output_changes: dict[str, PlannedChange] = {}
    configuration: dict[str, Any] = {}


def read_plan(path: Path) -> tuple[Artifact, Plan]:
    """Read a path, or standard input for `-`."""
    artifact = read_artifact(path)
    if _STREAM.match(artifact.data):
        raise InputError(
            f"{artifact.name} is the log that 'terraform plan -json' prints. {_MAKE_ONE}"
        )
    try:
        kind = kind_of(artifact)
    except InputError as error:
        raise InputError(f"{error}\nbundle reads what 'terraform show -json' prints.") from None
    if kind is not FileKind.PLAN_JSON:
        raise InputError(f"{artifact.name} {_NOT_A_PLAN[kind]}")
    return artifact, artifact.decode(Plan)
