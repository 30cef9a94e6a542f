"""The columns of the org's flat tables. Each row type's fields are its table's columns."""

from typing import NamedTuple, get_args, get_type_hints

from scanner.analysis.metrics.definitions import METRICS


class RepoRow(NamedTuple):
    repo: str
    org: str
    commit: str
    scanned_at: str
    owners: str
    topics: str
    score: float | None
    modules: int
    roots: int
    units: int


class ModuleRow(NamedTuple):
    repo: str
    module: str
    owners: str
    kind: str
    backend: str
    locking: str | None
    required_version: str
    files: int
    lines: int
    resources: int
    variables: int
    outputs: int


class CallRow(NamedTuple):
    repo: str
    module: str
    name: str
    source: str
    source_kind: str
    address: str
    version: str
    pinned: str
    file: str | None
    line: int | None
    in_use: str | None
    latest: str | None
    behind: int | None
    stale: bool | None


class ProviderRow(NamedTuple):
    repo: str
    module: str
    name: str
    provider: str
    constraint: str
    in_use: str | None
    latest: str | None
    behind: int | None
    stale: bool | None


class ResourceRow(NamedTuple):
    repo: str
    module: str
    type: str
    name: str
    provider: str
    uses_count: bool
    uses_for_each: bool
    prevent_destroy: bool


class FindingRow(NamedTuple):
    rule: str
    severity: str
    repo: str
    module: str
    owners: str
    file: str | None
    line: int | None
    subject: str
    message: str
    fix: str
    new: bool | None
    unreached: bool | None


class RootRow(NamedTuple):
    """A root or a unit in one environment. The counts are null unless it was expanded."""

    repo: str
    module: str
    environment: str | None
    owners: str
    expanded: bool
    instances: int | None = None
    undecided: int | None = None
    problems: int | None = None
    unset_variables: str | None = None


class VariableRow(NamedTuple):
    repo: str
    module: str
    name: str
    has_type: bool
    has_description: bool
    has_default: bool
    sensitive: bool


class OutputRow(NamedTuple):
    repo: str
    module: str
    name: str
    has_description: bool
    sensitive: bool


class UndecidedRow(NamedTuple):
    repo: str
    module: str
    environment: str | None
    owners: str
    address: str
    file: str
    line: int
    reason: str
    cause: str
    fix: str


class Json(str):
    """The text of a JSON value."""


class InstanceRow(NamedTuple):
    repo: str
    module: str
    environment: str | None
    owners: str
    address: str
    mode: str
    type: str
    file: str
    line: int
    args: Json
    unknown: Json
    sensitive: Json
    tags: Json | None
    all_tags_known: bool


def _columns(row_type: type) -> dict[str, type]:
    return {name: (get_args(hint) or [hint])[0] for name, hint in get_type_hints(row_type).items()}


# One column for every label of any metric, so that the columns don't vary with the org.
METRIC_LABELS = [
    "org",
    "repo",
    "owner",
    *sorted({name for each in METRICS for name in each.labels}),
]

TABLES: dict[str, dict[str, type]] = {
    "metrics": {"name": str, "value": float} | dict.fromkeys(METRIC_LABELS, str),
    "repos": _columns(RepoRow),
    "modules": _columns(ModuleRow),
    "module_calls": _columns(CallRow),
    "providers": _columns(ProviderRow),
    "resources": _columns(ResourceRow),
    "findings": _columns(FindingRow),
    "roots": _columns(RootRow),
    "variables": _columns(VariableRow),
    "outputs": _columns(OutputRow),
    "undecided": _columns(UndecidedRow),
    "instances": _columns(InstanceRow),
}
