"""Find the roots that a path stands for, in the repo that holds it."""

from pathlib import Path
from typing import NamedTuple

from scanner.config import Config
from scanner.configuration.diagnostics import Diagnostics
from scanner.configuration.module import Module
from scanner.configuration.packages import Package
from scanner.repos.git import LocalRepo
from scanner.repos.ignored import Ignored
from scanner.repos.targets import entries_of, find_checkouts, is_configuration
from scanner.repos.tree import join
from scanner.repos.worktree import WorkTree, is_checkout
from scanner.scan.layout import find_layout
from scanner.scan.module import root_reason
from scanner.scan.settings import Settings
from scanner.scan.states import find_backend


class Candidate(NamedTuple):
    """A directory that may be a root."""

    repo: Package
    directory: str
    is_named: bool = False
    """Whether the user named it, which makes it a root whatever it holds."""
    prefix: str = ""
    """In a directory of repos, the way to its repo, such as `infra/`."""


def find_candidates(path: Path, config: Config) -> list[Candidate]:
    """A path that holds configuration is the one root. Otherwise those under it are."""
    if any(map(is_configuration, entries_of(path))):
        return [Candidate(*_open(path, config), is_named=True)]
    is_in_repo = _top_of(path.resolve()) is not None
    candidates = []
    for place in [path] if is_in_repo else find_checkouts(path):
        repo, inside = _open(place, config)
        prefix = join(place.relative_to(path).as_posix(), "")
        modules = find_layout(repo.tree, Settings(config), inside).modules
        candidates += [Candidate(repo, module.path, prefix=prefix) for module in modules]
    return candidates


def _top_of(path: Path) -> Path | None:
    return next(filter(is_checkout, (path, *path.parents)), None)


def _open(path: Path, config: Config) -> tuple[Package, str]:
    """Outside a checkout, the path itself is the repo."""
    path = path.resolve()
    top = _top_of(path)
    tree, opentofu = WorkTree(top or path), config.scan.opentofu
    if top is None:
        return Package(tree, opentofu=opentofu, top=path.as_posix()), "."
    ignored = Ignored(LocalRepo(top, config.scan.timeout_seconds), tree)
    repo = Package(tree, opentofu=opentofu, top=top.as_posix(), is_withheld=ignored.holds)
    return repo, path.relative_to(top).as_posix()


def is_root(module: Module, settings: Settings) -> bool:
    backend = find_backend(module.declared, Diagnostics())
    return root_reason(module.directory, module.declared, backend, settings) is not None
