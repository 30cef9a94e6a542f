"""Gather the rows of the org's flat tables."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scanner.analysis.findings.model import Finding
from scanner.analysis.metrics.series import MetricsReport
from scanner.analysis.org.model import Cell, Comparison, FlatTable
from scanner.analysis.org.table_columns import (
    METRIC_LABELS,
    TABLES,
    CallRow,
    FindingRow,
    ModuleRow,
    OutputRow,
    ProviderRow,
    RepoRow,
    ResourceRow,
    RootRow,
    UndecidedRow,
    VariableRow,
)
from scanner.analysis.repo.environments import environments_of, locking
from scanner.analysis.repo.places import place_at
from scanner.analysis.repo.versions import provider_source
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.release_history import Standing
from scanner.facts.model import Module
from scanner.facts.values import Header


class InstanceFile(NamedTuple):
    """Where a repo's instances lie. `owners` are by root."""

    path: Path
    header: Header
    owners: dict[str, str]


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
    labels = list(dict.fromkeys(METRIC_LABELS + used))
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
