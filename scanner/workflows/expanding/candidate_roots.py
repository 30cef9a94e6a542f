"""Find the roots that a path stands for, in the repo that holds it."""

import functools
from pathlib import Path
from typing import NamedTuple

from scanner.config.model import Config
from scanner.loader.packages import Package
from scanner.repos.checkout import repo_name
from scanner.repos.git import LocalRepo
from scanner.repos.targets import entries_of, find_checkouts, is_configuration
from scanner.repos.tree import Unread, join
from scanner.repos.worktree import is_checkout
from scanner.scan.layout import find_layout
from scanner.terraform.file_names import CONFIG_SUFFIXES
from scanner.workflows.expanding.expander import Expander
from scanner.workflows.expanding.own_code import OwnCode
from scanner.workflows.expanding.remote_modules import RemoteModules


class CandidateRoot(NamedTuple):
    """A directory that may be a root."""

    expander: Expander
    directory: str
    is_named: bool = False
    """Whether the user named it, which makes it a root whatever it holds."""
    prefix: str = ""
    """In a directory of repos, the way to its repo, such as `infra/`."""

    @property
    def is_root(self) -> bool:
        return self.is_named or self.expander.is_root(self.directory)


def find_candidates(path: Path, config: Config, remote: RemoteModules) -> list[CandidateRoot]:
    """A path that holds configuration is the one root. Otherwise those under it are."""
    holds_configuration = any(map(is_configuration, entries_of(path)))
    is_one_repo = holds_configuration or _top_of(path.resolve()) is not None
    candidates = []
    for place in [path] if is_one_repo else find_checkouts(path):
        expander, inside = open_directory(place, config, remote)
        if holds_configuration and _is_own_root(expander, inside):
            return [CandidateRoot(expander, inside, is_named=True)]
        layout = find_layout(expander.repo.tree, expander.settings, inside)
        found = {module.path for module in layout.modules}
        found.update(expander.units.among(layout.hcl_files))
        prefix = join(place.relative_to(path).as_posix(), "")
        candidates += [CandidateRoot(expander, each, prefix=prefix) for each in sorted(found)]
    return candidates


def _is_own_root(expander: Expander, directory: str) -> bool:
    """Terragrunt files that are no unit only serve the units under them."""
    listing = expander.repo.tree.listing(directory)
    names = [] if isinstance(listing, Unread) else listing.files
    return expander.units.is_unit(directory) or any(n.endswith(CONFIG_SUFFIXES) for n in names)


def _top_of(path: Path) -> Path | None:
    return next(filter(is_checkout, (path, *path.parents)), None)


def open_directory(path: Path, config: Config, remote: RemoteModules) -> tuple[Expander, str]:
    """Give the path's repo, and its place in it. Outside a checkout, it is the repo itself."""
    path, timeout = path.resolve(), config.scan.timeout_seconds
    checkout = _top_of(path)
    top = checkout or path
    tree = OwnCode(top, LocalRepo(top, timeout) if checkout else None)
    repo = Package(tree, opentofu=config.scan.opentofu, top=top.as_posix(), resolve=tree.resolve)
    repo.is_withheld = tree.is_ignored
    name = functools.partial(repo_name, top, timeout)
    expander = Expander(repo, name, config, remote, uses_installed=True)
    return expander, path.relative_to(top).as_posix()
