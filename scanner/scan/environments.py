"""Read the files that a repo's roots are run with, and record each root's environments."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from scanner.facts.model import Diagnostic, Environment, FoundBy, State, TerragruntUnit
from scanner.loader.backend_settings import given_backend, overlaid, written_in
from scanner.loader.environment_files import OWN_CONFIG, Contents, Recipe, Recipes
from scanner.loader.tfvars import VariableFile, loaded_by_itself
from scanner.repos.tree import as_text, join
from scanner.scan.layout import Layout
from scanner.scan.settings import Settings
from scanner.scan.states import ScannedBackend, state_from
from scanner.terraform.backends import BACKENDS, UNRESOLVED


class RootInputs(NamedTuple):
    """What a directory is run with, should it turn out to be a root."""

    recipes: list[Recipe]
    own_files: list[str]
    """The variable files that Terraform loads by itself, if the scan needs them."""
    contents: Contents


NO_INPUTS = RootInputs([], [], {})


def read_inputs(recipes: Recipes, layout: Layout, settings: Settings) -> dict[str, RootInputs]:
    """Read them in one batch, since each read of a remote repo may be a fetch."""
    wanted: dict[str, tuple[list[Recipe], list[str]]] = {}
    for directory, _ in layout.modules:
        found, own_files = recipes.configured(directory), []
        if directory in layout.near_variable_files:
            found = found or recipes.conventional(directory)
            if settings.owner_variable:
                names = loaded_by_itself(recipes.files_in(directory))
                own_files = [join(directory, name) for name in names]
        if found or own_files:
            wanted[directory] = found, own_files
    contents = recipes.read(path for each in wanted.values() for path in _paths(*each))
    return {
        directory: RootInputs(*each, {p: contents[p] for p in _paths(*each) if p in contents})
        for directory, each in wanted.items()
    }


def _paths(recipes: list[Recipe], own_files: list[str]) -> list[str]:
    return own_files + [path for recipe in recipes for path in recipe.paths]


def config_diagnostics(recipes: Recipes, roots: Iterable[str]) -> Iterator[Diagnostic]:
    if recipes.fault:
        yield Diagnostic("warning", "Environments not read", recipes.fault, OWN_CONFIG)
    misdirected = filter(None, map(recipes.misdirected, roots))
    for each in {each.pattern: each for each in misdirected}.values():  # One root for a pattern.
        yield Diagnostic("warning", "Variable file not used", each.advice, each.unused_file)


def environments(inputs: RootInputs, backend: ScannedBackend | None) -> list[Environment]:
    if all(_lacks_its_backend_files(recipe, inputs.contents) for recipe in inputs.recipes):
        backend = None  # CI may write those files, so the block alone proves no shared state.
    return [_environment(recipe, inputs.contents, backend) for recipe in inputs.recipes]


def _lacks_its_backend_files(recipe: Recipe, contents: Contents) -> bool:
    """Whether only backend files say where its state is, and none of them is there."""
    has_only_files = bool(recipe.backend_files) and recipe.backend == "{}" and not recipe.workspace
    return has_only_files and not any(path in contents for path in recipe.backend_files)


def _environment(recipe: Recipe, contents: Contents, backend: ScannedBackend | None) -> Environment:
    given = given_backend(recipe, contents)
    state = None
    if backend and given.unread:
        state = _unknown_state(backend.type)
    elif backend and (recipe.is_configured or any(p in contents for p in recipe.backend_files)):
        state = state_from(backend.type, overlaid(written_in(backend.block), given.settings))
    return replace(
        _named(recipe, state),
        files=[as_text(path) for path in recipe.paths if path in contents],
        diagnostics=list(map(_not_read, given.unread)),
    )


def _named(recipe: Recipe, state: State | None) -> Environment:
    found_by: FoundBy = "config" if recipe.is_configured else "convention"
    return Environment(recipe.name, found_by, recipe.workspace or "", state=state)


def _unknown_state(backend: str) -> State:
    settings = {UNRESOLVED: "backend_files"} if backend in BACKENDS else {}
    return State(settings=settings, locking=state_from(backend, {}).locking)


def _not_read(file: VariableFile) -> Diagnostic:
    if file.is_invalid:
        return Diagnostic("warning", "Backend file not read", file.fault, file.name, file.line)
    return Diagnostic("warning", "Backend file not read", f"It {file.fault}.", file.name)


def with_environments(units: Iterable[TerragruntUnit], recipes: Recipes) -> list[TerragruntUnit]:
    """Terragrunt runs `init` itself, so an entry's backend settings don't reach a unit."""
    return [
        replace(unit, environments=[_named(r, unit.state) for r in recipes.configured(unit.path)])
        for unit in units
    ]
