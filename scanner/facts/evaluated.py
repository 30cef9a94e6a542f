"""A root as `diff` and `state` compare it: its instances, and where each unknown value comes from.

These records hold secrets, inside `Hidden`. They are never stored or printed.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from scanner.facts.model import Module
from scanner.terraform.addresses import Address, Names

Datum: TypeAlias = (
    "str | bool | int | float | Decimal | Attribute | Derived | Hidden"
    " | list[Datum] | dict[str, Datum] | None"
)
ArgumentPath = tuple[str | int, ...]


class Attribute(Struct, frozen=True, eq=False):
    """What only the provider knows of an instance in the same root, such as its `.id`."""

    owner: str
    path: str


class Derived(Struct, frozen=True, eq=False):
    """Any other unknown. With no inputs, `step` names where it starts, such as `var.region`."""

    step: str
    inputs: tuple[Datum, ...]


class Hidden(Struct, frozen=True, eq=False):
    value: Datum
    is_marked: bool
    """Whether Terraform takes it for sensitive too."""


class Spot(NamedTuple):
    file: str
    line: int


class Trigger(NamedTuple):
    """An entry of `replace_triggered_by`: an instance, and perhaps a path in it."""

    owner: str
    path: ArgumentPath


class Evaluated(Struct, frozen=True, eq=False):
    """An instance. With unknown keys in its address, it stands for all of an undecided block.

    A `call` is one whose module is not at hand. A `setting` is no object, but can change many: a
    provider's configuration, or the version of a module that was replaced.
    """

    text: str
    address: Address
    kind: Literal["managed", "data", "call", "setting"]
    type: str
    spot: Spot
    arguments: dict[str, Datum]
    why_undecided: str = ""
    types: dict[str, object] = {}
    """Those of the known arguments of a `terraform_data`, where a change of type is a change."""
    ignored: list[ArgumentPath] = []
    """From `ignore_changes`, in which the empty path stands for `all`."""
    triggers: list[Trigger] = []


class Fault(NamedTuple):
    """A problem. One is not sure if it rests on defaults that the real inputs may override."""

    address: str
    message: str
    spot: Spot
    is_sure: bool = True


class EvaluatedRoot(NamedTuple):
    modules: dict[Names, Module]
    """The root at `()`, and each module that is at hand at the names of its call."""
    sites: dict[Names, Spot]
    """For each module that is not in the repo, the call in the repo that leads to it."""
    instances: list[Evaluated]
    faults: list[Fault]
    gap: Fault | None
    """Why blocks may be missing altogether, as when a file could not be read."""


class Sides(NamedTuple):
    """One root in one environment, before and after. A side that lacks it has None."""

    environment: str | None
    old: EvaluatedRoot | None
    new: EvaluatedRoot | None
    because: list[str]
    """The changed files that either side read."""
    is_secret: Callable[[str], bool]
