"""Directories that stand for every version of a module: `--replace`, and `[modules.replace]`."""

import contextlib
import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from scanner.config.model import Config
from scanner.errors import InputError
from scanner.files.reading import MAX_FILE_BYTES
from scanner.loader.calls import Fetched
from scanner.loader.packages import Missing, Package
from scanner.lookups.modules.packages import directory_in
from scanner.repos.git import GitError, LocalRepo
from scanner.repos.head import read_index
from scanner.repos.ignored import Ignored
from scanner.repos.tree import Unread, join
from scanner.repos.worktree import WorkTree, is_checkout
from scanner.terraform.named_source import module_address
from scanner.terraform.sources import LOCAL_PREFIXES, alias_table

_FLAG = "--replace"
_EXAMPLE = "github.com/acme/vpc=../vpc"


class Replacements:
    def __init__(self, config: Config, flags: Sequence[str]) -> None:
        """Raises `InputError`. No message quotes a source, which may hold a secret."""
        self._scan = config.scan
        self._aliases = alias_table(config.modules.aliases)
        self._packages: dict[Path, Package] = {}
        self._digests: dict[Package, str] = {}
        self._directories: dict[str, Path] = {}
        for origin, source, directory in _pairs(config, flags):
            if source.startswith(LOCAL_PREFIXES):
                raise InputError(f"{origin} takes the source of a remote module, not a local path.")
            if not os.path.isdir(path := os.path.expanduser(directory)):
                # With no `=DIR`, what was taken for one is the value of a query parameter.
                shown = (
                    "what follows the last =" if "?" in source and origin == _FLAG else directory
                )
                raise InputError(f"{origin}: {shown} is not a directory. Check the path.")
            self._directories[module_address(source, self._aliases)] = Path(path).resolve()

    def find(self, source: str) -> Fetched | Missing | None:
        """A replacement also covers its subdirectories. The longest that fits wins."""
        if not self._directories:
            return None
        package, _, subdirectory = module_address(source, self._aliases).partition("//")
        names = subdirectory.split("/") if subdirectory else []
        for depth in range(len(names), -1, -1):
            address = f"{package}//{'/'.join(names[:depth])}" if depth else package
            if top := self._directories.get(address):
                # In a checkout of the whole package, `../other` must lead where it really does.
                if depth and list(top.parts[-depth:]) == names[:depth]:
                    top, depth = top.parents[depth - 1], 0
                return self._fetched(top, "/".join(names[depth:]))
        return None

    def digest(self, package: Package) -> str:
        """Sum up a replacement's files. Any of them may be read by `file` or `templatefile`."""
        if package not in self._digests:
            digest, paths = hashlib.sha256(), list(_files_in(package))
            for path, content in zip(paths, package.tree.read(paths, MAX_FILE_BYTES), strict=True):
                data = content.name.encode() if isinstance(content, Unread) else content
                digest.update(ascii((path, len(data))).encode() + data)
            self._digests[package] = digest.hexdigest()
        return self._digests[package]

    def _fetched(self, top: Path, subdirectory: str) -> Fetched | Missing:
        if top not in self._packages:
            self._packages[top] = self._open(top)
        directory = directory_in(self._packages[top], subdirectory)
        if isinstance(directory, Missing):
            return directory
        return Fetched(self._packages[top], directory, "replaced", is_replaced=True)

    def _open(self, top: Path) -> Package:
        submodules: frozenset[str] = frozenset()
        if is_checkout(top):
            with contextlib.suppress(GitError):
                submodules = read_index(LocalRepo(top, self._scan.timeout_seconds)).submodules
        tree = WorkTree(top, submodules)
        package = Package(tree, opentofu=self._scan.opentofu, resolve=tree.resolve)
        if checkout := next(filter(is_checkout, (top, *top.parents)), None):
            ignored = Ignored(LocalRepo(checkout, self._scan.timeout_seconds), WorkTree(checkout))
            inside = top.relative_to(checkout).as_posix()
            # A copy that git ignores as a whole was still named by the user.
            if inside == "." or not ignored.holds(inside):
                package.is_withheld = lambda path: ignored.holds(join(inside, path))
        return package


def _files_in(package: Package) -> Iterator[str]:
    pending = ["."]
    while pending:
        listing = package.tree.listing(directory := pending.pop())
        if not isinstance(listing, Unread):
            files = (join(directory, name) for name in listing.files)
            yield from (path for path in files if not package.is_withheld(path))
            names = (name for name in listing.directories if name not in (".git", ".terraform"))
            inner = (join(directory, name) for name in names)
            pending += (path for path in inner if not package.is_withheld(path))


def _pairs(config: Config, flags: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Flags come last, and so win."""
    for source, directory in config.modules.replace.items():
        yield "modules.replace", source, directory
    for flag in flags:
        # Both a source's query and a directory's name may hold a `=`.
        splits = [(flag[:at], flag[at + 1 :]) for at, sign in enumerate(flag) if sign == "="]
        splits = [(source.strip(), path) for source, path in splits if source.strip() and path]
        if not splits:
            raise InputError(f"--replace takes SOURCE=DIR, such as {_EXAMPLE}.")
        fitting = (each for each in splits if os.path.isdir(os.path.expanduser(each[1])))
        yield _FLAG, *next(fitting, splits[-1])
