"""Split a directory that the user named into the repos to scan."""

import os
from pathlib import Path
from typing import NamedTuple

from scanner.errors import InputError
from scanner.repos.worktree import is_checkout

_SUFFIXES = (".tf", ".tf.json", ".tofu", ".tofu.json")
_UNIT_FILES = ("terragrunt.hcl", "terragrunt.hcl.json", "terragrunt.stack.hcl")


class _Survey(NamedTuple):
    checkouts: list[Path]
    has_loose_configuration: bool


def find_checkouts(target: Path) -> list[Path]:
    """Give directories that between them cover all the configuration in `target`, once.

    A checkout is one repo. Outside one, each checkout at any depth is a repo. What is left over
    stays together as `target`, so that its local module calls resolve, unless `target` is a
    directory of checkouts: there each plain directory is a repo too.
    """
    entries = entries_of(target)
    if is_checkout(target):
        return [target]
    children = [target / entry.name for entry in entries if os.path.isdir(entry)]
    checkouts = list(filter(is_checkout, children))
    if any(map(is_configuration, entries)) or all(map(_is_hidden, checkouts)):
        return _repos_in(target) or [target]
    for child in children:
        if not (is_checkout(child) or _is_hidden(child) or child.is_symlink()):
            checkouts += _repos_in(child)
    # A checkout may be here both itself and through a link.
    return sorted({path.resolve(): path for path in sorted(checkouts, reverse=True)}.values())


def entries_of(target: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(target))
    except FileNotFoundError:
        raise InputError(f"{target} does not exist. Check the path.") from None
    except NotADirectoryError:
        raise InputError(f"{target} is not a directory. Give the one that holds it.") from None
    except OSError as error:
        raise InputError(f"{target} can't be read: {error.strerror}. Check the path.") from None


def _repos_in(directory: Path) -> list[Path]:
    checkouts, has_loose_configuration = _survey(directory)
    return sorted([directory, *checkouts] if has_loose_configuration else checkouts)


def _survey(top: Path) -> _Survey:
    """Look through all but hidden directories: `.terraform` holds checkouts of modules."""
    checkouts = []
    loose = False
    pending = [str(top)]
    while pending:
        try:
            for entry in list(os.scandir(pending.pop())):
                if not entry.is_dir(follow_symlinks=False):
                    loose = loose or is_configuration(entry)
                elif _is_hidden(entry):
                    continue
                elif is_checkout(entry.path):
                    checkouts.append(Path(entry.path))
                else:
                    pending.append(entry.path)
        except OSError:
            loose = True  # It may hold some, and a scan will say that it can't be read.
    return _Survey(checkouts, loose)


def is_configuration(entry: os.DirEntry[str]) -> bool:
    is_named = entry.name.endswith(_SUFFIXES) or entry.name in _UNIT_FILES
    return is_named and not (_is_hidden(entry) or os.path.isdir(entry))


def _is_hidden(entry: os.DirEntry[str] | Path) -> bool:
    return entry.name.startswith(".")
