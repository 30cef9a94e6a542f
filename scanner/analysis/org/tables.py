"""The org as flat tables. Each row type's fields are its table's columns."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args, get_type_hints

from scanner.analysis.environments import locking
from scanner.analysis.findings.model import Finding
from scanner.analysis.measures import METRICS
from scanner.analysis.metrics import MetricsReport
from scanner.analysis.org.model import Cell, Comparison, Table
from scanner.analysis.places import place_at
from scanner.analysis.standing import Standing
from scanner.analysis.view import RepoView, provider_source
from scanner.facts.model import Module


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


class Tables:
    def __init__(self) -> None:
        self._repos: list[RepoRow] = []
        self._modules: list[ModuleRow] = []
        self._calls: list[CallRow] = []
        self._providers: list[ProviderRow] = []
        self._resources: list[ResourceRow] = []

    def add(self, repo: RepoView) -> None:
        self._repos.append(_repo_row(repo))
        self._calls += _call_rows(repo)
        for module in repo.modules:
            self._modules.append(_module_row(repo, module))
            self._providers += _provider_rows(repo, module)
            self._resources += _resource_rows(repo, module)

    def finish(
        self, metrics: MetricsReport, findings: list[Finding], baseline: Comparison | None
    ) -> list[Table]:
        return [
            _metrics_table(metrics),
            _table("repos", RepoRow, self._repos),
            _table("modules", ModuleRow, self._modules),
            _table("module_calls", CallRow, self._calls),
            _table("providers", ProviderRow, self._providers),
            _table("resources", ResourceRow, self._resources),
            _table("findings", FindingRow, list(_finding_rows(findings, baseline))),
        ]


def _table(name: str, row_type: type, rows: Sequence[Any]) -> Table:
    hints = get_type_hints(row_type).items()
    return Table(
        name, {column: (get_args(hint) or [hint])[0] for column, hint in hints}, list(rows)
    )


def _metrics_table(metrics: MetricsReport) -> Table:
    """One column for every label of any metric, so that the columns don't vary with the org."""
    fixed = ["org", "repo", "owner", *sorted({name for each in METRICS for name in each.labels})]
    used = sorted({name for series in metrics.series for name in series.labels})
    labels = list(dict.fromkeys(fixed + used))
    rows: list[tuple[Cell, ...]] = [
        (series.name, series.value, *map(series.labels.get, labels)) for series in metrics.series
    ]
    return Table("metrics", {"name": str, "value": float} | dict.fromkeys(labels, str), rows)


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
        )
