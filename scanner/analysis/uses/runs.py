"""What a module call comes to when its roots are run: environments, instances, or nothing."""

from functools import cached_property
from typing import NamedTuple

from scanner.analysis.view import RepoView
from scanner.facts.model import Module, ModuleCall
from scanner.facts.values import StoredCall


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
        return Runs(
            disabled=is_off or (not live and all(run.is_sure for run in runs)),
            environments=sorted({run.environment for run in live if run.environment}),
            instances=sum(run.call.instances for run in runs),
            instances_undecided=sum(run.call.undecided for run in runs),
        )

    @cached_property
    def _runs(self) -> dict[tuple[str, str], list[_Run]]:
        runs: dict[tuple[str, str], list[_Run]] = {}
        for root in self._repo.values.roots if self._repo.values else ():
            for call in root.calls:
                run = _Run(root.environment, call, is_sure=not root.unset)
                runs.setdefault((call.module, call.name), []).append(run)
        return runs
