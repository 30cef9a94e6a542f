"""Compare values for `diff --base`: choose the roots to expand, and list what no root reads."""

from collections.abc import Callable, Sequence
from functools import cached_property
from posixpath import dirname

from msgspec.structs import replace

from scanner.analysis.changes.report import Affected, Diff, sort_changes
from scanner.analysis.changes.reporter import reporter_for
from scanner.analysis.changes.root_pairs import RootPair
from scanner.analysis.changes.rows.other_inputs import environments_changed
from scanner.analysis.changes.rows.unread_changes import submodule_changes, unread_changes
from scanner.analysis.repo.view import RepoView
from scanner.analysis.review.review import Review
from scanner.config.model import Config
from scanner.expansion.run import Comparing
from scanner.facts.evaluated import Sides
from scanner.loader.environment_files import OWN_CONFIG
from scanner.loader.packages import Package
from scanner.repos.tree import as_text
from scanner.secrets.values import Secrets
from scanner.workflows.diff.changed_files import ChangedFiles
from scanner.workflows.diff.house_rules import review_rules_on_values
from scanner.workflows.diff.reached_roots import RepoVersion, reachable
from scanner.workflows.diff.trees import ChangeTrees
from scanner.workflows.expanding.environments import (
    ByName,
    pair_environments,
    versions_by_environment,
)
from scanner.workflows.expanding.expander import Expander
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.expanding.root_versions import (
    RootVersion,
    as_evaluated_roots,
    mark_unsure_faults,
)

OnProgress = Callable[[int, int], None]


def review_values(
    old: RepoView,
    new: RepoView,
    trees: ChangeTrees,
    config: Config,
    remote: RemoteModules,
    on_fetch: OnProgress,
) -> Diff:
    def expander(repo: Package) -> Expander:
        return Expander(repo, lambda: new.facts.repo, config, remote, uses_installed=False)

    before, after = expander(trees.old), expander(trees.new)
    values = _Values((old, before), (new, after), trees.changed)
    roots = [(repo, path) for repo in (trees.old, trees.new) for path in sorted(values.reached)]
    remote.prefetch(roots, on_fetch)
    review = Review(config)
    review.add(old, new, values.evaluate)
    if config.rules and trees.changed.paths:
        review_rules_on_values(review, (old, before), (new, after), values.touched, config)
    diff, rules = review.result(), reporter_for(config.diff, new.facts.repo)
    compared = old.by_directory.keys() | new.by_directory.keys()
    unread = list(map(as_text, values.unread))
    changes = [
        *diff.changes,
        *unread_changes(rules, unread, compared),
        *submodule_changes(rules, values.affected, trees.submodules),
    ]
    if trees.changed.paths > {OWN_CONFIG} and (
        before.environments.entries != after.environments.entries
    ):
        changes.append(
            environments_changed(reporter_for(config.diff, new.facts.repo, "."), OWN_CONFIG)
        )
    affected = sorted(values.affected, key=lambda each: (each.module, each.environment or ""))
    return replace(diff, changes=sort_changes(changes), affected=affected, unread=unread)


class _Values:
    def __init__(self, old: RepoVersion, new: RepoVersion, changed: ChangedFiles) -> None:
        self._old, self._new, self._changed = old, new, changed
        self.affected: list[Affected] = []
        self.touched: set[str] = set()
        """The roots that read a changed file, by their directories on both sides."""
        self._read: set[str] = set()

    @cached_property
    def reached(self) -> set[str]:
        """The directories of the modules that the change may reach."""
        if not self._changed.paths:
            return set()
        return reachable(self._old, self._new, self._changed)

    @property
    def unread(self) -> list[str]:
        """Give the changed files that no root read. Call it after every root is evaluated."""
        return sorted(self._changed.paths - self._read)

    def evaluate(self, pair: RootPair, is_unit: bool) -> Sequence[Sides] | None:
        sides = self._evaluate(pair, is_unit)
        if sides is None or sides:
            self.touched.update(module.path for module in pair if module)
        return sides

    def _evaluate(self, pair: RootPair, is_unit: bool) -> Sequence[Sides] | None:
        """What a unit reads can't be told without evaluating it, so every one is."""
        before, after = (module.path if module else None for module in pair)
        if not (self._changed.paths if is_unit else self.reached & {before, after}):
            return ()
        olds, news = (
            versions_by_environment(self._old[1], before),
            versions_by_environment(self._new[1], after),
        )
        if (pairs := pair_environments(olds, news)) is None:
            self._take_as_affected(after or "", olds, news)
            return None
        expanded = [_Expanded(*each) for each in pairs]
        expanded = [each for each in expanded if len(expanded) == 1 or not each.is_incomplete]
        all_sides = []
        if any(self._may_differ(each) for each in expanded):
            all_sides = [self._compared(each) for each in expanded]
        for (_, expander), directory in ((self._old, before), (self._new, after)):
            expander.repo.forget(directory or "")
        for sides in all_sides:
            self._read.update(sides.because)
            if sides.because and after and sides.new:
                self.affected.append(Affected(after, sides.environment, sides.because))
        return all_sides if any(sides.because for sides in all_sides) else ()

    def _may_differ(self, expanded: "_Expanded") -> bool:
        """If the old side met no change, and no new file, the new side would give the same."""
        if not (expanded.old and expanded.new and expanded.was):
            return True
        looked_at = expanded.was.paths_read.union(expanded.new.environment.paths)
        return bool(self._changed.among(looked_at)) or not looked_at.isdisjoint(
            self._changed.directories
        )

    def _take_as_affected(self, directory: str, olds: ByName, news: ByName) -> None:
        sides = (*olds.values(), *news.values())
        because = self._changed.among(path for side in sides for path in side.environment.paths)
        because |= {path for path in self._changed.paths if (dirname(path) or ".") == directory}
        self._read.update(because)
        self.affected += [Affected(directory, name, sorted(because)) for name in news]

    def _compared(self, expanded: "_Expanded") -> Sides:
        name, old, new, was = expanded.name, expanded.old, expanded.new, expanded.was
        before = {each.address: each.arguments for each in was.instances} if was else {}
        now = new and new.expand(Comparing(before))
        because = self._changed.among(
            path for each in (was, now) if each for path in each.paths_read
        )
        secrets = Secrets()
        old_root, new_root = as_evaluated_roots(
            [(old, was) if old and was else None, (new, now) if new and now else None], secrets
        )
        if new and now and new_root:
            new_root = mark_unsure_faults(new, now, new_root)
        return Sides(name, old_root, new_root, sorted(because), secrets.is_secret)


class _Expanded:
    def __init__(self, name: str | None, old: RootVersion | None, new: RootVersion | None) -> None:
        self.name, self.old, self.new = name, old, new
        self.was = old.expand(Comparing()) if old else None

    @property
    def is_incomplete(self) -> bool:
        """Whether it is a run with no environment, in which a required variable has no value."""
        return self.name is None and bool(self.was and self.was.unset)
