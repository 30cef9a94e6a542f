"""Expand a repo's Terragrunt units, each after those that it depends on."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from scanner.configuration.constants import Allowance
from scanner.configuration.packages import Missing, Package
from scanner.expansion.inputs import Input
from scanner.expansion.results import Results
from scanner.expansion.run import Options
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.finding import Finder
from scanner.expansion.terragrunt.merging import known_members
from scanner.expansion.terragrunt.outputs import OF_UNIT, outputs_of, unknown_outputs
from scanner.expansion.terragrunt.overlay import Origin
from scanner.expansion.terragrunt.run import Repo, Run
from scanner.expansion.terragrunt.stacks import Component, Stacks
from scanner.expansion.terragrunt.unit import expand_unit, without_source
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.lang.budget import STEPS_FOR_ALL, STEPS_FOR_ONE
from scanner.lang.values import Unknown, Value

MAX_CHAIN = 50
_ENDLESS = f"whose dependencies form a cycle, or a chain of over {MAX_CHAIN}"


class _Outputs(NamedTuple):
    value: Value
    paths: set[str]


class Units:
    def __init__(self, repo: Package, options_for: Callable[[str], Options]) -> None:
        """`options_for` takes a unit's directory."""
        self._options_for = options_for
        allowance = partial(Allowance, STEPS_FOR_ONE, STEPS_FOR_ALL)
        self._repo = Repo(repo, sees_root=True, allowance=allowance)
        self._repo.outputs = self._read_outputs
        self._stacks = Stacks(self._repo, lambda at, request: options_for(at).find_remote(request))
        self._finder = Finder(self._repo, self._stacks)
        self._outputs: dict[str, _Outputs] = {}
        self._early: dict[str, Results] = {}
        """Those that were expanded as dependencies, until they are asked for."""
        self._under_way: set[str] = set()
        self._needs: dict[str, list[str]] = {}
        self._heights: dict[str, int] = {}

    def among(self, hcl_files: Sequence[str]) -> list[str]:
        """Give the directories of the units that these files define, or generate from a stack."""
        self._repo.files.expect(hcl_files)
        return list(self._finder.find(hcl_files))

    def is_unit(self, directory: str) -> bool:
        return self._finder.is_unit(directory)

    def expand(
        self, directory: str, inputs: Sequence[Input], workspace: str | None
    ) -> Results | Missing:
        """`inputs` are the user's, and override the unit's own."""
        if not (inputs or workspace) and directory in self._early:
            return self._early.pop(directory)
        return self._expand(directory, inputs, workspace) or Missing("is no Terragrunt unit")

    def _expand(
        self, directory: str, inputs: Sequence[Input] = (), workspace: str | None = None
    ) -> Results | None:
        self._stacks.generate_above(directory)
        self._under_way.add(directory)
        try:
            # Here the stack is shallow, which it is not in the midst of an expression.
            for needed in self._needed_by(directory):
                self._outputs_of(needed)
            results = self._expand_alone(directory, inputs, workspace)
        finally:
            self._under_way.discard(directory)
        if results and not (inputs or workspace):
            value = resolved(lambda: outputs_of(results, directory))
            unread = unknown_outputs(directory, "which is past a limit of tffacts")
            self._outputs[directory] = _Outputs(
                unread if value is None else value, results.paths_read
            )
        return results

    def _expand_alone(
        self, directory: str, inputs: Sequence[Input], workspace: str | None
    ) -> Results | None:
        component, files = self._stacks.components.get(directory), self._repo.files
        chain = list(component.chain()) if component else []
        sites = [each.source.place for each in chain if not self._is_in_repo(each)]
        config = self._finder.config(directory)
        if component and isinstance(component.origin, Missing):
            results = without_source(component.source, component.origin)
            results.undecided = {
                a: o._replace(place=sites[-1]) for a, o in results.undecided.items()
            }
            results.named += known_members(component.values).items()
            if isinstance(component.values, Unknown):
                results.named.append(("values", component.values))
        elif config:
            options = self._options_for(directory)._replace(workspace=workspace)
            results = expand_unit(config, inputs, options, sites[-1] if sites else None)
            results.paths_read |= files.in_repo(config.run.paths)
        else:
            return None
        for each in chain:
            results.paths_read |= files.in_repo(each.run.paths)
        for address, open in results.undecided.items():
            if OF_UNIT in open.cause.subject and open.cause.kind in ("variable", "workspace"):
                results.undecided[address] = open._replace(fix="Set it in that unit's files.")
        return results

    def _is_in_repo(self, component: Component) -> bool:
        origin = component.origin
        return isinstance(origin, Origin) and origin.package is self._repo.files.repo

    def _read_outputs(self, unit: str, reader: Run) -> Value:
        value, paths = self._outputs_of(unit)
        reader.paths |= paths
        return value

    def _outputs_of(self, unit: str) -> _Outputs:
        is_endless = unit in self._under_way or len(self._under_way) > MAX_CHAIN
        if self._height(unit) >= MAX_CHAIN or (is_endless and unit not in self._outputs):
            return _Outputs(unknown_outputs(unit, _ENDLESS), {unit})
        if unit not in self._outputs and (results := self._expand(unit)):
            self._early[unit] = results
        return self._outputs.get(unit) or _Outputs(
            unknown_outputs(unit, "which is missing"), {unit}
        )

    def _needed_by(self, unit: str) -> list[str]:
        if unit not in self._needs:
            self._needs[unit] = []
            self._stacks.generate_above(unit)
            config = self._finder.config(unit)
            found = config and resolved(partial(settings.dependency_blocks, config))
            targets = (
                resolved(partial(settings.dependency_target, b)) for b in (found or {}).values()
            )
            self._needs[unit] = [each for each in targets if each]
        return self._needs[unit]

    def _height(self, top: str) -> int:
        """Give the length of the longest chain of dependencies, with no unit being expanded."""
        pending = [(top, False)]
        while pending:
            unit, is_ready = pending.pop()
            if is_ready:
                self._heights[unit] = max(
                    (self._heights[n] + 1 for n in self._needs[unit]), default=0
                )
            elif unit not in self._heights:
                self._heights[unit] = MAX_CHAIN  # So it is to whatever leads back to it.
                pending += [(unit, True), *((each, False) for each in self._needed_by(unit))]
        return self._heights[top]
