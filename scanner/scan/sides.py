"""Scan two versions of a repo, reading only once each module that they share."""

from collections.abc import Iterator, Sequence

from scanner.facts.model import Module, OwnersDialect, Repo
from scanner.repos.commit import Commit
from scanner.repos.dirty import blob_id
from scanner.repos.snapshot import Snapshot
from scanner.repos.tree import Listing, Tree, Unread, join
from scanner.scan.environments import RootInputs
from scanner.scan.layout import ModuleDirectory
from scanner.scan.pool import ModuleReader
from scanner.scan.repo import Known, scan_repo


class _Compared:
    """A tree that notes which of the files it gives are the same in `base`."""

    def __init__(self, tree: Tree, base: Commit) -> None:
        self._tree, self._base = tree, base
        self.is_same: dict[str, bool] = {}

    def listing(self, directory: str) -> Listing | Unread:
        return self._tree.listing(directory)

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        for path, content in zip(paths, self._tree.read(paths, limit), strict=True):
            blob = self._base.blob_at(path)
            if blob and isinstance(content, bytes):
                self.is_same[path] = blob_id(content, like=blob) == blob
            yield content


def scan_sides(
    name: str, base: Commit, head: Snapshot, reader: ModuleReader, dialect: OwnersDialect = "github"
) -> tuple[Repo, Repo]:
    """A shared module has the owners that `head` gives it, on both sides."""
    head.tree = compared = _Compared(head.tree, base)
    inputs: dict[str, RootInputs] = {}

    def note(directory: ModuleDirectory, given: RootInputs) -> None:
        inputs[directory.path] = given

    new = scan_repo(name, head, reader, known=note, dialect=dialect)
    known = _unchanged(new, compared.is_same, inputs)
    return scan_repo(name, base, reader, known=known, dialect=dialect), new


def _unchanged(new: Repo, is_same: dict[str, bool], inputs: dict[str, RootInputs]) -> Known:
    modules = {module.path: module for module in new.modules}

    def known(directory: ModuleDirectory, given: RootInputs) -> Module | None:
        module = modules.get(directory.path)
        if module is None or inputs.get(directory.path) != given:
            return None
        files = module.files + bool(module.details and module.details.has_lock_file)
        paths = [join(directory.path, name) for name in directory.names]
        return module if files == len(paths) and all(map(is_same.get, paths)) else None

    return known
