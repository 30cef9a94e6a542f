"""Directories and files laid over a package, as Terragrunt would copy and generate them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanner.expansion.terragrunt.paths import ancestors, parent
from scanner.loader.module import LoadedModule
from scanner.loader.packages import Missing, Package
from scanner.repos.tree import Listing, Unread, join
from scanner.terraform.file_names import CONFIG_SUFFIXES


class ContentOrigin(NamedTuple):
    """Where a path's content comes from."""

    package: Package
    path: str


class Overlay(Package):
    """It is its own tree. It has no absolute path, since Terragrunt chooses where its copies go."""

    def __init__(self, base: Package) -> None:
        super().__init__(self, opentofu=base._opentofu, is_withheld=self._is_withheld)
        self._base = base
        self._copies: defaultdict[str, list[ContentOrigin]] = defaultdict(list)
        self._emptied: set[str] = set()
        self._written: dict[str, bytes | Unread] = {}
        self._with_terraform: set[str] = set()
        self._added: defaultdict[str, Listing] = defaultdict(lambda: Listing([], [], []))

    def copy(self, source: ContentOrigin, directory: str, *, empties: bool = False) -> None:
        """With `empties`, what the base has in the directory no longer shows."""
        self._copies[directory].insert(0, source)
        if empties:
            self._emptied.add(directory)
        self._add_directory(directory)

    def write(self, path: str, content: bytes | Unread) -> None:
        self._written[path] = content
        if path.endswith(CONFIG_SUFFIXES):
            self._with_terraform.add(parent(path))
        self._add_directory(parent(path))
        self._added[parent(path)].files.append(path.rpartition("/")[2])

    def _add_directory(self, directory: str) -> None:
        for each in ancestors(directory)[:-1]:
            self._added[parent(each)].directories.append(each.rpartition("/")[2])

    def origins(self, path: str) -> Iterator[ContentOrigin]:
        """Give each place that the path may come from. The first that has it wins."""
        for origin in self._layers(path):
            if isinstance(origin.package, Overlay):
                yield from origin.package.origins(origin.path)
            else:
                yield origin

    def origin(self, path: str) -> ContentOrigin:
        origins = list(self.origins(path))
        return next(filter(_exists, origins[:-1]), origins[-1])

    def _layers(self, path: str) -> Iterator[ContentOrigin]:
        for directory in ancestors(path) if self._copies else ():
            inside = path if directory == "." else path[len(directory) + 1 :] or "."
            for package, top in self._copies.get(directory, ()):
                yield ContentOrigin(package, top if inside == "." else join(top, inside))
            if directory in self._emptied:
                return
        yield ContentOrigin(self._base, path)

    def listing(self, directory: str) -> Listing | Unread:
        found = [package.tree.listing(path) for package, path in self._layers(directory)]
        if directory in self._added:
            found.append(self._added[directory])
        elif len(found) == 1:
            return found[0]
        if not (listings := [each for each in found if isinstance(each, Listing)]):
            return found[-1]
        kinds = zip(*listings, strict=True)
        return Listing(*(sorted({name for names in kind for name in names}) for kind in kinds))

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        if not (self._copies or self._written):
            return self._base.tree.read(paths, limit)
        return (self._content(path, limit) for path in paths)

    def _content(self, path: str, limit: int) -> bytes | Unread:
        if path in self._written:
            return self._written[path]
        for package, inside in self._layers(path):
            [content] = package.tree.read([inside], limit)
            if content is not Unread.MISSING:
                return content
        return Unread.NOT_A_FILE if path in self._added else Unread.MISSING

    def _is_withheld(self, path: str) -> bool:
        if path in self._written:
            return False
        package, inside = self.origin(path)
        return package.is_withheld(inside)

    def module(self, directory: str) -> LoadedModule | Missing:
        """A module that nothing lies over is loaded once for all units."""
        *above, last = self._layers(directory)
        is_covered = any(map(_has_terraform, above)) or directory in self._with_terraform
        if not is_covered and last == ContentOrigin(self._base, directory):
            return self._base.module(directory)
        return super().module(directory)


def _has_terraform(origin: ContentOrigin) -> bool:
    listing = origin.package.tree.listing(origin.path)
    return isinstance(listing, Listing) and any(n.endswith(CONFIG_SUFFIXES) for n in listing.files)


def _exists(origin: ContentOrigin) -> bool:
    """A listing says so without a file being fetched."""
    listing = origin.package.tree.listing(parent(origin.path))
    name = origin.path.rpartition("/")[2]
    return isinstance(listing, Listing) and (name == "." or any(name in each for each in listing))
