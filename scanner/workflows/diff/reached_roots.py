"""Find the roots that a change may reach, without expanding any."""

import re
from collections.abc import Iterable, Iterator

from scanner.analysis.repo.places import path_and_parents
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module
from scanner.files.reading import MAX_FILE_BYTES
from scanner.repos.tree import Tree, Unread, join
from scanner.terraform.file_names import CONFIG_SUFFIXES, LOCK_FILE
from scanner.workflows.diff.changed_files import ChangedFiles
from scanner.workflows.expanding.expander import Expander

RepoVersion = tuple[RepoView, Expander]

_FOR_ENVIRONMENTS = (".tfvars", ".tfbackend", LOCK_FILE)
# Such as `file(`, `templatefile (` or `filebase64sha256(`.
_FILE_FUNCTION = re.compile(rb"file\w*+\s*+\(").search


def reachable(old: RepoVersion, new: RepoVersion, changed: ChangedFiles) -> set[str]:
    """Give every directory that may read a changed file, or calls one that may."""
    found = _readers(*old, changed) | _readers(*new, changed)
    view, expander = new
    if not all(path.endswith(_FOR_ENVIRONMENTS) for path in _other_files(view, changed)):
        # One side is enough: a module that differs on the other has been found already.
        found.update(_reading_files(view.modules, expander.repo.tree))
    return {path for side, _ in (old, new) for path in side.with_callers(found)}


def _other_files(view: RepoView, changed: ChangedFiles) -> list[str]:
    """Give the changed files that are not a module's code on this side, deleted code included."""
    return [
        path
        for path in changed.spellings
        if not (path.endswith(CONFIG_SUFFIXES) and _directory(path) in view.by_path)
    ]


def _directory(path: str) -> str:
    return path.rpartition("/")[0] or "."


def _readers(view: RepoView, expander: Expander, changed: ChangedFiles) -> set[str]:
    found = {module.path for module in view.modules if _calls_unscanned(module, view)}
    found.update(map(_directory, changed.spellings))
    others = _other_files(view, changed)
    # A remote module may read a file whose path its caller gives it.
    found.update(each for path in others for each in (".", *path_and_parents(path)))
    if others and expander.environments.entries:  # By convention, a root's files are under it.
        found.update(
            module.path
            for module in view.modules
            if any(changed.among(each.paths) for each in expander.environments.of(module.path))
        )
    return found


def _calls_unscanned(module: Module, view: RepoView) -> bool:
    """A scan doesn't enter a hidden, ignored or linked directory, or evaluate every source."""
    return any(
        call.source_kind == "unknown"
        or (call.source_kind == "local" and call.address not in view.by_path)
        for call in module.module_calls
    )


def _reading_files(modules: Iterable[Module], tree: Tree) -> Iterator[str]:
    files = [
        (module.path, join(module.path, name))
        for module in modules
        if not isinstance(listing := tree.listing(module.path), Unread)
        for name in listing.files
        if name.endswith(CONFIG_SUFFIXES)
    ]
    contents = tree.read([path for _, path in files], MAX_FILE_BYTES)
    for (directory, _), content in zip(files, contents, strict=True):
        if isinstance(content, bytes) and _FILE_FUNCTION(content):
            yield directory
