"""Tell which stored facts belong to a listed org, since `--prune` may remove only those."""

import os
from collections.abc import Sequence
from pathlib import Path

from scanner.facts.runs import RunReport
from scanner.facts.store import facts_path
from scanner.repos.forges.model import RepoListing


def dropped(listing: RepoListing, earlier: Sequence[RunReport], out: Path) -> list[str]:
    """Give the repos that a list of URLs held before and no longer does, if they have facts.

    A list that shares no repo with the last one of its name is taken for another list.
    """
    listed = {repo.name.lower() for repo in listing.repos}
    before = {name for report in earlier for name in (*_names(report), *report.dropped)}
    if listed and listed.isdisjoint(map(str.lower, before)):
        return []
    left = (name for name in before if name.lower() not in listed)
    return sorted(name for name in left if os.path.isfile(facts_path(out, name)))


def held_by_others(listing: RepoListing, reports: Sequence[RunReport]) -> set[str]:
    """Give, in lower case, the repos that other lists and orgs had in their last run."""
    others = (report for report in reports if report.org.lower() != listing.org.lower())
    return {name.lower() for report in others for name in _names(report)}


def _names(report: RunReport) -> list[str]:
    return [run.repo for run in report.repos]
