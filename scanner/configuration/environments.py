"""The ways to run a root: each with a workspace, variable files and backend settings."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from scanner.config import Config
from scanner.configuration.packages import Package
from scanner.configuration.tfvars import VariableFile


class Environment(NamedTuple):
    name: str | None
    workspace: str | None = None
    variables: Sequence[VariableFile] = ()
    """Each overrides those before it."""
    backend: Mapping[str, str | None] = {}


class Environments:
    def __init__(self, repo: Package, repo_name: Callable[[], str], config: Config) -> None:
        self._repo = repo

    def of(self, directory: str) -> list[Environment]:
        return []
