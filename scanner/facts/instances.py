"""What `expand` finds in a root, as plain data. No record holds a secret."""

from typing import Any, Literal

from msgspec import Struct

EXPANSION_VERSION = 1


class Instance(Struct, frozen=True, gc=False):
    """One resource after `count` and `for_each`. The masks are shaped like `after_unknown`."""

    address: str
    mode: Literal["managed", "data"]
    type: str
    file: str
    line: int
    values: dict[str, Any]
    unknown: dict[str, Any]
    sensitive: dict[str, Any]


class Undecided(Struct, frozen=True, gc=False):
    """A block or a call whose instances can't be listed. `cause` is the end of `reason`."""

    address: str
    file: str
    line: int
    reason: str
    cause: str
    fix: str


class Problem(Struct, frozen=True, gc=False):
    """An error that Terraform would certainly report."""

    message: str
    file: str
    line: int


class FoundCall(Struct, frozen=True, gc=False):
    """A call of a remote module, with the version that it got."""

    address: str
    file: str
    line: int
    source: str
    version: str


class ExpandedRoot(Struct, frozen=True, gc=False, omit_defaults=True):
    """`environments` names all that the root has, and `environment` the one that was used."""

    module: str
    environment: str | None
    instances: list[Instance]
    undecided: list[Undecided]
    problems: list[Problem]
    calls: list[FoundCall] = []
    environments: list[str] = []


class Expansion(Struct, frozen=True):
    """The instances of each root."""

    schema_version: int
    roots: list[ExpandedRoot]
