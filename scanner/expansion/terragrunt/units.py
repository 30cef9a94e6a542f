"""Expand a repo's Terragrunt units, each after those that it depends on."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from scanner.expansion.inputs import Input
from scanner.expansion.results import Results
from scanner.expansion.run import Comparing, ExpansionOptions
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.detection import Finder
from scanner.expansion.terragrunt.outputs import OF_UNIT, outputs_of, unknown_outputs
from scanner.expansion.terragrunt.overlay import ContentOrigin
from scanner.expansion.terragrunt.run import TerragruntRepo, UnitRun
from scanner.expansion.terragrunt.settings import dependency_blocks, dependency_target
from scanner.expansion.terragrunt.stacks import Component, Stacks
from scanner.expansion.terragrunt.undecided import members_of, with_secrets_marked, without_source
from scanner.expansion.terragrunt.unit import expand_unit, module_source
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.lang.values import Value
from scanner.loader.calls import Fetched
from scanner.loader.packages import Missing, Package
from scanner.repos.tree import join
from scanner.terraform.file_names import UNIT_FILES

MAX_CHAIN = 50
_ENDLESS = f"whose dependencies form a cycle, or a chain of over {MAX_CHAIN}"


class _Outputs(NamedTuple):
    value: Value
    paths: set[str]


class Units:
    def __init__(self, repo: Package, options_for: Callable[[str], ExpansionOptions]) -> None:
        """`options_for` takes a unit's directory."""
        self._options_for = options_for
        self._repo = TerragruntRepo(repo)
        self._repo.outputs = self._read_outputs
        self._stacks = Stacks(self._repo, lambda at, request: options_for(at).find_remote(request))
        self._finder = Finder(self._repo, self._stacks)
        self._outputs: dict[str, _Outputs] = {}
        self._early: dict[str, Results] = {}
        """Those that were expanded as dependencies, until they are asked for."""
        self._under_way: set[str] = set()
        self._needs: dict[str, list[str]] = {}
        self._heights: dict[str, int] = {}
        self._sourced: set[str] = set()
        """Those that `sources` has given, and won't give again."""

    def among(self, hcl_files: Sequence[str]) -> list[str]:
        """Give the directories of the units that these files define, or generate from a stack."""
        self._repo.files.expect(hcl_files)
        return list(self._finder.find(hcl_files))

    def is_unit(self, directory: str) -> bool:
        return self._finder.is_unit(directory)

    def config(self, directory: str) -> TerragruntConfig | None:
        return self._finder.config(directory)

    def sources(self, directory: str) -> Iterator[tuple[str, Fetched | str]]:
        """Give a unit and all that it depends on, each with its module, if that is at hand."""
        pending = [directory]
        while pending:
            if (unit := pending.pop()) in self._sourced:
                continue
            self._sourced.add(unit)
            pending += self.needed_by(unit)
            if config := self._finder.config(unit):
                found = resolved(partial(module_source, config, self._options_for(unit)))
                if isinstance(found, Fetched | str):
                    yield unit, found

    def expand(
        self, directory: str, inputs: Sequence[Input], workspace: str | None
    ) -> Results | Missing:
        """`inputs` are the user's, and override the unit's own."""
        options = self._options_for(directory)._replace(workspace=workspace)
        if _is_plain(inputs, options) and directory in self._early:
            return self._early.pop(directory)
        return self._expand(directory, inputs, options) or Missing("is not a Terragrunt unit")

    def _expand(
        self, directory: str, inputs: Sequence[Input], options: ExpansionOptions
    ) -> Results | None:
        self._under_way.add(directory)
        try:
            # Here the stack is shallow, which it is not in the midst of an expression.
            needed = [self._outputs_of(each) for each in self.needed_by(directory)]
            results = self._expand_alone(directory, inputs, options)
        finally:
            self._under_way.discard(directory)
        if results is None:
            return None
        results.paths_read.update(*(each.paths for each in needed))
        if _is_plain(inputs, options) and directory not in self._outputs:
            value = resolved(lambda: outputs_of(results, directory))
            if value is None:
                value = unknown_outputs(directory, "which is past a limit of tffacts")
            self._outputs[directory] = _Outputs(value, set(results.paths_read))
        return results

    def _expand_alone(
        self, directory: str, inputs: Sequence[Input], options: ExpansionOptions
    ) -> Results | None:
        component, files = self._stacks.components.get(directory), self._repo.files
        chain = list(component.chain()) if component else []
        # The outermost block whose source is not in the repo stands for all that it brings.
        site = next((c.source.place for c in reversed(chain) if not self._is_in_repo(c)), None)
        if component and isinstance(component.origin, Missing):
            results = without_source(component.source, component.origin)
            results.named = with_secrets_marked(members_of(component.values), component.run)
        elif config := self._finder.config(directory):
            results = expand_unit(config, inputs, options, site)
            results.paths_read |= files.in_repo(config.run.paths)
        else:
            return None
        for each in chain:
            results.paths_read |= files.in_repo(each.run.paths)
        for address, open in results.undecided.items():
            if OF_UNIT in open.cause.subject and open.cause.kind in ("variable", "workspace"):
                open = open._replace(fix="Set it in that unit's files.")
            if site and results.root is None:
                open = open._replace(place=site)
            results.undecided[address] = open
        return results

    def _is_in_repo(self, component: Component) -> bool:
        origin = component.origin
        return isinstance(origin, ContentOrigin) and origin.package is self._repo.files.repo

    def _read_outputs(self, unit: str, reader: UnitRun) -> Value:
        value, paths = self._outputs_of(unit)
        reader.paths |= paths
        return value

    def _outputs_of(self, unit: str) -> _Outputs:
        why = _ENDLESS
        if self._height(unit) < MAX_CHAIN:
            # A file that a unit reads can have dependencies too, which no height counts.
            has_room = unit not in self._under_way and len(self._under_way) <= MAX_CHAIN
            if has_room and unit not in self._outputs:
                why = "which is missing"
                if results := self._expand(unit, (), self._options_for(unit)):
                    self._early[unit] = results
            if unit in self._outputs:
                return self._outputs[unit]
        return _Outputs(unknown_outputs(unit, why), {join(unit, name) for name in UNIT_FILES})

    def needed_by(self, unit: str) -> list[str]:
        if unit not in self._needs:
            self._needs[unit] = []
            self._stacks.generate_above(unit)
            config = self._finder.config(unit)
            found = resolved(partial(dependency_blocks, config)) if config else None
            targets = [resolved(partial(dependency_target, b)) for b in (found or {}).values()]
            self._needs[unit] = list(filter(None, targets))
        return self._needs[unit]

    def _height(self, top: str) -> int:
        """Give the length of the longest chain of dependencies, with no unit being expanded."""
        heights, pending = self._heights, [(top, False)]
        while pending:
            unit, is_ready = pending.pop()
            if is_ready:
                heights[unit] = max((heights[each] + 1 for each in self._needs[unit]), default=0)
            elif unit not in heights:
                heights[unit] = MAX_CHAIN  # So it is to whatever leads back to it.
                pending += [(unit, True), *((each, False) for each in self.needed_by(unit))]
        return heights[top]


def _is_plain(inputs: Sequence[Input], options: ExpansionOptions) -> bool:
    """Whether a unit is expanded just as it would be for those that depend on it."""
    return not (inputs or options.workspace) and options.comparing in (None, Comparing())
