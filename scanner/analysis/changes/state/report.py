"""What `state` answers."""

from msgspec import Struct

from scanner.analysis.changes.model import Change

STATE_REPORT_VERSION = 1


class StateSummary(Struct, frozen=True, kw_only=True):
    """What identifies a state, or null where its file doesn't say, and how much it holds."""

    file: str
    version: int | None
    serial: int | None
    lineage: str | None
    terraform_version: str | None
    objects: int
    deposed: int
    tainted: int


class StateReport(Struct, frozen=True, kw_only=True):
    """One state against one root. `shares_nothing` if they are probably the wrong pair.

    `compares_keys` if the root was evaluated in a checkout. Facts don't hold instance keys.
    """

    schema_version: int
    repo: str
    module: str
    state: StateSummary
    shares_nothing: bool
    changes: list[Change]
    environment: str | None = None
    compares_keys: bool = False
