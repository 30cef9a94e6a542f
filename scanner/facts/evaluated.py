"""A root as `diff` and `state` compare it: its instances, and where each unknown value comes from.

These records hold secrets, inside `Hidden`. They are never stored or printed.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from scanner.facts.model import Module
from scanner.terraform.addresses import Address, Names

Datum: TypeAlias = (
    "str | bool | int | float | Decimal | ProviderAttribute | Derived | Hidden"
    " | list[Datum] | dict[str, Datum] | None"
)
ArgumentPath = tuple[str | int, ...]

BUILT_IN_TYPE = "terraform_data"
UNIT_ADDRESS = "terraform.source"
"""The setting that stands for a whole Terragrunt unit whose module is not at hand."""
KEYS = "(keys)"
"""The argument of a stand-in that holds what its unknown keys depend on."""
ONE_TO_ONE = ("template", "jsonencode", "yamlencode", "base64encode", "with")
"""The steps that give another result whenever an input is another."""


class ProviderAttribute(Struct, frozen=True, eq=False):
    """What only the provider knows of an instance in the same root, such as its `.id`."""

    owner: str
    path: str
    is_old: bool = False
    """In the new code: whether `ignore_changes` kept it, so that `owner` is an old address."""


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
    """Those of a `terraform_data`'s arguments that are sure. Another type is another value."""
    ignored: list[ArgumentPath] = []
    """From `ignore_changes`, in which the empty path stands for `all`."""
    triggers: list[Trigger] = []
    waits_for: list[str] = []
    """Of a data source: the blocks and calls whose changes put off reading it until apply."""
    fix: str = ""
    """Of a unit whose module is not at hand: how to get the module."""

    def has_other_type(self, other: "Evaluated", name: str) -> bool:
        return name in self.types and other.types.get(name, self.types[name]) != self.types[name]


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
    idle: Container[Names] = ()
    """The modules that have no instances."""
    kept_from: Mapping[str, str] = {}
    """The old address from which each instance with `ignore_changes` took its ignored values."""
    again: "Callable[[Mapping[str, str]], EvaluatedRoot] | None" = None
    """Evaluates the root with another `kept_from`. Only a comparison can tell the right one."""


class Sides(NamedTuple):
    """One root in one environment, before and after. A side that lacks it has None."""

    environment: str | None
    old: EvaluatedRoot | None
    new: EvaluatedRoot | None
    because: list[str]
    """The changed files that either side read."""
    is_secret: Callable[[str], bool]


def plain(value: Datum) -> Datum:
    return value.value if isinstance(value, Hidden) else value


def parts_of(value: Datum) -> Iterable[Datum]:
    if isinstance(value, dict):
        return value.values()
    if isinstance(value, Derived):
        return value.inputs
    return [value.value] if isinstance(value, Hidden) else value if isinstance(value, list) else ()


def copied_input(value: Datum, instances: Mapping[str, Evaluated]) -> Datum:
    """Once it is applied, the `output` of a `terraform_data` is its `input`."""
    if not isinstance(value, ProviderAttribute) or value.path != ".output" or value.is_old:
        return None
    owner = instances.get(value.owner)
    return owner.arguments.get("input") if owner and owner.type == BUILT_IN_TYPE else None
