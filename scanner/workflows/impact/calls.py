"""Judge each call of a module in one repo: expand its root as it is, and as it would be."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter, reporter_for
from scanner.analysis.changes.rows.environments import new_faults, value_changes
from scanner.analysis.impact.model import CallImpact
from scanner.analysis.impact.requirements import new_conflicts
from scanner.analysis.impact.verdicts import CallSite, judged
from scanner.analysis.repo.places import Place
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.expansion.results import Results
from scanner.expansion.run import Comparing
from scanner.facts.evaluated import EvaluatedRoot, Sides
from scanner.loader.calls import locate
from scanner.loader.packages import Missing, Package
from scanner.secrets.values import Secrets
from scanner.terraform.sources import parse_source
from scanner.terraform.terragrunt_source import parse_unit_source
from scanner.workflows.expanding.environments import versions_by_environment
from scanner.workflows.expanding.expander import NO_ENVIRONMENT
from scanner.workflows.expanding.root_versions import (
    RootVersion,
    as_evaluated_roots,
    mark_unsure_faults,
)
from scanner.workflows.impact.interface import interface_changes
from scanner.workflows.impact.outputs import (
    OutputWatcher,
    lost_outputs,
    output_change,
    split_outputs,
)
from scanner.workflows.impact.switching import Key, Met, Switchboard

_UNREACHED = "The call could not be evaluated. `tffacts expand` on its root says why."


class _Old(NamedTuple):
    side: RootVersion
    results: Results


class CallJudge:
    """Gives the new version to one call at a time, so no verdict depends on the other calls."""

    def __init__(self, repo: RepoView, code: Package, board: Switchboard, config: Config) -> None:
        self._repo, self._board, self._config = repo, board, config
        self._new_expander = partial(
            OutputWatcher, code, lambda: repo.facts.repo, config, board, uses_installed=True
        )
        self._expander = self._new_expander()
        self._units = {unit.path: unit for unit in repo.units}

    def of_root(self, directory: str) -> Iterator[CallImpact]:
        sides = versions_by_environment(self._expander, directory)
        for name, side in sides.items():
            old = _Old(side, side.expand(Comparing()))
            if name is None and len(sides) > 1 and old.results.unset:
                continue  # Beside named environments, it was only a guess.
            for met in sorted(self._board.met[directory].values(), key=lambda m: m.request.key):
                yield self._of_call(old, met)
            yield from self._unreached(old)
        self._expander.repo.forget(directory)

    def _unreached(self, old: _Old) -> Iterator[CallImpact]:
        """Give the calls that the facts show, where expanding the root did not get that far."""
        directory, name = old.side.directory, old.side.environment.name
        module = self._units.get(directory) or self._repo.by_path[directory]
        root = reporter_for(self._config.diff, self._repo.facts.repo, directory)
        for call in module.module_calls:
            key = () if directory in self._units else (call.name,)
            is_met = key in self._board.met[directory]
            if not is_met and self._board.module.covers_address(call.address):
                place, owners = Place(call.file, call.line), self._repo.owners_of(module)
                site = CallSite(
                    root.repo, directory, name, _address(key), call.version, owners, place
                )
                yield judged(site, [_undecided(root, site, _UNREACHED)])

    def _of_call(self, old: _Old, met: Met) -> CallImpact:
        directory, key = old.side.directory, met.request.key
        root = reporter_for(self._config.diff, self._repo.facts.repo, directory)
        site = self._site(old, met)
        with self._board.switching(directory, key):
            sides, now = _compared(old, old.side, key)
            if why := self._why_unknown(met):
                changes = [*new_faults(root, sides), _undecided(root, site, why)]
            else:
                changes = value_changes(root, [sides])
            changes += new_conflicts(root, sides, self._repo.by_path.get(directory), site)
        changes, outputs = split_outputs(changes)
        if why or _is_invalid(changes):
            return judged(site, changes)
        changes += interface_changes(root, site, key, old.results, now)
        outputs += lost_outputs(old.results, now)
        if outputs and directory in self._units and not _is_invalid(changes):
            changes += self._of_readers(directory, key)
        # Beside other changes, those of outputs are mostly their echo.
        changes = [each for each in changes if each.action != "unneeded"]
        return judged(site, changes or [output_change(root, each, site.place) for each in outputs])

    def _why_unknown(self, met: Met) -> str:
        """Say why a call can't be judged. Without its module, both sides would look unchanged."""
        sides = {"present": met.found, "new": self._board.find_new(met.request)}
        for name, found in sides.items():
            located = found if isinstance(found, Missing) else locate(found, met.request.key)
            if isinstance(located, Missing):
                return f"The module's {name} version {located.why}. {located.fix}".rstrip()
        return ""

    def _of_readers(self, unit: str, key: Key) -> Iterator[Change]:
        """Follow a change of a unit's outputs through the units that depend on it."""
        # An expander remembers each unit's outputs, so the new side needs its own.
        expander, changed, seen = self._new_expander(), [unit], {unit}
        for needed in changed:
            for reader in self._units:
                if reader not in seen and needed in self._expander.units.needed_by(reader):
                    seen.add(reader)
                    side = RootVersion(self._expander, reader, NO_ENVIRONMENT)
                    old = _Old(side, side.expand(Comparing()))
                    with self._board.switching(unit, key):
                        found = self._of_reader(old, side._replace(expander=expander))
                    changes, outputs = split_outputs(found)
                    changed += [reader] if outputs else []
                    yield from changes

    def _of_reader(self, old: _Old, new: RootVersion) -> list[Change]:
        sides, now = _compared(old, new, None)
        root = reporter_for(self._config.diff, self._repo.facts.repo, new.directory)
        # Only the outputs differ, so a new error in the reader's own files is a certain one.
        errors = [
            root.change("invalid", "error", "", Place(*place), f"{message}.")
            for place, message in now.suspected.items()
            if place not in old.results.suspected
        ]
        return errors or value_changes(root, [sides])

    def _site(self, old: _Old, met: Met) -> CallSite:
        request, module = met.request, self._repo.by_directory[old.side.directory]
        place, is_in_repo = _place_of(request.key, old.results)
        if request.key:
            source = parse_source(request.source, request.version)
        else:
            source = parse_unit_source(request.source, ".", request.version)
            calls = self._units[module.path].module_calls if module.path in self._units else ()
            place = next((Place(each.file, each.line) for each in calls), place)
        return CallSite(
            repo=self._repo.facts.repo,
            module=module.path,
            environment=old.side.environment.name,
            address=_address(request.key),
            version=source.version,
            owners=self._repo.owners_of(module),
            place=place,
            is_in_repo=is_in_repo,
        )


def _address(key: Key) -> str:
    return ".".join(f"module.{name}" for name in key)


def _place_of(key: Key, results: Results) -> tuple[Place, bool]:
    """Give the call, or if it is in a remote module, the one in the repo that leads to it."""
    modules = results.modules | results.idle_modules
    for depth in range(len(key), 0, -1):
        module, site = modules.get(key[: depth - 1], (None, None))
        if module:
            place = site or module.calls[key[depth - 1]].place
            return Place(*place), site is None and depth == len(key)
    return Place(), True


def _compared(old: _Old, new: RootVersion, key: Key | None) -> tuple[Sides, Results]:
    now = new.expand(Comparing({each.address: each.arguments for each in old.results.instances}))
    secrets = Secrets()
    before, after = as_evaluated_roots([old, (new, now)], secrets)
    assert after
    after = mark_unsure_faults(new, now, after)
    if key is not None:
        after = _as_editable(after, key, now)
    return Sides(new.environment.name, before, after, [], secrets.is_secret), now


def _as_editable(root: EvaluatedRoot, key: Key, results: Results) -> EvaluatedRoot:
    """Treat the new version as part of the repo, so that fixes can be suggested for it.

    The remote modules that it calls stay remote.
    """
    top = tuple(f"module.{name}" for name in key)
    inner = [f"{address}." for address in results.calls if address.count("module.") > len(key)]

    def is_own(names: tuple[str, ...]) -> bool:
        return names[: len(top)] == top and not f"{'.'.join(names)}.".startswith(tuple(inner))

    def again(kept_from: Mapping[str, str]) -> EvaluatedRoot:
        assert root.again
        return _as_editable(root.again(kept_from), key, results)

    sites = {names: spot for names, spot in root.sites.items() if not is_own(names)}
    return root._replace(sites=sites, again=root.again and again)


def _is_invalid(changes: Sequence[Change]) -> bool:
    return any(each.action == "invalid" for each in changes)


def _undecided(root: RootReporter, site: CallSite, why: str) -> Change:
    return root.change("undecided", "warning", site.address, site.place, why)
