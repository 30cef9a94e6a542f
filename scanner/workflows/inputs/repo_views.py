"""Read facts for a report, each repo with its stored instances."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.model import Snapshots
from scanner.config.model import Config
from scanner.facts.store import OnDuplicate, OnInvalid, read_repo_files, reporting
from scanner.facts.values_store import read_values


def read_views(
    paths: Sequence[Path],
    config: Config,
    snapshots: Snapshots,
    on_duplicate: OnDuplicate,
    on_invalid: OnInvalid | None = None,
) -> Iterator[RepoView]:
    """A repo whose instances `on_invalid` takes counts as not expanded."""
    for path, repo in read_repo_files(paths, on_invalid, on_duplicate):
        values = None
        with reporting(path, on_invalid):
            values = read_values(path, repo)
        yield RepoView(repo, config.hygiene.weights, snapshots, values)
        del repo, values  # Or they would stay in memory beside the next ones.
