"""Open the code of a scanned repo for expansion."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scanner.loader.packages import Package
from scanner.lookups.modules.installed import MANIFEST
from scanner.repos import changes
from scanner.repos.checkout import Checkout
from scanner.repos.commit import Commit
from scanner.repos.git import GitError
from scanner.repos.side_trees import ReadingAhead, Remembering, Visible
from scanner.repos.tree import join
from scanner.scan.layout import is_read
from scanner.scan.settings import Settings
from scanner.workflows.expanding.own_code import OwnCode


class ScannedCode(NamedTuple):
    open: Callable[[], Package]
    is_as_committed: bool = True
    """Whether every file is as the commit has it, even those that no facts come from."""
    has_installed: Callable[[str], bool] = lambda root: False
    """Whether `terraform init` left modules in a root."""


def committed_code(commit: Commit, settings: Settings) -> ScannedCode:
    return ScannedCode(lambda: _package_of(commit, settings))


def _package_of(commit: Commit, settings: Settings) -> Package:
    """Each read through git starts two processes, so the Terraform files are read at once."""
    tracked = commit.tracked()
    tree = Remembering(ReadingAhead(commit), changed=frozenset(tracked))
    tree.preload([path for path in tracked if is_read(path, settings)])
    return Package(tree, opentofu=settings.opentofu, resolve=commit.resolve)


def work_tree_code(checkout: Checkout, settings: Settings, out: Path | None) -> ScannedCode:
    """What git ignores is left out: it is no part of the code, and may hold secrets.

    So is the place of the checkout, as a commit has none and must give the same instances.
    """
    top = checkout.path
    own = OwnCode(top, checkout.git)
    tree = Visible(own, lambda path: own.is_ignored(path) and not path.endswith(MANIFEST))

    def open() -> Package:
        package = Package(
            tree,
            opentofu=settings.opentofu,
            is_withheld=own.is_ignored,
            resolve=own.resolve,
        )
        package.installed_under = top.as_posix()
        return package

    def has_installed(root: str) -> bool:
        return (top / join(root, MANIFEST)).exists()

    return ScannedCode(open, _is_clean(checkout, out), has_installed)


def _is_clean(checkout: Checkout, out: Path | None) -> bool:
    """The facts themselves may be written inside the checkout."""
    if not (checkout.git and checkout.commit) or checkout.is_subdirectory:
        return False
    try:
        changed = changes.in_work_tree(checkout.git, checkout.as_committed().contents)
    except GitError:
        return False
    facts = out and out.resolve()
    return all(
        facts and facts != checkout.path and (checkout.path / path).is_relative_to(facts)
        for path in changed
    )
