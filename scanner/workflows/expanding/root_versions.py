"""Expand a root on both sides of a change, and hand the results to the analysis as data."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from scanner.expansion.comparable import Comparable
from scanner.expansion.ignoring import ignored_paths
from scanner.expansion.inputs import Input
from scanner.expansion.results import Open, Results
from scanner.expansion.run import Comparing
from scanner.facts import model
from scanner.facts.evaluated import EvaluatedRoot
from scanner.lang.values import Cause
from scanner.loader.bodies import SourcePlace
from scanner.loader.environments import LoadedEnvironment
from scanner.loader.module import LoadedModule
from scanner.loader.packages import Missing
from scanner.scan.module import ModuleFiles, read_module
from scanner.scan.settings import Settings
from scanner.secrets.values import Secrets
from scanner.workflows.expanding.expander import Expander

_FACTS: WeakKeyDictionary[LoadedModule, model.Module] = WeakKeyDictionary()


class RootVersion(NamedTuple):
    """One root in one environment, in one version of its repo."""

    expander: Expander
    directory: str
    environment: LoadedEnvironment
    inputs: Sequence[Input] = ()
    workspace: str | None = None

    def expand(self, comparing: Comparing | None) -> Results:
        others = comparing and Comparing()
        self.expander.comparing = lambda at: comparing if at == self.directory else others
        results = self.expander.expand(
            self.directory, self.environment, self.inputs, self.workspace
        )
        if isinstance(results, Missing):
            cause = Cause("outside", self.directory, f"which {results.why}")
            results, gap = (
                Results(None),
                Open("the root", SourcePlace("", 0), "its code is in", cause),
            )
            results.leave_open(gap)
        results.paths_read.update(self.environment.paths)
        return results


def as_evaluated_roots(
    sides: Sequence[tuple[RootVersion, Results] | None], secrets: Secrets
) -> list[EvaluatedRoot | None]:
    """Turn one expansion, or an old and a new one, into the records that are compared.

    The new one has assumed that `ignore_changes` keeps the old values at the same address. Its
    `again` expands it anew once the moves are known.
    """
    names = {side.directory for side, _ in filter(None, sides)}
    converted = [each and Comparable(each[1], secrets, names) for each in sides]
    old, new = sides[0], sides[-1]
    if len(sides) == 1 or not (old and new and converted[0] and converted[1]):
        return [
            _root(side[0], each, {}) if side and each else None
            for side, each in zip(sides, converted, strict=True)
        ]
    before = {each.address: each.arguments for each in old[1].instances}

    def again(kept_from: Mapping[str, str]) -> EvaluatedRoot:
        results = new[0].expand(Comparing({now: before[was] for now, was in kept_from.items()}))
        root = _root(new[0], Comparable(results, secrets, names), kept_from)
        return mark_unsure_faults(new[0], results, root)._replace(again=again)

    ignoring = (each.address for each in new[1].instances if ignored_paths(each.resource))
    in_place = {address: address for address in ignoring if address in before}
    return [
        _root(old[0], converted[0], {}),
        _root(new[0], converted[1], in_place)._replace(again=again),
    ]


def _root(side: RootVersion, comparable: Comparable, kept_from: Mapping[str, str]) -> EvaluatedRoot:
    root = comparable.root(partial(_facts_of, settings=side.expander.settings), kept_from)
    return root._replace(kept_from=kept_from)


def mark_unsure_faults(side: RootVersion, results: Results, root: EvaluatedRoot) -> EvaluatedRoot:
    """Where a required variable has no value, whatever gives it one may override defaults too.

    A problem is then sure only if it is still there when the defaults are unknown.
    """
    if not (results.unset and root.faults):
        return root
    sure = side.expand(Comparing(doubts_defaults=True)).problems
    faults = zip(root.faults, results.problems, strict=True)
    return root._replace(faults=[fault._replace(is_sure=key in sure) for fault, key in faults])


def _facts_of(module: LoadedModule, settings: Settings) -> model.Module:
    if module not in _FACTS:
        _FACTS[module] = read_module(
            ModuleFiles(module.directory, dict(module.contents), []), settings
        )
    return _FACTS[module]
