"""A repo's units, and the module that each one runs."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.detection import Finder
from scanner.expansion.terragrunt.paths import parent
from scanner.expansion.terragrunt.run import TerragruntRepo, UnitRun
from scanner.expansion.terragrunt.sources import WrittenSource, unit_source
from scanner.expansion.terragrunt.stacks import STACK_DIRECTORY, Component, Stacks
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.facts.model import Diagnostic, State, TerragruntUnit
from scanner.hcl.blocks import MAX_PROBLEMS
from scanner.loader.packages import Missing, Package
from scanner.repos.snapshot import Snapshot
from scanner.repos.tree import as_text, join
from scanner.scan.calls import ScannedCall, as_written, evaluated_call
from scanner.scan.layout import Layout
from scanner.scan.owners import Ownership
from scanner.scan.terragrunt.state import unit_state
from scanner.terraform.file_names import STACK_FILE


class Found(NamedTuple):
    units: list[TerragruntUnit]
    paths: set[str]
    """The files and directories that their facts depend on, whether or not they exist."""


def read_units(
    snapshot: Snapshot, layout: Layout, ownership: Ownership, aliases: Mapping[str, str]
) -> Found:
    def is_withheld(path: str) -> bool:
        """A missing file is missing, as it is in a scan of the commit."""
        return resolved(lambda: repo.files.exists(path)) is not False and snapshot.is_ignored(path)

    package = Package(snapshot.tree, opentofu=False, is_withheld=is_withheld)
    repo = TerragruntRepo(package, sees_root=not snapshot.is_subdirectory, is_scan=True)
    repo.files.expect(layout.hcl_files)
    stacks = Stacks(repo, lambda at, request: Missing("is not fetched by a scan"))
    units = list(_broken_stacks(repo, layout, ownership))
    paths: set[str] = set()
    for directory, unit in Finder(repo, stacks).find(layout.hcl_files).items():
        component = stacks.components.get(directory)
        runs = [each.run for each in component.chain()] if component else []
        if isinstance(unit, TerragruntConfig):
            facts, call = _of_config(unit, component, aliases)
            runs.insert(0, unit.run)
        else:
            facts = TerragruntUnit(as_text(directory), state=State(locking="unknown"))
            call = _call(unit.source, directory, aliases)
        file = next(iter(runs[-1].consulted))  # The unit's own, or its outermost stack file.
        facts = replace(
            facts,
            owners=ownership.exception_for(parent(file), file.rpartition("/")[2]),
            module_call=call.facts if call else None,
            computed_source=call.computed if call else None,
            diagnostics=_in_order([*_errors(runs), *facts.diagnostics]),
        )
        units.append(facts)
        paths.update(*(run.paths for run in runs))
    return Found(sorted(units, key=lambda unit: unit.path), repo.files.in_repo(paths))


def _of_config(
    config: TerragruntConfig, component: Component | None, aliases: Mapping[str, str]
) -> tuple[TerragruntUnit, ScannedCall | None]:
    source = resolved(lambda: unit_source(config))
    state = unit_state(config, source)
    # With no source of its own, a generated unit runs the Terraform that the stack copied.
    source = source or (component.source if component else None)
    facts = TerragruntUnit(
        path=as_text(config.directory),
        backend=state.backend,
        backend_location=state.location,
        state=state.state,
        diagnostics=list(_missing_includes(config))[:MAX_PROBLEMS],
    )
    return facts, _call(source, config.directory, aliases) if source else None


def _broken_stacks(
    repo: TerragruntRepo, layout: Layout, ownership: Ownership
) -> Iterator[TerragruntUnit]:
    """One unit stands for those that the unread part of a stack file may hold."""
    for path in layout.unit_files:
        if path.endswith(STACK_FILE) and (file := repo.files.get(path)) and file.diagnostics:
            yield TerragruntUnit(
                path=as_text(join(parent(path), STACK_DIRECTORY)),
                owners=ownership.exception_for(parent(path), STACK_FILE),
                state=State(locking="unknown"),
                diagnostics=file.diagnostics,
            )


def _errors(runs: Iterable[UnitRun]) -> Iterator[Diagnostic]:
    files = {file.body: file for run in runs for file in run.consulted.values() if file.diagnostics}
    return (found for file in files.values() for found in file.diagnostics)


def _in_order(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda each: (each.file, each.line))


def _missing_includes(config: TerragruntConfig) -> Iterator[Diagnostic]:
    for include in config.file.includes:
        if resolved(partial(config.included, include)) is None:
            cure = "Its path is unknown, or no HCL file in this repo. What it sets is unknown."
            yield Diagnostic("warning", "Include not read", cure, include.source.name, include.line)


def _call(source: WrittenSource, unit: str, aliases: Mapping[str, str]) -> ScannedCall:
    parsed = source.parsed()
    if parsed and source.version_block and source.version_text is None and not parsed.version:
        parsed = parsed._replace(
            version=as_written(source.version_block, "version"), pinned="range"
        )
    return evaluated_call(as_text(unit).rpartition("/")[2], source.block, parsed, aliases)
