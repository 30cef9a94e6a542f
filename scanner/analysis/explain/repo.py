"""Put together the explanation of one repo."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from scanner.analysis.explain.calls import call_row, focus_on, several_versions
from scanner.analysis.explain.checks import check_results
from scanner.analysis.explain.environments import environment_rows
from scanner.analysis.explain.model import (
    Context,
    Counts,
    Gap,
    InUse,
    Problem,
    RepoExplanation,
    Root,
    Unit,
)
from scanner.analysis.explain.selection import DirectoryFilter
from scanner.analysis.explain.upgrades import upgrades
from scanner.analysis.findings.model import Accepted, Finding, NotChecked
from scanner.analysis.findings.undecided import UndecidedBlocks
from scanner.analysis.repo.environments import environments_of, locking
from scanner.analysis.repo.hygiene import Weights, grade, tally
from scanner.analysis.repo.hygiene_failures import Failure, failures
from scanner.analysis.repo.places import place_at
from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.analysis.repo.tool_versions import provider_standings, terraform_standings
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module

_LACKS = {"provider_constraints": "version", "typed_vars": "type", "described": "description"}


def explain_repo(
    repo: RepoView,
    findings: Iterable[Finding],
    *,
    accepted: Iterable[Accepted],
    not_checked: list[NotChecked],
    undecided: UndecidedBlocks,
    selection: DirectoryFilter,
    context: Context | None,
    weights: Weights,
    now: datetime,
) -> RepoExplanation:
    facts, details = repo.facts, repo.facts.details
    modules = selection.modules(repo)
    has_roots = bool(repo.roots)
    is_whole = len(modules) == len(repo.directories)
    hygiene = repo.hygiene if is_whole else grade(tally(modules, has_roots=has_roots), weights)
    calls = [call_row(module, call) for module in modules for call in module.module_calls]
    failed = list(failures(repo, modules))
    focused = None if selection.path is None else repo.by_directory[selection.path]
    return RepoExplanation(
        repo=facts.repo,
        commit=facts.commit,
        owners=repo.owners_of(focused) if focused else repo.owners,
        score=hygiene.score if modules else None,
        checks=check_results(hygiene.checks, modules, has_roots) if modules else [],
        findings=selection.findings(findings),
        repo_score=repo.hygiene.score if repo.directories else None,
        selected_owner=selection.owner,
        scanned_at=facts.scanned_at,
        age_seconds=int((now - repo.scanned_at).total_seconds()) if repo.scanned_at else None,
        dirty=details.dirty if details else None,
        skipped_dirs=_skipped(details.skipped_dirs, repo, modules) if details else None,
        counts=_counts(modules),
        roots=[
            _root(repo, module)
            for module in modules
            if module.kind == "root" and not is_unit(module)
        ],
        units=[_unit(repo, module) for module in modules if is_unit(module)],
        releases_at=repo.snapshots.catalog.generated_at,
        versions=list(_versions(repo, modules)),
        upgrades=upgrades(repo, modules),
        several_versions=several_versions(calls),
        module_calls=calls,
        diagnostics=list(_problems(repo, modules)),
        gaps=list(_gaps(failed)),
        focus=focus_on(repo, focused) if focused else None,
        context=context,
        accepted=[each for each in accepted if selection.findings([each.finding])],
        not_checked=not_checked,
        undecided=sum(len(undecided.by_root.get(path, ())) for path in {m.path for m in modules}),
        failures=failed,
    )


def _skipped(paths: list[str], repo: RepoView, modules: list[Module]) -> list[str]:
    """For a part of a repo, keep what lies under its directories."""
    if len(modules) == len(repo.directories):
        return paths
    prefixes = tuple("" if module.path == "." else f"{module.path}/" for module in modules)
    return [path for path in paths if path.startswith(prefixes)]


def _counts(modules: list[Module]) -> Counts:
    units = sum(map(is_unit, modules))
    return Counts(
        modules=len(modules) - units,
        files=sum(module.files for module in modules),
        lines=sum(module.lines for module in modules),
        resources=sum(len(module.resources) for module in modules),
        units=units,
    )


def _root(repo: RepoView, root: Module) -> Root:
    return Root(
        module=root.path,
        owners=repo.owners_of(root),
        backend=root.backend,
        locking=locking(root),
        required_version=root.required_version,
        library=root.path in repo.libraries,
        run_by_terragrunt=root.path in repo.run_by_terragrunt,
        environments=environment_rows(repo, root),
    )


def _unit(repo: RepoView, unit: Module) -> Unit:
    environments = environment_rows(repo, unit)
    return Unit(unit.path, repo.owners_of(unit), unit.backend, locking(unit), environments)


def _versions(repo: RepoView, modules: list[Module]) -> Iterator[InUse]:
    for module in modules:
        for call in module.module_calls:
            if standing := repo.snapshots.catalog.call(call):
                yield InUse("module", module.path, call.name, call.address, standing)
    paths = {module.path for module in modules}
    for module, source, standing in provider_standings(repo):
        if module.path in paths:
            yield InUse("provider", module.path, None, source, standing)
    for root, tool, standing in terraform_standings(repo):
        if root.path in paths:
            yield InUse("tool", root.path, None, tool, standing)


def _problems(repo: RepoView, modules: list[Module]) -> Iterator[Problem]:
    found = [(".", each) for each in repo.facts.details.diagnostics] if repo.facts.details else []
    for module in modules:
        of_inputs = dict.fromkeys(d for each in environments_of(module) for d in each.diagnostics)
        found += ((module.path, each) for each in (*module.diagnostics, *of_inputs))
    for path, each in found:
        yield Problem(path, each.severity, each.summary, each.detail, *place_at(each))


def _gaps(failed: list[Failure]) -> Iterator[Gap]:
    for each in failed:
        if lacks := _LACKS.get(each.check):
            yield Gap(each.module, each.name, lacks, each.file, each.line)
