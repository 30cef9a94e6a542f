"""Note each call of one module while roots are expanded, and give one of them the new version."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scanner.loader.calls import Fetched, FindRemote, ModuleRequest
from scanner.loader.packages import Missing, Package
from scanner.terraform.named_source import NamedModule
from scanner.workflows.expanding.remote_modules import RemoteModules

Key = tuple[str, ...]
"""The names of the calls that lead to a module. A Terragrunt unit's own source has none."""


class Met(NamedTuple):
    request: ModuleRequest
    found: Fetched | Missing


class Switchboard:
    """Answers an `Expander`'s requests for remote modules, and can swap one call's version."""

    def __init__(self, module: NamedModule, remote: RemoteModules, find_new: FindRemote) -> None:
        self.module, self._remote, self.find_new = module, remote, find_new
        self.met: defaultdict[str, dict[Key, Met]] = defaultdict(dict)
        """The calls as they are today, by root."""
        self._switched: tuple[str, Key] | None = None

    @contextlib.contextmanager
    def switching(self, root: str, call: Key) -> Iterator[None]:
        self._switched = root, call
        try:
            yield
        finally:
            self._switched = None

    def finder(self, repo: Package, directory: str, *, uses_installed: bool) -> FindRemote:
        find_old = self._remote.finder(repo, directory, uses_installed=uses_installed)

        def find(request: ModuleRequest) -> Fetched | Missing:
            if not self.module.covers_source(request.source):
                return find_old(request)
            if self._switched == (directory, request.key):
                return self.find_new(request)
            found = find_old(request)
            if self._switched is None:
                self.met[directory][request.key] = Met(request, found)
            return found

        return find
