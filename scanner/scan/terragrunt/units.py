"""Find a repo's units, and the module that each one runs."""

from collections.abc import Iterator, Mapping
from functools import partial

from scanner.expansion.terragrunt.config import Config, Repo, Run
from scanner.expansion.terragrunt.files import Files
from scanner.expansion.terragrunt.paths import ROOT, from_root, parent, spelled
from scanner.expansion.terragrunt.unresolved import needed, resolved
from scanner.facts.model import Diagnostic, TerragruntUnit
from scanner.hcl.blocks import MAX_PROBLEMS, Block
from scanner.repos.snapshot import Snapshot
from scanner.repos.tree import as_text
from scanner.scan.calls import Call, evaluated_call
from scanner.scan.layout import Layout
from scanner.scan.owners import Ownership
from scanner.scan.terragrunt.state import backend_location, unit_state
from scanner.terraform.sources import Source
from scanner.terraform.terragrunt_source import parse_unit_source


def read_units(
    snapshot: Snapshot, layout: Layout, ownership: Ownership, aliases: Mapping[str, str]
) -> list[TerragruntUnit]:
    files = Files(snapshot.tree, layout.hcl_files)
    repo = Repo(files, sees_root=not snapshot.is_subdirectory)
    units: dict[str, TerragruntUnit] = {}
    included: set[str] = set()
    for path in sorted(layout.unit_files):
        if file := files.get(path):
            run = Run(repo, parent(path))
            config = Config(file, run)
            targets = [resolved(partial(config.include_path, b)) for b in file.includes]
            included.update(target for target in targets if target and target != path)
            units[path] = _unit(config, run, targets, ownership, aliases)
    # A file that others include is their shared part, unless it has Terraform of its own to run.
    modules = {module.path for module in layout.modules}
    kept = (unit for path, unit in units.items() if path not in included or parent(path) in modules)
    return sorted(kept, key=lambda unit: unit.path)


def _unit(
    config: Config,
    run: Run,
    targets: list[str | None],
    ownership: Ownership,
    aliases: Mapping[str, str],
) -> TerragruntUnit:
    call = _module_call(config, run.unit, aliases)
    backend, state = unit_state(config)
    missing = list(_missing_includes(config, run, targets))
    broken = [found for file in run.consulted.values() for found in file.diagnostics]
    return TerragruntUnit(
        path=as_text(run.unit),
        owners=ownership.exception_for(run.unit, config.file.path.rpartition("/")[2]),
        module_call=call.facts if call else None,
        computed_source=call.computed if call else None,
        backend=backend,
        backend_location=backend_location(config) if backend else "",
        state=state,
        diagnostics=sorted(broken + missing[:MAX_PROBLEMS], key=lambda d: (d.file, d.line)),
    )


def _missing_includes(config: Config, run: Run, targets: list[str | None]) -> Iterator[Diagnostic]:
    for include, target in zip(config.file.includes, targets, strict=True):
        if target and (file := run.repo.files.get(target)):
            run.consulted[target] = file
        else:
            cure = "Its path is unknown, or no HCL file in this repo. What it sets is unknown."
            yield Diagnostic("warning", "Include not read", cure, include.source.name, include.line)


def _module_call(config: Config, unit: str, aliases: Mapping[str, str]) -> Call | None:
    setter = resolved(lambda: config.setter(lambda file: file.terraform is not None))
    if setter is None or (block := setter.terraform) is None or block.value("source") is None:
        return None
    source = resolved(lambda: _source(setter, block, unit))
    return evaluated_call(as_text(unit).rpartition("/")[2], block, source, aliases)


def _source(config: Config, block: Block, unit: str) -> Source:
    text = needed(spelled(config.value(block, "source")))
    if ROOT in text:
        return parse_unit_source(as_text(f"./{from_root(text, unit)}"), ".")
    return parse_unit_source(as_text(text), as_text(unit))
