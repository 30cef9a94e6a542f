"""List the paths that differ between a commit and another, or a work tree.

git's own comparison of a work tree would run the checkout's filters, so it is done here.
"""

import os
import re
from collections.abc import Iterator

from scanner.files.reading import MAX_FILE_BYTES
from scanner.repos.dirty import is_blob, is_blob_but_for_line_ends
from scanner.repos.git import GitError, LocalRepo
from scanner.repos.head import Contents, head_commit, list_index
from scanner.repos.worktree import WorkTree, is_checkout

# An entry of `git ls-files --debug`: a path, and the time and size that git last saw.
_STAMP = re.compile(rb"([^\0]++)\0  ctime:.*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+).*\n")


def between_commits(old: Contents, new: Contents) -> set[str]:
    differing = (old.files.items() ^ new.files.items()) | (old.links.items() ^ new.links.items())
    return {path for path, _ in differing | (old.submodules.items() ^ new.submodules.items())}


def in_work_tree(repo: LocalRepo, old: Contents) -> set[str]:
    """Untracked files count, unless git ignores them."""
    index = list_index(repo, ".")
    untracked = os.fsdecode(repo.ask("ls-files", "-z", "--others", "--exclude-standard"))
    unsure = between_commits(old, index).union(_touched(repo, index), untracked.split("\0"))
    tree = WorkTree(repo.top, index.submodules)
    paths = {path.removesuffix("/") for path in unsure.union(index.submodules) if path}
    return {path for path in paths if not _is_as_committed(repo, tree, path, old, index)}


def _touched(repo: LocalRepo, index: Contents) -> Iterator[str]:
    """Give the tracked files that may have been written since git last looked at them."""
    stamps = {
        os.fsdecode(path): (int(seconds) * 10**9 + int(nanoseconds), int(size))
        for path, seconds, nanoseconds, size in _STAMP.findall(
            repo.ask("ls-files", "-z", "--debug")
        )
    }
    index_file = os.fsdecode(repo.ask("rev-parse", "--git-path", "index")).strip()
    looked_at = _stamp(os.path.join(repo.top, index_file))
    for path in (*index.files, *index.links):
        stamp = _stamp(f"{repo.top}/{path}")
        # A file that is as new as the index may have changed again within the same tick.
        if not (stamp and looked_at and stamp == stamps.get(path) and stamp[0] < looked_at[0]):
            yield path


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _is_as_committed(
    repo: LocalRepo, tree: WorkTree, path: str, old: Contents, index: Contents
) -> bool:
    if path in old.submodules:
        return old.submodules[path] == _checked_out(repo, path, index)
    links = tree.resolve(path).links
    if links and links[0].path == path:
        return is_blob(os.fsencode(links[0].target), old.links.get(path, ""))
    if path not in old.files:
        return path not in old.links and not os.path.lexists(repo.top / path)
    [content] = tree.read([path], MAX_FILE_BYTES)
    blob = old.files[path]
    return isinstance(content, bytes) and (
        is_blob(content, blob) or is_blob_but_for_line_ends(content, blob)
    )


def _checked_out(repo: LocalRepo, path: str, index: Contents) -> str | None:
    if not is_checkout(repo.top / path):
        return index.submodules.get(path)
    try:
        return head_commit(LocalRepo(repo.top / path, repo.timeout))
    except GitError:
        return None
