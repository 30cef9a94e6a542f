"""Expand any root of one repo, be it a Terraform root or a Terragrunt unit."""

from collections.abc import Callable, Sequence
from typing import Protocol

from scanner.config.model import Config
from scanner.expansion.inputs import Input
from scanner.expansion.results import Results
from scanner.expansion.root import expand_root
from scanner.expansion.run import Comparing, ExpansionOptions
from scanner.expansion.terragrunt.units import Units
from scanner.loader.calls import FindRemote
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.environments import Environments, LoadedEnvironment
from scanner.loader.packages import Missing, Package
from scanner.scan.module import root_reason
from scanner.scan.settings import Settings
from scanner.scan.states import find_backend

NO_ENVIRONMENT = LoadedEnvironment(None)


class RemoteFinders(Protocol):
    def finder(self, repo: Package, directory: str, *, uses_installed: bool) -> FindRemote: ...


class Expander:
    def __init__(
        self,
        repo: Package,
        name: Callable[[], str],
        config: Config,
        remote: RemoteFinders,
        uses_installed: bool,
    ) -> None:
        """`name` gives the repo's name. It may have to ask git, which few runs need."""
        self.repo, self.settings = repo, Settings(config)
        self.environments = Environments(repo, name, config)
        self.units = Units(repo, self._options)
        self.comparing: Callable[[str], Comparing | None] = lambda _: None
        """Given a root's directory, says how to expand it for a comparison."""
        self._remote, self._uses_installed = remote, uses_installed
        self._opentofu = config.scan.opentofu or config.diff.engine == "opentofu"

    def is_root(self, directory: str) -> bool:
        if self.units.is_unit(directory):
            return True
        module = self.repo.module(directory)
        if isinstance(module, Missing):
            return False
        backend = find_backend(module.declared, Diagnostics())
        return root_reason(directory, module.declared, backend, self.settings) is not None

    def expand(
        self,
        directory: str,
        environment: LoadedEnvironment,
        inputs: Sequence[Input] = (),
        workspace: str | None = None,
    ) -> Results | Missing:
        """`inputs` and `workspace` override the environment's."""
        inputs, workspace = [*environment.variables, *inputs], workspace or environment.workspace
        if self.units.is_unit(directory):
            return self.units.expand(directory, inputs, workspace)
        module = self.repo.module(directory)
        if isinstance(module, Missing):
            return module
        options = self._options(directory)._replace(workspace=workspace)
        return expand_root(self.repo, module, inputs, options)

    def _options(self, directory: str) -> ExpansionOptions:
        finder = self._remote.finder(self.repo, directory, uses_installed=self._uses_installed)
        return ExpansionOptions(None, self._opentofu, finder, directory, self.comparing(directory))
