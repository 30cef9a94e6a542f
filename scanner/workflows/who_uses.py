"""Search a facts directory for the uses of one thing."""

from pathlib import Path

from scanner.analysis.uses.filters import parse_filters
from scanner.analysis.uses.model import Usage, UseKind
from scanner.analysis.uses.query import Query
from scanner.analysis.uses.search import find_uses
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.facts.store import OnDuplicate
from scanner.terraform.sources import alias_table
from scanner.workflows.inputs.repo_views import read_views
from scanner.workflows.inputs.snapshots import load_snapshots


def who_uses(
    text: str,
    facts: Path,
    config: Config,
    *,
    kind: UseKind | None,
    constraint: str | None,
    behind: int | None,
    snapshots: Path | None,
    on_duplicate: OnDuplicate,
    certain: bool = False,
) -> Usage:
    if not text.strip():
        raise InputError("QUERY is empty. Give a module, a provider, a resource type or a state.")
    filters = parse_filters(constraint, behind, certain)
    known = load_snapshots([facts], snapshots, with_providers=False)
    if behind is not None and not known.catalog.has_snapshot:
        raise InputError(
            f"--behind needs a release snapshot, and {snapshots or facts} has none. "
            f"Run 'tffacts releases {facts}' first."
        )
    repos = read_views([facts], config, known, on_duplicate)
    return find_uses(repos, Query(text, alias_table(config.modules.aliases)), kind, filters)
