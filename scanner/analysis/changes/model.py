"""One change to one root."""

from typing import Literal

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
]


class Change(Struct, frozen=True, kw_only=True):
    """`module` is the root, and `address` the block's full address in it: the old one if it moved.

    `message` and `fix` name no root, so that a change in a shared child reads the same in each.
    Where `paste_in` names a file, `fix` is HCL to paste there; `is_template` if it has blanks.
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

    @property
    def is_of_call(self) -> bool:
        return self.address.split(".")[-2:-1] == ["module"]
