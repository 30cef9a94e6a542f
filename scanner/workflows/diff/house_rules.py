"""Run the house rules on both sides of `diff --base`, over the roots that the change affects."""

from collections.abc import Container
from pathlib import Path

from scanner.analysis.repo.view import RepoView
from scanner.analysis.review.review import Review
from scanner.config.model import Config
from scanner.facts.store import facts_path
from scanner.facts.values_store import ValuesWriter, read_values, stamp_of, values_path
from scanner.files.writing import write_atomic
from scanner.repos.scratch import scratch_directory
from scanner.workflows.diff.reached_roots import RepoVersion
from scanner.workflows.expanding.expander import Expander
from scanner.workflows.house_rules import check_house_rules
from scanner.workflows.values.runs import add_root


def review_rules(review: Review, old: RepoView, new: RepoView, config: Config) -> None:
    checks = [check_house_rules([side], config) for side in (old, new)]
    review.add_house_rules(old, new, *checks)


def review_rules_on_values(
    review: Review, old: RepoVersion, new: RepoVersion, affected: Container[str], config: Config
) -> None:
    """The other roots are the same on both sides, so they have no finding to add."""
    with scratch_directory() as scratch:
        before = _with_values(*old, affected, config, scratch / "old")
        review_rules(review, before, _with_values(*new, affected, config, scratch / "new"), config)


def _with_values(
    repo: RepoView, expander: Expander, roots: Container[str], config: Config, out: Path
) -> RepoView:
    facts, writer = repo.facts, ValuesWriter()
    for root in repo.runnable:
        if root.path in roots:
            add_root(writer, expander, root)
    path = facts_path(out, facts.repo)
    stamp = stamp_of(facts, is_as_committed=False)
    write_atomic(values_path(path), writer.finish(facts.repo, stamp, None, []))
    return RepoView(facts, config.hygiene.weights, repo.snapshots, read_values(path, facts))
