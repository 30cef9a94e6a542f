"""What there is to say about one repo, in full: the data behind `explain`."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from scanner.analysis.hygiene import Check
from scanner.analysis.view import RepoView, called_version, locking
from scanner.facts.model import Locking, Module, Pinned, SourceKind

EXPLANATION_VERSION = 1


class Counts(Struct, frozen=True):
    """The size of a repo."""

    modules: int
    files: int
    lines: int
    resources: int


class Root(Struct, frozen=True):
    """A root module. A library has no backend, and another directory calls it."""

    module: str
    owners: list[str]
    backend: str
    locking: Locking
    required_version: str
    library: bool


class Call(Struct, frozen=True):
    """A module call, and where it is."""

    module: str
    name: str
    address: str
    source_kind: SourceKind
    version: str
    pinned: Pinned
    file: str | None
    line: int | None


class Problem(Struct, frozen=True):
    """A diagnostic, and where it is."""

    module: str
    severity: str
    summary: str
    detail: str
    file: str | None
    line: int | None


class Gap(Struct, frozen=True):
    """A provider, variable or output that costs points, and the argument that it lacks."""

    module: str
    address: str
    lacks: str


class RepoExplanation(Struct, frozen=True):
    """One repo. `score` is null without Terraform; `dirty` and `skipped_dirs` if not recorded."""

    repo: str
    commit: str
    owners: list[str]
    score: float | None
    checks: list[Check]
    scanned_at: str
    age_seconds: int | None
    dirty: bool | None
    skipped_dirs: list[str] | None
    counts: Counts
    roots: list[Root]
    module_calls: list[Call]
    diagnostics: list[Problem]
    gaps: list[Gap]


class Explanation(Struct, frozen=True):
    """The whole of `explain --format json`."""

    schema_version: int
    repos: list[RepoExplanation]


def explain_repo(repo: RepoView, now: datetime) -> RepoExplanation:
    facts, details = repo.facts, repo.facts.details
    return RepoExplanation(
        repo=facts.repo,
        commit=facts.commit,
        owners=repo.owners,
        score=repo.hygiene.score if repo.modules else None,
        checks=repo.hygiene.checks if repo.modules else [],
        scanned_at=facts.scanned_at,
        age_seconds=int((now - repo.scanned_at).total_seconds()) if repo.scanned_at else None,
        dirty=details.dirty if details else None,
        skipped_dirs=details.skipped_dirs if details else None,
        counts=_counts(repo.modules),
        roots=[_root(repo, root) for root in repo.roots],
        module_calls=list(_calls(repo)),
        diagnostics=[problem for module in repo.modules for problem in _problems(module)],
        gaps=[gap for module in repo.modules for gap in _gaps(module)],
    )


def _counts(modules: list[Module]) -> Counts:
    return Counts(
        modules=len(modules),
        files=sum(module.files for module in modules),
        lines=sum(module.lines for module in modules),
        resources=sum(len(module.resources) for module in modules),
    )


def _root(repo: RepoView, root: Module) -> Root:
    return Root(
        module=root.path,
        owners=repo.owners_of(root),
        backend=root.backend,
        locking=locking(root),
        required_version=root.required_version,
        library=root.path in repo.libraries,
    )


def _calls(repo: RepoView) -> Iterator[Call]:
    for module, call in repo.calls():
        yield Call(
            module=module.path,
            name=call.name,
            address=call.address or call.source,
            source_kind=call.source_kind,
            version=called_version(call),
            pinned=call.pinned,
            file=call.file or None,
            line=call.line or None,
        )


def _problems(module: Module) -> Iterator[Problem]:
    for each in module.diagnostics:
        place = (each.file or None, each.line or None)
        yield Problem(module.path, each.severity, each.summary, each.detail, *place)


def _gaps(module: Module) -> Iterator[Gap]:
    for provider in module.providers:
        if not provider.constraint:
            yield Gap(module.path, f"provider.{provider.name}", "version")
    for variable in module.variables:
        if not variable.has_type:
            yield Gap(module.path, f"var.{variable.name}", "type")
        if not variable.has_description:
            yield Gap(module.path, f"var.{variable.name}", "description")
    for output in module.outputs:
        if not output.has_description:
            yield Gap(module.path, f"output.{output.name}", "description")
