"""Compare a checkout, or one of its commits, with the commit that it branched from."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.changes.report import Diff, Revisions
from scanner.analysis.findings.model import NO_VALUES
from scanner.analysis.repo.view import RepoView
from scanner.analysis.review.review import Review, within
from scanner.analysis.snapshots.model import NO_SNAPSHOTS
from scanner.config.forge_sites import configured_sites
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.files.reading import MAX_FILE_BYTES
from scanner.repos.blobs import Blobs
from scanner.repos.checkout import Checkout, origin_url, repo_name
from scanner.repos.commit import Commit, empty_commit
from scanner.repos.edited import Edited
from scanner.repos.git import GitError, LocalRepo
from scanner.repos.head import head_commit, list_commit, read_index
from scanner.repos.history import commit_of, find_repo, left_out, merge_base
from scanner.repos.tree import Unread
from scanner.repos.worktree import WorkTree
from scanner.scan.layout import is_read
from scanner.scan.pool import ModuleReader, usable_cores
from scanner.scan.settings import Settings
from scanner.scan.sides import scan_sides
from scanner.workflows.diff.house_rules import review_rules
from scanner.workflows.diff.trees import open_trees
from scanner.workflows.diff.values import OnProgress, review_values
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.inputs.config_file import (
    LOCAL_CONFIG,
    load_config,
    named_config,
    read_config,
)
from scanner.workflows.inputs.snapshots import load_snapshots

_FETCH_OBJECTS = (
    "If it is a partial clone, clone it without --filter, or run "
    "'git fetch --refetch --no-filter': tffacts fetches nothing here."
)


class DiffRequest(NamedTuple):
    path: Path
    base: str
    head: str | None
    config_file: Path | None = None
    snapshots: Path | None = None
    with_values: bool = True
    fetch: bool = False
    replace: Sequence[str] = ()


def diff_base(request: DiffRequest, on_fetch: OnProgress = lambda done, total: None) -> Diff:
    """The whole repo is scanned, as a root under `path` may call a module outside it."""
    return scoped(*diff_repo(request, on_fetch), request.path)


def scoped(diff: Diff, repo: LocalRepo, path: Path) -> Diff:
    assert diff.revisions
    scope = path.resolve().relative_to(repo.top).as_posix()
    return replace(within(diff, scope), revisions=replace(diff.revisions, path=scope))


def diff_repo(
    request: DiffRequest, on_fetch: OnProgress, edits: Mapping[str, bytes] = {}
) -> tuple[Diff, LocalRepo]:
    """Report on the whole repo. `edits` are contents to lay over the work tree's files."""
    path, base, head, config_file, snapshots, *_ = request
    chosen = load_config(config_file) if named_config(config_file) else None
    # There is no default place, since the change under review could fill it.
    known = load_snapshots([], snapshots) if snapshots else NO_SNAPSHOTS
    repo = find_repo(path, (chosen or Config()).scan.timeout_seconds)
    old = _old_side(repo, base, head)
    config = chosen or _local_config(repo, old)
    settings = Settings(config)
    new = _work_tree(repo, settings) if head is None else _open(repo, commit_of(repo, head))
    committed = new if isinstance(new, Commit) else None
    if edits:
        new.tree = Edited(new.tree, WorkTree(repo.top).resolve, edits)
    trees = open_trees(repo, old, committed, config, edits) if request.with_values else None
    with ModuleReader(settings, usable_cores()) as reader:
        dialect = settings.dialect(origin_url(repo.top.resolve(), repo.timeout))
        name = repo_name(repo.top, repo.timeout, configured_sites(config))
        sides = scan_sides(name, old, new, reader, dialect)
    before, after = (RepoView(side, config.hygiene.weights, known) for side in sides)
    if trees:
        remote = RemoteModules(config, fetch=request.fetch, replace=request.replace)
        diff = review_values(before, after, trees, config, remote, on_fetch)
    else:
        review = Review(config)
        review.add(before, after)
        review_rules(review, before, after, config)
        diff = review.result()
        unseen = [replace(each, reason=_cause(each.reason)) for each in diff.not_checked]
        diff = replace(diff, not_checked=unseen)
    return replace(diff, revisions=Revisions(old.commit, new.commit or None, ".")), repo


def _cause(reason: str) -> str:
    return (
        "The rule needs resource instances. Leave --no-values out."
        if reason == NO_VALUES
        else reason
    )


def _old_side(repo: LocalRepo, base: str, head: str | None) -> Commit:
    if base == "HEAD" and head is None and not head_commit(repo):
        return empty_commit()  # A hook runs before the first commit too.
    return _open(repo, merge_base(repo, base, "HEAD" if head is None else head))


def _open(repo: LocalRepo, commit: str) -> Commit:
    try:
        return Commit(commit, list_commit(repo, commit), Blobs(repo, cure=_FETCH_OBJECTS))
    except GitError as error:
        if error.status is None:
            raise
        raise GitError(f"{error}. {_FETCH_OBJECTS}", error.status) from None


def _work_tree(repo: LocalRepo, settings: Settings) -> Checkout:
    if repo.bare:
        raise InputError(f"{repo.top} is a bare repo, so it has no work tree. Pass --head REF.")
    if missing := next((path for path in left_out(repo) if is_read(path, settings)), None):
        raise InputError(
            f"This sparse checkout lacks {missing}, which would look deleted. "
            "Pass --head HEAD, or run 'git sparse-checkout disable'."
        )
    return Checkout(repo.top, repo, read_index(repo))


def _local_config(repo: LocalRepo, base: Commit) -> Config:
    """Read it from the base, so that a change can't loosen the rules that it is judged by."""
    here = Path.cwd().resolve()
    places = [LOCAL_CONFIG.name]
    if here.is_relative_to(repo.top):
        places.insert(0, (here.relative_to(repo.top) / LOCAL_CONFIG).as_posix())
    elif os.path.lexists(LOCAL_CONFIG):
        return load_config(None)
    for place, content in zip(places, base.tree.read(places, MAX_FILE_BYTES), strict=True):
        name = f"{base.commit[:12]}:{place}"
        if isinstance(content, bytes):
            config = read_config(content, name, trusted=False)
            # Each side has the environments of its own top file, so that a change to them shows.
            return replace(config, environments=()) if place == LOCAL_CONFIG.name else config
        if content is not Unread.MISSING:
            raise InputError(f"{name} can't be read as a file. Pass --config.")
    return Config()
