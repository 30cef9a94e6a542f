"""Load a root's tree of module calls, and report what reading it shows.

Terraform loads every module before it evaluates any, so a call with no instances counts too.
"""

import posixpath
from typing import NamedTuple
from weakref import WeakKeyDictionary

from scanner.expansion.checks import call_faults, module_faults
from scanner.expansion.results import FoundProblem, Open
from scanner.expansion.run import RootRun
from scanner.facts.model import Diagnostic
from scanner.facts.values import ProblemKind
from scanner.lang.values import Cause
from scanner.loader.bodies import SourcePlace
from scanner.loader.calls import Located, ModuleRequest, find_module, package_path
from scanner.loader.module import CallBlock, LoadedModule
from scanner.loader.packages import Missing
from scanner.terraform.sources import LOCAL_PREFIXES

MAX_CALL_DEPTH = 100

# Diagnostics that tell of a limit of tffacts, where Terraform may well read the file.
_LIMITS = ("Nested too deeply", "Type name too long")
_RECURSIVE = Missing("calls itself", is_error=True)
_FAULTS: WeakKeyDictionary[LoadedModule, list[FoundProblem]] = WeakKeyDictionary()


class ModuleInTree(NamedTuple):
    """A module, with the calls above it."""

    located: Located
    callers: tuple[LoadedModule, ...] = ()
    site: SourcePlace | None = None
    """In a remote module, the call in the repo that leads to it."""

    @property
    def prefix(self) -> str:
        return "".join(f"module.{name}." for name in self.located.key)


def literal_request(call: CallBlock, caller: ModuleInTree) -> ModuleRequest | None:
    """Give a call's source and version, unless they must be evaluated."""
    if call.literal_source is None:
        return None
    return ModuleRequest((*caller.located.key, call.name), *call.literal_source)


class CallTree:
    def __init__(self, run: RootRun) -> None:
        self._run = run
        self._branches: dict[ModuleRequest, ModuleInTree | Missing] = {}
        self._checked: set[tuple[LoadedModule, SourcePlace | None]] = set()

    def follow(
        self, call: CallBlock, caller: ModuleInTree, request: ModuleRequest
    ) -> ModuleInTree | Missing:
        if request not in self._branches:
            self._branches[request] = self._find(call, caller, request)
        return self._branches[request]

    def check(self, top: ModuleInTree) -> None:
        """Check a module and those below it, each one once."""
        pending = [top]
        while pending:
            branch = pending.pop()
            module = branch.located.module
            if (module, branch.site) in self._checked:
                continue
            self._checked.add((module, branch.site))
            self._check_module(branch)
            for call in module.calls.values():
                request = literal_request(call, branch)
                if request and isinstance(
                    found := self.follow(call, branch, request), ModuleInTree
                ):
                    pending.append(found)

    def _find(
        self, call: CallBlock, caller: ModuleInTree, request: ModuleRequest
    ) -> ModuleInTree | Missing:
        if len(request.key) > MAX_CALL_DEPTH:
            return Missing(f"is past the limit of {MAX_CALL_DEPTH} nested calls")
        callers = (*caller.callers, caller.located.module)
        found = find_module(caller.located, request, self._run.options.find_remote)
        if isinstance(found, Located) and found.module in callers:
            found = _RECURSIVE
        if isinstance(found, Missing):
            if caller.site is None and request.source.startswith(LOCAL_PREFIXES):
                wanted = posixpath.normpath(f"{caller.located.module.directory}/{request.source}")
                self._run.results.paths_read.add(wanted)
            if found.is_error:
                fault = FoundProblem(call.place, call.address, f"the module {found.why}")
                is_absent = request.source.startswith(LOCAL_PREFIXES) and found is not _RECURSIVE
                self._report(caller, fault._replace(kind="file" if is_absent else "call"))
            return found
        for fault in call_faults(call, found.module):
            self._report(caller, fault)
        if request.source.startswith(LOCAL_PREFIXES):
            return ModuleInTree(found, callers, caller.site)
        self._run.files.mount(package_path(request.key), found.package)
        return ModuleInTree(found, callers, caller.site or call.place)

    def _check_module(self, branch: ModuleInTree) -> None:
        module = branch.located.module
        if branch.site is None:
            self._run.results.paths_read.add(module.directory)
            self._run.results.paths_read.update(module.paths, (file for file, _ in module.unloaded))
        if module not in _FAULTS:
            _FAULTS[module] = list(module_faults(module))
        for fault in _FAULTS[module]:
            self._report(branch, fault)
        for file, why in module.unloaded:
            self._leave_unread(branch, SourcePlace(file, 1), f"which {why}")
        for diagnostic in module.diagnostics:
            place = SourcePlace(diagnostic.file, diagnostic.line or 1)
            if diagnostic.summary in _LIMITS:
                self._leave_unread(branch, place, "which goes past the limit on nesting")
            elif _is_fatal(diagnostic):
                clause = f"{diagnostic.summary}. {diagnostic.detail}"
                kind: ProblemKind = "file" if diagnostic.severity == "error" else "value"
                self._report(branch, FoundProblem(place, "", clause, kind=kind))

    def _leave_unread(self, branch: ModuleInTree, place: SourcePlace, why: str) -> None:
        cause = Cause("outside", place.file, why)
        address = branch.prefix + place.file
        self._run.results.leave_open(
            Open(address, branch.site or place, "the blocks are in", cause)
        )

    def _report(self, branch: ModuleInTree, fault: FoundProblem) -> None:
        address = (branch.prefix + fault.address).removesuffix(".")
        self._run.results.report(fault._replace(address=address).seen_from(branch.site))


def _is_fatal(diagnostic: Diagnostic) -> bool:
    """A scan only warns where its facts stay whole. Terraform lets pass stray bytes in comments."""
    return diagnostic.severity == "error" or not diagnostic.summary.endswith("not UTF-8")
