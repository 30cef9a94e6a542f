"""Find the findings that only one side has, allowing for directories that moved."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from scanner.analysis.changes.root_pairs import pair_roots, pair_up
from scanner.analysis.findings.model import Finding, Identity
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module

MovedDirectories = dict[tuple[str, str], str]
"""The new path of each directory that moved, by its repo in lower case and its old path."""


def moved_directories(old: RepoView, new: RepoView) -> MovedDirectories:
    """Follow roots and units by their state, and other directories by what they declare."""
    if old.by_directory.keys() == new.by_directory.keys():
        return {}
    pairs = [*pair_roots(old, new), *pair_up(old, old.units, new, new.units)]
    paths = {before.path: after.path for before, after in pairs if before and after}
    gone = _by_shape(old, new.by_directory.keys() | paths.keys())
    come = _by_shape(new, old.by_directory.keys() | set(paths.values()))
    for shape, before in gone.items():
        if len(before) == len(come.get(shape, ())):
            paths.update(zip(before, come[shape], strict=True))
    repo = old.facts.repo.lower()
    return {(repo, before): after for before, after in paths.items() if before != after}


def _by_shape(repo: RepoView, but: set[str]) -> dict[Hashable, list[str]]:
    paths = defaultdict(list)
    for path, module in repo.by_directory.items():
        if path not in but:
            paths[_shape(module)].append(path)
    return paths


def _shape(module: Module) -> Hashable:
    resources = frozenset((each.type, each.name) for each in module.resources)
    return module.kind, resources, frozenset(call.name for call in module.module_calls)


def unmatched(
    old: Iterable[Finding], new: Iterable[Finding], moves: MovedDirectories
) -> tuple[list[Finding], list[Finding]]:
    """Give the findings that only the old side has, and those that only the new side has."""
    before = [(_identity(each, moves), each) for each in old]
    after = [(_identity(each, {}), each) for each in new]
    kept = {key for key, _ in before} & {key for key, _ in after}
    return (
        [each for key, each in before if key not in kept],
        [each for key, each in after if key not in kept],
    )


def _identity(finding: Finding, moves: MovedDirectories) -> Identity:
    rule, repo, module, subject = finding.identity
    if subject == finding.file:
        subject = subject.removeprefix(f"{module}/")
    return rule, repo, moves.get((repo, module), module), subject
