"""Terragrunt's absolute paths, in which a mark stands for the place of the checkout."""

import posixpath

from scanner.hcl.values import HIDDEN, Unresolved

ROOT = f"/{HIDDEN}"


def absolute(path: str) -> str:
    return ROOT if path == "." else f"{ROOT}/{path}"


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def from_root(path: str, directory: str) -> str:
    """Give a path from the repo root. A relative one starts at `directory`."""
    if f"{path}/".startswith(f"{ROOT}/"):
        path, directory = f".{path.removeprefix(ROOT)}", "."
    if HIDDEN in path or path.startswith("/"):
        raise Unresolved
    return posixpath.normpath(f"{directory}/{path}")


def in_repo(path: str, directory: str) -> str:
    found = from_root(path, directory)
    if found.partition("/")[0] == "..":
        raise Unresolved
    return found


def relative(path: str, start: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{start}")
