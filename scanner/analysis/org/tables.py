"""The org as flat tables. Each row type's fields are its table's columns."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

from scanner.analysis.findings.model import Finding
from scanner.analysis.metrics.definitions import METRICS
from scanner.analysis.metrics.series import MetricsReport
from scanner.analysis.org.model import Cell, Comparison, FlatTable
from scanner.analysis.repo.environments import environments_of, locking
from scanner.analysis.repo.places import place_at
from scanner.analysis.repo.versions import provider_source
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.release_history import Standing
from scanner.facts.model import Module
from scanner.facts.values import Header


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


class InstanceFile(NamedTuple):
    """Where a repo's instances lie. `owners` are by root."""

    path: Path
    header: Header
    owners: dict[str, str]


def _columns(row_type: type) -> dict[str, type]:
    return {name: (get_args(hint) or [hint])[0] for name, hint in get_type_hints(row_type).items()}


# One column for every label of any metric, so that the columns don't vary with the org.
_LABELS = ["org", "repo", "owner", *sorted({name for each in METRICS for name in each.labels})]

TABLES: dict[str, dict[str, type]] = {
    "metrics": {"name": str, "value": float} | dict.fromkeys(_LABELS, str),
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


class Tables:
    """Gathers the tables in `names`, except `instances`, whose rows stay in their files."""

    def __init__(self, names: Collection[str] = TABLES) -> None:
        self._names = names
        self._rows: dict[str, list[Any]] = {name: [] for name in _ROWS_OF if name in names}

    def add(self, repo: RepoView) -> None:
        for name, rows in self._rows.items():
            rows += _ROWS_OF[name](repo)

    def finish(
        self, metrics: MetricsReport | None, findings: list[Finding], baseline: Comparison | None
    ) -> list[FlatTable]:
        rows = self._rows.copy()
        if "findings" in self._names:
            rows["findings"] = list(_finding_rows(findings, baseline))
        tables = [FlatTable(name, TABLES[name], rows[name]) for name in TABLES if name in rows]
        return [_metrics_table(metrics), *tables] if metrics else tables


def noting_files(repos: Iterable[RepoView], files: list[InstanceFile]) -> Iterator[RepoView]:
    """Pass the repos on, and add the instances file of each to `files`."""
    for repo in repos:
        if values := repo.values:
            owners = {root.module: _root_owners(repo, root.module) for root in values.roots}
            files.append(InstanceFile(values.file, values.header, owners))
        yield repo


def _metrics_table(metrics: MetricsReport) -> FlatTable:
    used = sorted({name for series in metrics.series for name in series.labels})
    labels = list(dict.fromkeys(_LABELS + used))
    rows: list[tuple[Cell, ...]] = [
        (series.name, series.value, *map(series.labels.get, labels)) for series in metrics.series
    ]
    return FlatTable("metrics", {"name": str, "value": float} | dict.fromkeys(labels, str), rows)


def _repo_row(repo: RepoView) -> RepoRow:
    facts = repo.facts
    return RepoRow(
        *(facts.repo, facts.org, facts.commit, facts.scanned_at),
        owners=",".join(repo.owners),
        topics=",".join(facts.topics),
        score=repo.hygiene.score if repo.directories else None,
        modules=len(repo.modules),
        roots=len(repo.roots),
        units=len(repo.units),
    )


def _module_row(repo: RepoView, module: Module) -> ModuleRow:
    return ModuleRow(
        *(repo.facts.repo, module.path, ",".join(repo.owners_of(module))),
        kind=module.kind,
        backend=module.backend,
        locking=locking(module) if module.kind == "root" else None,
        required_version=module.required_version,
        files=module.files,
        lines=module.lines,
        resources=len(module.resources),
        variables=len(module.variables),
        outputs=len(module.outputs),
    )


def _call_rows(repo: RepoView) -> Iterator[CallRow]:
    for module, call in repo.calls():
        yield CallRow(
            *(repo.facts.repo, module.path, call.name, call.source, call.source_kind),
            *(call.address, call.version, call.pinned, *place_at(call)),
            *_standing_cells(repo.snapshots.catalog.call(call)),
        )


def _provider_rows(repo: RepoView, module: Module) -> Iterator[ProviderRow]:
    for each in module.providers:
        source = provider_source(each.name, each.source)
        yield ProviderRow(
            *(repo.facts.repo, module.path, each.name, source, each.constraint),
            *_standing_cells(repo.snapshots.catalog.provider(repo, module, source)),
        )


def _standing_cells(
    standing: Standing | None,
) -> tuple[str | None, str | None, int | None, bool | None]:
    if standing is None:
        return None, None, None, None
    return standing.in_use, standing.latest, standing.behind, standing.is_stale


def _resource_rows(repo: RepoView, module: Module) -> Iterator[ResourceRow]:
    for each in module.resources:
        yield ResourceRow(
            *(repo.facts.repo, module.path, each.type, each.name, repo.provider_of(module, each)),
            *(each.count, each.for_each, each.prevent_destroy),
        )


def _finding_rows(findings: list[Finding], baseline: Comparison | None) -> Iterator[FindingRow]:
    for each in findings:
        yield FindingRow(
            *(each.rule, each.severity, each.repo, each.module, ",".join(each.owners)),
            *(each.file, each.line, each.subject, each.message, each.fix),
            new=baseline.is_new.get(each.identity) if baseline else None,
            unreached=each.unreached,
        )


def _root_owners(repo: RepoView, path: str) -> str:
    module = repo.by_directory.get(path)
    return ",".join(repo.owners_of(module) if module else repo.owners)


def _root_rows(repo: RepoView) -> Iterator[RootRow]:
    name = repo.facts.repo
    stored = repo.values.roots if repo.values else []
    for root in stored:
        yield RootRow(
            *(name, root.module, root.environment, _root_owners(repo, root.module), True),
            *(sum(root.types.values()), len(root.undecided), len(root.problems)),
            unset_variables=",".join(root.unset),
        )
    expanded = {root.module for root in stored}
    for module in repo.runnable:
        if module.path not in expanded:
            for environment in [each.name for each in environments_of(module)] or [None]:
                yield RootRow(
                    name, module.path, environment, _root_owners(repo, module.path), False
                )


def _undecided_rows(repo: RepoView) -> Iterator[UndecidedRow]:
    for root in repo.values.roots if repo.values else ():
        place = repo.facts.repo, root.module, root.environment, _root_owners(repo, root.module)
        for each in root.undecided:
            yield UndecidedRow(
                *place, each.address, each.file, each.line, each.reason, each.cause, each.fix
            )


def _variable_rows(repo: RepoView, module: Module) -> Iterator[VariableRow]:
    for each in module.variables:
        yield VariableRow(
            *(repo.facts.repo, module.path, each.name),
            *(each.has_type, each.has_description, each.has_default, each.sensitive),
        )


def _output_rows(repo: RepoView, module: Module) -> Iterator[OutputRow]:
    for each in module.outputs:
        yield OutputRow(
            repo.facts.repo, module.path, each.name, each.has_description, each.sensitive
        )


_Rows = Iterable[tuple[Cell, ...]]


def _of_each_module(rows: Callable[[RepoView, Module], _Rows]) -> Callable[[RepoView], _Rows]:
    return lambda repo: (row for module in repo.modules for row in rows(repo, module))


_ROWS_OF: dict[str, Callable[[RepoView], _Rows]] = {
    "repos": lambda repo: [_repo_row(repo)],
    "modules": lambda repo: [_module_row(repo, module) for module in repo.modules],
    "module_calls": _call_rows,
    "providers": _of_each_module(_provider_rows),
    "resources": _of_each_module(_resource_rows),
    "roots": _root_rows,
    "variables": _of_each_module(_variable_rows),
    "outputs": _of_each_module(_output_rows),
    "undecided": _undecided_rows,
}
