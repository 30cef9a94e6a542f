"""One change to one root."""

from typing import Any, Literal

from msgspec import Struct

from scanner.analysis.findings.model import Severity

Engine = Literal["terraform", "opentofu"]
Action = Literal[
    "destroy",
    "invalid",
    "state",
    "unprotect",
    "drop_root",
    "upgrade",
    "interface",
    "create",
    "move",
    "forget",
    "import",
    "not_analysed",
    "unneeded",
    "update",
    "replace",
    "may_replace",
    "undecided",
]

UNKNOWN, SENSITIVE = "(unknown)", "(sensitive)"


class ArgumentChange(Struct, frozen=True):
    """A value that is not shown is the string `(unknown)` or `(sensitive)`.

    `forces` says whether the change replaces the object, and is null if that can't be told.
    """

    path: str
    before: Any
    after: Any
    forces: bool | None


class Change(Struct, frozen=True, kw_only=True):
    """`module` is the root, and `address` the block's full address in it: the old one if it moved.

    `message` and `fix` name no root, so that a change in a shared child reads the same in each.
    Where `paste_in` names a file, `fix` is HCL to paste there; `is_template` if it has blanks.
    `instances` has the full addresses that the row covers, and is null if they are unknown.
    """

    repo: str
    module: str
    address: str
    action: Action
    severity: Severity
    to: str | None
    file: str | None
    line: int | None
    message: str
    fix: str
    paste_in: str | None = None
    is_template: bool = False
    environment: str | None = None
    instances: list[str] | None = None
    arguments: list[ArgumentChange] = []

    @property
    def is_of_call(self) -> bool:
        return self.address.split(".")[-2:-1] == ["module"]
