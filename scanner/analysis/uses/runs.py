"""What a module call gives when its roots are expanded: its environments and instances."""

from functools import cached_property
from typing import NamedTuple

from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module, ModuleCall
from scanner.facts.values import StoredCall, StoredRoot


class Runs(NamedTuple):
    disabled: bool
    environments: list[str] = []
    instances: int | None = None
    instances_undecided: int | None = None


class _Run(NamedTuple):
    environment: str | None
    call: StoredCall
    is_sure: bool
    """False if the root lacks a required variable: whatever gives it may override defaults too."""


class CallRuns:
    def __init__(self, repo: RepoView) -> None:
        self._repo = repo

    def of(self, module: Module, call: ModuleCall) -> Runs:
        """Facts alone know of a literal `count = 0`. Stored instances know of any other."""
        is_off = bool(module.details and f"module.{call.name}" in module.details.disabled)
        runs = self._runs.get((module.path, call.name))
        if not runs:
            return Runs(is_off)
        live = [run for run in runs if run.call.copies != 0]
        unfinished = [] if is_off else self._unfinished_runs(module.path)
        environments = {run.environment for run in live} | {root.environment for root in unfinished}
        return Runs(
            disabled=is_off or (not live and not unfinished and all(run.is_sure for run in runs)),
            environments=sorted(filter(None, environments)),
            instances=sum(run.call.instances for run in runs),
            instances_undecided=sum(run.call.undecided for run in runs) + len(unfinished),
        )

    def _unfinished_runs(self, directory: str) -> list[StoredRoot]:
        """Give the runs whose expansion stopped before this directory, and so missed its calls."""
        if not self._stopped_at:
            return []
        above = self._repo.with_callers([directory])
        return [root for path in above for root in self._stopped_at.get(path, ())]

    @cached_property
    def _stopped_at(self) -> dict[str, list[StoredRoot]]:
        """By directory, the runs that may call it but could not expand it."""
        targets = {
            (module.path, call.name): call.address
            for module, call in self._repo.calls()
            if call.source_kind == "local"
        }
        stopped: dict[str, list[StoredRoot]] = {}
        for root in self._repo.values.roots if self._repo.values else ():
            entered = {call.module for call in root.calls}
            if root.undecided and not entered:
                stopped.setdefault(root.module, []).append(root)
            for call in root.calls:
                target = targets.get((call.module, call.name))
                if target and (call.copies is None or (call.undecided and target not in entered)):
                    stopped.setdefault(target, []).append(root)
        return stopped

    @cached_property
    def _runs(self) -> dict[tuple[str, str], list[_Run]]:
        runs: dict[tuple[str, str], list[_Run]] = {}
        for root in self._repo.values.roots if self._repo.values else ():
            for call in root.calls:
                run = _Run(root.environment, call, is_sure=not root.unset)
                runs.setdefault((call.module, call.name), []).append(run)
        return runs
