"""A repo's Terragrunt files, each read and parsed once."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scanner.expansion.terragrunt.overlay import ContentOrigin, Overlay
from scanner.expansion.terragrunt.paths import in_repo, parent
from scanner.expansion.terragrunt.unresolved import Unresolved
from scanner.facts.model import Diagnostic
from scanner.files.reading import MAX_FILE_BYTES
from scanner.hcl.blocks import Block, SourceText
from scanner.hcl.reader.json_syntax import read_json
from scanner.hcl.reader.native import read_native
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.packages import Package
from scanner.loader.reading import text_of_file
from scanner.repos.tree import Unread, as_text
from scanner.terraform.file_names import HCL_SUFFIXES


class File(NamedTuple):
    path: str
    body: Block
    locals: dict[str, Block]
    includes: Sequence[Block]
    diagnostics: list[Diagnostic]
    """With any of these, a block that seems absent may only be unread."""


class TerragruntFiles:
    """They include those that stacks generate, once these have been laid on `package`."""

    def __init__(self, repo: Package) -> None:
        self.repo, self.package = repo, Overlay(repo)
        self._contents: dict[str, bytes | Unread] = {}
        self._parsed: dict[ContentOrigin, File | None] = {}
        self._names: dict[str, frozenset[str]] = {}
        self._nearest: dict[tuple[tuple[str, ...], str], str | None] = {}

    def expect(self, paths: Sequence[str]) -> None:
        """Read these in one batch, since a commit's files come through git."""
        self._contents.update(zip(paths, self.repo.tree.read(paths, MAX_FILE_BYTES), strict=True))

    def forget_listings(self) -> None:
        self._names.clear()
        self._nearest.clear()

    def get(self, path: str) -> File | None:
        """Give None where there is no such HCL file. A copy's blocks name the file in the repo."""
        if not path.endswith(HCL_SUFFIXES):
            return None
        origin = self.package.origin(path)
        if origin not in self._parsed:
            is_own = origin.package is self.repo
            content = self._contents.pop(origin.path, None) if is_own else None
            if content is None:
                [content] = origin.package.tree.read([origin.path], MAX_FILE_BYTES)
            name = origin.path if is_own else path
            self._parsed[origin] = None if content is Unread.MISSING else _parse(name, content)
        file = self._parsed[origin]
        return file if file is None or file.path == path else file._replace(path=path)

    def in_repo(self, paths: Iterable[str], package: Overlay | None = None) -> set[str]:
        """Give the repo's own paths that these may be copies of."""
        inside = (path for path in paths if path.partition("/")[0] not in ("", ".."))
        origins = (each for path in inside for each in (package or self.package).origins(path))
        return {origin.path for origin in origins if origin.package is self.repo}

    def nearest(self, names: tuple[str, ...], directory: str) -> str | None:
        """Find one of `names` in `directory`, or else in the closest one above it."""
        if (key := (names, directory)) not in self._nearest:
            found = next(filter(self.exists, (in_repo(name, directory) for name in names)), None)
            if found is None and directory != ".":
                found = self.nearest(names, parent(directory))
            self._nearest[key] = found
        return self._nearest[key]

    def exists(self, path: str) -> bool:
        """Unresolved for a path that a scan can't look at."""
        directory = "."
        for name in path.split("/") if path != "." else ():
            if directory not in self._names:
                listing = self.package.listing(directory)
                if isinstance(listing, Unread):
                    raise Unresolved
                self._names[directory] = frozenset(entry for names in listing for entry in names)
            if name == ".git":
                raise Unresolved
            if name not in self._names[directory]:
                return False
            directory = f"{directory}/{name}".removeprefix("./")
        return True


def _parse(path: str, content: bytes | Unread) -> File:
    diagnostics, name = Diagnostics(), as_text(path)
    text = text_of_file(name, content, diagnostics) or ""
    source = SourceText(name, text.removeprefix("\ufeff"))
    body: Block | None = read_json(source) if name.endswith(".json") else read_native(source)
    body = body or read_native(SourceText(name, ""))
    setters = {local: block for block in body.blocks("locals") for local in block.arguments}
    includes = body.blocks("include")
    if not all("path" in block.arguments for block in includes):
        includes = body.blocks("include", 1)  # JSON shows a label only by one more level.
    diagnostics.add_syntax_errors(source)
    return File(path, body, setters, includes, diagnostics.in_order())


def label_of(block: Block) -> str:
    return block.labels[0] if block.labels else ""
