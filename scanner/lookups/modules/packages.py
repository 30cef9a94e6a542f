"""A remote module's package, and the directory in it that a source means."""

import posixpath
from fnmatch import fnmatchcase

from scanner.loader.packages import Missing, Package
from scanner.repos.tree import Tree, Unread, join


def directory_in(package: Package, subdirectory: str) -> str | Missing:
    """A pattern must match one path. `*` is the idiom for an archive's one top directory."""
    if not any(sign in subdirectory for sign in "*?["):
        return posixpath.normpath(subdirectory)
    paths = ["."]
    for pattern in posixpath.normpath(subdirectory).replace("[^", "[!").split("/"):
        names = ((path, name) for path in paths for name in _names(package.tree, path))
        paths = [join(path, name) for path, name in names if fnmatchcase(name, pattern)]
    if len(paths) == 1:
        return paths[0]
    why = f"has {len(paths) or 'no'} paths that match its subdirectory"
    return Missing(why, "The pattern after // must match exactly one.")


def _names(tree: Tree, directory: str) -> list[str]:
    listing = tree.listing(directory)
    if isinstance(listing, Unread):
        return []
    return [*listing.files, *listing.directories, *listing.closed]
