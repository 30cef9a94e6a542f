"""Open the two sides of a change for expansion."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from scanner.config.model import Config
from scanner.loader.packages import Package
from scanner.repos import changes
from scanner.repos.commit import Commit
from scanner.repos.edited import Edited
from scanner.repos.git import LocalRepo
from scanner.repos.head import list_index
from scanner.repos.ignored import Ignored
from scanner.repos.links import Resolved
from scanner.repos.side_trees import Before, Remembering, Visible
from scanner.repos.tree import Tree
from scanner.repos.worktree import WorkTree
from scanner.workflows.diff.changed_files import ChangedFiles


class ChangeTrees(NamedTuple):
    old: Package
    new: Package
    changed: ChangedFiles
    submodules: set[str]


def open_trees(
    repo: LocalRepo, base: Commit, head: Commit | None, config: Config, edits: Mapping[str, bytes]
) -> ChangeTrees:
    """With no `head`, the new side is the work tree. Neither side has what git ignores."""
    contents = head.contents if head else list_index(repo, ".")
    on_disk = WorkTree(repo.top, contents.submodules)
    is_ignored = (lambda _: False) if repo.bare else Ignored(repo, on_disk).holds
    if head:
        paths = changes.between_commits(base.contents, contents)
        links = [(link, head.resolve(link).path) for link in contents.links]
        new: Tree = Remembering(head.tree, paths)
    else:
        paths = changes.in_work_tree(repo, base.contents).union(edits)
        places = ((path, on_disk.resolve(path)) for path in (*contents.links, *paths))
        links = [(path, place.path) for path, place in places if place.links]
        new = Visible(Edited(on_disk, on_disk.resolve, edits) if edits else on_disk, is_ignored)
    links += ((link, base.resolve(link).path) for link in base.contents.links)
    changed = ChangedFiles(paths, set(links))
    old = Before(Remembering(base.tree, paths), new, lambda path: changed.behind(path) is not None)
    tracked = {*base.contents.files, *contents.files}

    def package(tree: Tree, resolve: Callable[[str], Resolved]) -> Package:
        return Package(
            tree,
            opentofu=config.scan.opentofu,
            top=repo.top.as_posix(),
            is_withheld=lambda path: path not in tracked and is_ignored(path),
            resolve=resolve,
        )

    return ChangeTrees(
        package(old, base.resolve),
        package(new, (head or on_disk).resolve),
        changed,
        {*base.contents.submodules, *contents.submodules},
    )
