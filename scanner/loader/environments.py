"""The ways to run a root: each with a workspace, variable files and backend settings."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from scanner.config.environments import EnvironmentEntry
from scanner.config.model import Config
from scanner.loader.backend_settings import given_backend
from scanner.loader.environment_files import (
    OWN_CONFIG,
    Misdirected,
    Recipe,
    Recipes,
    variable_files,
)
from scanner.loader.packages import Package
from scanner.loader.tfvars import VariableFile


class LoadedEnvironment(NamedTuple):
    name: str | None
    workspace: str | None = None
    variables: Sequence[VariableFile] = ()
    """Each overrides those before it."""
    backend: Mapping[str, str | None] = {}
    """It may hold secrets."""
    paths: Sequence[str] = ()
    """The repo's files that were looked for, whether or not they exist."""
    is_configured: bool = False


class Environments:
    def __init__(
        self,
        repo: Package,
        repo_name: Callable[[], str],
        config: Config,
        *,
        reads_withheld: bool = True,
    ) -> None:
        """Without `reads_withheld`, a file that git ignores is as good as missing."""
        self._repo, self._repo_name, self._entries = repo, repo_name, config.environments
        self._reads_withheld = reads_withheld

    def of(self, directory: str) -> list[LoadedEnvironment]:
        return [self._load(recipe) for recipe in self._recipes.of(directory)]

    def misdirected(self, directory: str) -> Misdirected | None:
        return self._recipes.misdirected(directory)

    @property
    def entries(self) -> Sequence[EnvironmentEntry]:
        return self._recipes.entries

    @property
    def fault(self) -> str:
        """Why the entries in the repo's own tffacts.toml are not used, if they are not."""
        return self._recipes.fault

    @cached_property
    def _recipes(self) -> Recipes:
        def is_left_out(path: str) -> bool:
            return not self._reads_withheld and self._repo.is_withheld(path)

        return Recipes(self._repo.tree, self._repo_name, self._entries, is_left_out)

    def _load(self, recipe: Recipe) -> LoadedEnvironment:
        contents = self._recipes.read(recipe.paths)
        variables, backend = variable_files(recipe, contents), given_backend(recipe, contents)
        paths = [*recipe.paths, OWN_CONFIG]
        return LoadedEnvironment(
            recipe.name, recipe.workspace, variables, backend.settings, paths, recipe.is_configured
        )
