"""One repo's files to its facts."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scanner.facts.clock import timestamp
from scanner.facts.model import (
    DETAILS_VERSION,
    SCHEMA_VERSION,
    Module,
    ModuleCall,
    OwnersDialect,
    Repo,
    RepoDetails,
    TerragruntUnit,
)
from scanner.files.reading import MAX_FILE_BYTES
from scanner.loader.environment_files import Recipes
from scanner.repos.git import GitError
from scanner.repos.links import EntryKind
from scanner.repos.snapshot import Snapshot
from scanner.repos.tree import Tree, as_text, join
from scanner.scan.environments import (
    NO_INPUTS,
    RootInputs,
    config_diagnostics,
    read_inputs,
    with_environments,
)
from scanner.scan.layout import (
    SCANNED_SUFFIXES,
    Layout,
    ModuleDirectory,
    find_layout,
    is_state_file,
    shapes_facts,
)
from scanner.scan.module import ModuleFiles
from scanner.scan.owners import Ownership
from scanner.scan.pool import ModuleReader
from scanner.scan.settings import Settings

OnProgress = Callable[[float], None]
"""Takes the share of the repo that has been read."""
Known = Callable[[ModuleDirectory, RootInputs], Module | None]


class _Outline(NamedTuple):
    """The facts that come from files' names alone, which `dirty` does not wholly cover."""

    skipped_dirs: list[str]
    state_files: list[str]


def scan_repo(
    name: str,
    snapshot: Snapshot,
    reader: ModuleReader,
    on_progress: OnProgress | None = None,
    known: Known = lambda directory, inputs: None,
    on_miscased: Callable[[list[str]], None] = lambda _: None,
    dialect: OwnersDialect = "github",
) -> Repo:
    """A module that `known` gives is not read."""
    settings = reader.settings
    layout = find_layout(snapshot.tree, settings)
    on_miscased(sorted(map(as_text, layout.miscased)))
    ownership = Ownership(snapshot.tree, dialect)
    recipes = Recipes(snapshot.tree, lambda: name, settings.environments, snapshot.is_ignored)
    inputs = read_inputs(recipes, layout, settings)
    found = [(each, known(each, inputs.get(each.path, NO_INPUTS))) for each in layout.modules]
    unknown = [directory for directory, module in found if module is None]
    modules = [module for _, module in found if module]
    for module in reader.read(_load(snapshot.tree, unknown, ownership, inputs), len(unknown)):
        modules.append(module)
        if on_progress:
            on_progress(len(modules) / len(layout.modules))
    modules.sort(key=lambda module: module.path)
    units, looked_at = _units(snapshot, layout, ownership, settings)
    units = with_environments(units, recipes)
    calls = [call for module in modules for call in module.module_calls]
    calls += (unit.module_call for unit in units if unit.module_call)
    roots = (module.path for module in modules if module.kind == "root")
    outline = _outline(snapshot, layout, calls)
    dirty = snapshot.is_dirty(
        lambda path: shapes_facts(path, settings) or _is_among(path, looked_at)
    )
    is_whole = not snapshot.is_subdirectory and (
        dirty or _as_in_commit(snapshot, layout, outline, calls, settings)
    )
    return Repo(
        schema_version=SCHEMA_VERSION,
        repo=name,
        org=name.rpartition("/")[0],
        topics=[],
        properties={},
        commit=snapshot.commit,
        scanned_at=timestamp(),
        owners=ownership.owners,
        modules=modules,
        details=RepoDetails(
            version=DETAILS_VERSION,
            scanner=settings.scanner,
            owners_from=ownership.source,
            owners_dialect=dialect,
            dirty=dirty,
            partial=bool(snapshot.commit) and not is_whole,
            skipped_dirs=outline.skipped_dirs,
            state_files=outline.state_files,
            terragrunt_units=units,
            diagnostics=[*config_diagnostics(recipes, roots), *ownership.diagnostics],
            committed_at=snapshot.committed_at,
            symlinks=dict(sorted(_symlinks(snapshot, layout))),
        ),
    )


def _units(
    snapshot: Snapshot, layout: Layout, ownership: Ownership, settings: Settings
) -> tuple[list[TerragruntUnit], set[str]]:
    if not layout.unit_files:
        return [], set()
    from scanner.scan.terragrunt.units import read_units  # Few scans need the evaluator.

    return read_units(snapshot, layout, ownership, settings.aliases)


def _symlinks(snapshot: Snapshot, layout: Layout) -> Iterator[tuple[str, str]]:
    in_modules = (join(module.path, name) for module in layout.modules for name in module.names)
    for path in (*in_modules, *layout.hcl_files):
        if (place := snapshot.resolve(path)).links and place.found is EntryKind.FILE:
            yield as_text(path), as_text(place.path)


def _is_among(path: str, looked_at: set[str]) -> bool:
    """Terragrunt's functions can look for any file, and list any directory."""
    return bool(looked_at) and (path in looked_at or (path.rpartition("/")[0] or ".") in looked_at)


def _outline(snapshot: Snapshot, layout: Layout, calls: list[ModuleCall]) -> _Outline:
    skipped = {*map(as_text, layout.skipped), *_called_but_closed(calls, layout)}
    state_files = map(as_text, filter(is_state_file, snapshot.tracked()))
    return _Outline(sorted(skipped), sorted(state_files))


def _as_in_commit(
    snapshot: Snapshot,
    layout: Layout,
    outline: _Outline,
    calls: list[ModuleCall],
    settings: Settings,
) -> bool:
    """A sparse checkout may lack a skipped directory, and any work tree may have one more."""
    if not snapshot.commit or (committed := snapshot.as_committed()) is snapshot:
        return True
    if not outline.skipped_dirs and _skips_nothing(committed.tracked(), layout):
        return outline == _outline(committed, layout, [])
    try:
        return outline == _outline(committed, find_layout(committed.tree, settings), calls)
    except GitError:
        return False


def _skips_nothing(paths: Iterable[str], layout: Layout) -> bool:
    """Whether the layout has every directory of configuration, which spares a second walk."""
    known = {module.path for module in layout.modules}
    known.update(path.rpartition("/")[0] or "." for path in layout.unit_files)
    return {p.rpartition("/")[0] or "." for p in paths if p.endswith(SCANNED_SUFFIXES)} <= known


def _load(
    tree: Tree, modules: list[ModuleDirectory], ownership: Ownership, inputs: dict[str, RootInputs]
) -> Iterator[ModuleFiles]:
    paths = [join(module.path, name) for module in modules for name in module.names]
    contents = tree.read(paths, MAX_FILE_BYTES)
    for path, names in modules:
        files = {as_text(name): next(contents) for name in names}
        owners = ownership.exception_for(path)
        yield ModuleFiles(as_text(path), files, owners, inputs.get(path, NO_INPUTS))


def _called_but_closed(calls: Iterable[ModuleCall], layout: Layout) -> Iterator[str]:
    """A local call into a directory that a scan never enters is skipped, not missing."""
    reach = max(map(len, layout.closed), default=0) + 1  # Keeps a huge source linear.
    for path in {call.address[:reach] for call in calls if call.source_kind == "local"}:
        while path and path not in layout.closed:
            path = path.rpartition("/")[0]
        if path:
            yield path
