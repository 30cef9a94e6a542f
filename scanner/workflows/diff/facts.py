"""Compare two sets of facts."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from scanner.analysis.changes.report import Diff
from scanner.analysis.repo.view import RepoView
from scanner.analysis.review.review import Review, may_differ
from scanner.config.model import Config
from scanner.facts.meta import snapshots_directory
from scanner.facts.store import OnDuplicate
from scanner.workflows.diff.house_rules import review_rules
from scanner.workflows.inputs.repo_views import read_views
from scanner.workflows.inputs.snapshots import load_snapshots

Sides = tuple[RepoView | None, RepoView | None]


def diff_facts(
    old: Path, new: Path, config: Config, snapshots: Path | None, on_duplicate: OnDuplicate
) -> Diff:
    """One snapshot serves both sides, so that a release made in between is no change."""
    holder = new if snapshots_directory([new]).is_dir() else old
    known = load_snapshots([holder], snapshots)

    review = Review(config)
    before, after = (read_views([path], config, known, on_duplicate) for path in (old, new))
    for was, now in _paired(before, after):
        if was and now:
            renamed = replace(was.facts, repo=now.facts.repo)
            was = RepoView(renamed, config.hygiene.weights, known, was.values)
        review.add(was, now)
        if was and now and config.rules and may_differ(was, now):
            review_rules(review, was, now, config)
    return review.result()


def _paired(old: Iterator[RepoView], new: Iterator[RepoView]) -> Iterator[Sides]:
    """Pair by name, or whatever their names if each side is one repo."""
    first_old, first_new = list(islice(old, 2)), list(islice(new, 2))
    if len(first_old) == len(first_new) == 1:
        return iter([(first_old[0], first_new[0])])
    return _by_name(chain(first_old, old), chain(first_new, new))


def _by_name(old: Iterator[RepoView], new: Iterator[RepoView]) -> Iterator[Sides]:
    """Both come in order of their names in lower case."""
    was = next(old, None)
    for now in new:
        while was and was.facts.repo.lower() < now.facts.repo.lower():
            yield was, None
            was = next(old, None)
        if was and was.facts.repo.lower() == now.facts.repo.lower():
            yield was, now
            was = next(old, None)
        else:
            yield None, now
    yield from ((each, None) for each in chain([was], old) if each)
