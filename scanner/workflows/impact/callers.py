"""Choose from a repo's facts the roots that may lead to a module."""

from scanner.analysis.repo.versions import is_from_registry
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import ModuleCall
from scanner.loader.calls import Fetched, ModuleRequest, locate
from scanner.loader.packages import Missing
from scanner.terraform.named_source import NamedModule
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.expanding.wanted_modules import ask_below
from scanner.workflows.values.code import ScannedCode


class Callers:
    def __init__(self, module: NamedModule, remote: RemoteModules) -> None:
        self._module, self._remote = module, remote
        self._leads: dict[ModuleRequest, bool] = {}
        self.not_at_hand: set[str] = set()
        """The other remote modules that could not be looked into. Any may call this one."""
        self.addresses: set[str] = set()
        """Every remote module that was seen, for a suggestion."""

    def roots_in(self, repo: RepoView, code: ScannedCode | None = None) -> list[str]:
        """A module that no root reaches is judged as if it were one."""
        remote = [(module, call) for module, call in repo.calls() if call.source_kind != "local"]
        self.addresses.update(call.address for _, call in remote)
        others = {_request(call) for _, call in remote if not self._is_direct(call)}
        self._look_into(others - self._leads.keys())
        runnable = {each.path for each in repo.runnable}
        roots = {root for root in runnable if code and code.has_installed(root)}
        for path in {module.path for module, call in remote if self._may_lead(call)}:
            above = repo.with_callers([path]).keys()
            uncalled = above - repo.callers.keys() - repo.run_by_terragrunt
            roots |= (above & runnable) | uncalled or {path}
        return sorted(roots)

    def _is_direct(self, call: ModuleCall) -> bool:
        return self._module.covers_address(call.address)

    def _may_lead(self, call: ModuleCall) -> bool:
        """Only expanding it can tell where a computed source leads."""
        is_computed = call.source_kind == "unknown" or "${" in call.source
        return self._is_direct(call) or is_computed or self._leads[_request(call)]

    def _look_into(self, requests: set[ModuleRequest]) -> None:
        def walk() -> dict[ModuleRequest, tuple[bool, set[str]]]:
            return {request: self._below(request) for request in requests}

        for request, (leads, missing) in self._remote.rehearse(walk, lambda *_: None).items():
            self._leads[request] = leads
            self.not_at_hand |= missing - {""}  # A call may lack a source.

    def _below(self, top: ModuleRequest) -> tuple[bool, set[str]]:
        """Tell whether a module leads to this one, and what could not be looked into."""
        met: list[ModuleRequest] = []
        missing: set[str] = set()

        def find(request: ModuleRequest) -> Fetched | Missing:
            if self._module.covers_source(request.source):
                met.append(request)
                return Missing("is the one that is looked for")
            if isinstance(found := self._remote.find(request), Missing):
                missing.add(NamedModule.of(request.source, self._module.aliases).address)
            return found

        if "${" not in top.source and isinstance(found := find(top), Fetched):
            ask_below(locate(found, top.key), find, set())
        return bool(met), missing


def _request(call: ModuleCall) -> ModuleRequest:
    return ModuleRequest((), call.source, call.version if is_from_registry(call) else "")
