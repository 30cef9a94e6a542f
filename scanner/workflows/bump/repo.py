"""One repo that `bump` works on: its files, and which of them may be edited."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from scanner.analysis.repo.view import RepoView
from scanner.config.forge_sites import configured_sites
from scanner.config.model import Config
from scanner.files.reading import MAX_FILE_BYTES, WIDE_CURE, wide_encoding
from scanner.loader.editable import EditableBody, read_body
from scanner.loader.reading import WHY_UNREAD
from scanner.repos.checkout import find_checkouts, open_checkout, repo_name
from scanner.repos.tree import Unread, join
from scanner.repos.worktree import WorkTree, is_checkout
from scanner.scan.layout import Layout, find_layout
from scanner.scan.pool import ModuleReader, usable_cores
from scanner.scan.repo import scan_repo
from scanner.scan.settings import Settings

_CACHES = (".terraform", ".terragrunt-cache", ".terragrunt-stack")


class EditableRepo:
    """Paths are from `top`. Only files under `scope` are edited. `prefix` leads a shown path."""

    def __init__(self, top: Path, scope: str, prefix: str, config: Config) -> None:
        self.top, self._scope, self._prefix, self._config = top, scope, prefix, config
        self._checkout = open_checkout(top, config.scan.timeout_seconds)
        self._tree = WorkTree(top)
        self._settings = Settings(replace(config, scan=replace(config.scan, opentofu=True)))
        self.unread: dict[str, str] = {}
        """Why, for each file that may hold a pin but could not be read."""
        self.contents: dict[str, bytes] = {}
        """By real path, the files that were read."""

    @cached_property
    def layout(self) -> Layout:
        return find_layout(self._checkout.tree, self._settings)

    @cached_property
    def view(self) -> RepoView:
        """A scan, which only some questions need."""
        name = repo_name(
            self.top, self._config.scan.timeout_seconds, configured_sites(self._config)
        )
        with ModuleReader(Settings(self._config), usable_cores()) as reader:
            return RepoView(scan_repo(name, self._checkout, reader), {})

    def shown(self, path: str) -> str:
        return join(self._prefix, path)

    def real(self, path: str) -> str:
        return self._tree.resolve(path).path

    def is_in_scope(self, path: str) -> bool:
        return self._scope == "." or path.startswith(f"{self._scope}/")

    def bodies(self, paths: list[str], word: str) -> Iterator[tuple[str, EditableBody]]:
        """A file with a syntax error is noted only if it has `word` in it."""
        for path, content in zip(paths, self._tree.read(paths, MAX_FILE_BYTES), strict=True):
            if isinstance(content, Unread):
                self.unread[path] = f"It was not read, as it {WHY_UNREAD[content]}."
            elif body := read_body(path, content):
                self.contents[self.real(path)] = content
                yield path, body
            elif word.encode(errors="replace") in content.replace(b"\0", b"").lower():
                encoding = wide_encoding(content)
                self.unread[path] = (
                    f"It is {encoding} or binary. {WIDE_CURE}"
                    if encoding
                    else "It has a syntax error, which 'tffacts explain' shows after a scan."
                )

    def why_closed(self, real: str) -> str:
        """Say why a file must not be edited, if so. A symlink may lead anywhere in the repo."""
        parts = posixpath.dirname(real).split("/")
        above = ["/".join(parts[: n + 1]) for n in range(len(parts)) if parts[n]]
        if not self.is_in_scope(real):
            return "It is the target of a symlink, and lies outside PATH."
        if any(part in _CACHES for part in parts) or any(map(self._settings.ignored.match, above)):
            return "It is the target of a symlink, and lies in an ignored directory."
        return "git ignores it." if self._checkout.is_ignored(real) else ""


def repos_under(path: Path, config: Config) -> Iterator[EditableRepo]:
    """Paths are shown from the top of the checkout that holds `path`, or else from `path`."""
    places, start = find_checkouts(path), path.resolve()
    base = _top_of(start)
    for place in places:
        top = _top_of(real := place.resolve())
        prefix = "." if top == base else os.path.relpath(start / place.relative_to(path), base)
        yield EditableRepo(top, real.relative_to(top).as_posix(), Path(prefix).as_posix(), config)


def _top_of(directory: Path) -> Path:
    return next(filter(is_checkout, (directory, *directory.parents)), directory)
