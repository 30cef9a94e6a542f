"""Find a root's environments, from config or by convention, and name the files that make each.

A plain scan uses this, so it loads nothing of the evaluator.
"""

import functools
import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct

from scanner.config.environments import (
    ENV,
    EnvironmentEntry,
    as_json,
    captures,
    check_entries,
    fill,
)
from scanner.config.reader import decode_part
from scanner.errors import InputError
from scanner.files.reading import MAX_FILE_BYTES
from scanner.loader.tfvars import (
    VARIABLE_SUFFIXES,
    VariableFile,
    is_loaded_by_itself,
    loaded_by_itself,
    read_json_variables,
    read_variable_file,
)
from scanner.repos.tree import Tree, Unread, as_text, join
from scanner.terraform.backends import BACKENDS
from scanner.terraform.file_names import CONFIG_SUFFIXES, UNIT_FILES

OWN_CONFIG = "tffacts.toml"
BACKEND_SUFFIX = ".tfbackend"
FOLDERS = ("env", "envs", "environments", "vars", "tfvars")
"""The directories of a root in which environments are found by convention."""

_MAX_CONFIG_BYTES = 256 << 10
_VARS_NAME = "(vars in the config)"
# Such as `common`, `prod-secrets` or `example_eu`.
_NO_ENVIRONMENT = re.compile(
    r"\A(?:common|shared|globals?|terraform)\Z"
    r"|(?<![a-z])(?:example|sample|template|backend|secret|credential)s?(?![a-z])",
    re.IGNORECASE,
)

Contents = Mapping[str, bytes | Unread]
"""By path. A file that is missing or left out is not in it."""


class Recipe(NamedTuple):
    """How to run a root in one environment. Its files may not exist."""

    name: str | None
    var_files: Sequence[str]
    backend_files: Sequence[str]
    workspace: str | None = None
    vars: str = "{}"
    """As JSON, like `backend`."""
    backend: str = "{}"
    is_configured: bool = False

    @property
    def paths(self) -> list[str]:
        return [*self.var_files, *self.backend_files]


class Misdirected(NamedTuple):
    """A `var_files` pattern that matches no file, and the unused file that it probably means."""

    pattern: str
    root: str
    unused_file: str

    @property
    def advice(self) -> str:
        root = "the root" if self.root == "." else self.root
        return (
            f'The var_files pattern "{self.pattern}" matches no file in any environment of '
            f"{root}. If it should match this file, correct it: its path starts at the top of "
            "the repo."
        )


class _OwnConfig(Struct, frozen=True):
    environments: tuple[EnvironmentEntry, ...] = ()

    def __post_init__(self) -> None:
        check_entries(self.environments)


class Recipes:
    def __init__(
        self,
        tree: Tree,
        repo_name: Callable[[], str],
        entries: Sequence[EnvironmentEntry],
        is_left_out: Callable[[str], bool],
    ) -> None:
        """`is_left_out` is asked only about files that exist."""
        self._tree, self._is_left_out = tree, is_left_out
        self._listings: dict[str, tuple[dict[str, None], list[str]]] = {}
        self.fault = ""
        """Why the entries in the repo's own config were not used, if they were not."""
        name = functools.cache(lambda: repo_name().lower())
        self.entries = [
            entry
            for entry in (*entries, *self._own_entries())
            if entry.repo == "*" or fnmatchcase(name(), entry.repo.lower())
        ]

    def of(self, directory: str) -> list[Recipe]:
        return self.configured(directory) or self.conventional(directory)

    def configured(self, directory: str) -> list[Recipe]:
        return self._first_match(directory)[1]

    def misdirected(self, directory: str) -> Misdirected | None:
        """Find a `var_files` pattern that matches no file, while the root has one it may mean.

        A missing file alone is no mistake: it may be optional, ignored by git, or written by CI.
        """
        patterns, recipes = self._first_match(directory)
        for index, pattern in enumerate(patterns):
            paths = [recipe.var_files[index] for recipe in recipes]
            if any(map(self._exists, paths)):
                continue
            meant = [join(directory, path) for path in paths]
            if f"{{{ENV}}}" in pattern:
                names = {recipe.name for recipe in recipes}
                meant += (r.var_files[0] for r in self.conventional(directory) if r.name in names)
            used = {path for recipe in recipes for path in recipe.var_files}
            used.update(join(directory, n) for n in loaded_by_itself(self.files_in(directory)))
            for path in meant:
                if path not in used and self._exists(path) and not self._is_left_out(path):
                    return Misdirected(pattern, as_text(directory), as_text(path))
        return None

    def _first_match(self, directory: str) -> tuple[Sequence[str], list[Recipe]]:
        """Give the `var_files` patterns and the recipes of the first entry that fits a root."""
        for entry in self.entries:
            if (captured := captures(entry.roots, directory)) is None:
                continue
            if not entry.names:
                return entry.var_files, [_recipe(entry, None, captured)]
            # A path that names its environment is run in that one alone.
            if names := [name for name in entry.names if captured.get(ENV, name) == name]:
                return entry.var_files, [_recipe(entry, n, captured | {ENV: n}) for n in names]
        return (), []

    def conventional(self, directory: str) -> list[Recipe]:
        if any(name in self.files_in(directory) for name in UNIT_FILES):
            return []  # Terragrunt's own files say which variable files a unit gets.
        folders = (join(directory, name) for name in FOLDERS if name in self._folders_in(directory))
        # A folder that holds configuration is a module, and its files are its own.
        places = [directory, *(each for each in folders if not self._holds_module(each))]
        found: dict[str, Recipe] = {}
        for place in places:
            for file in self.files_in(place):
                if place == directory and is_loaded_by_itself(file):
                    continue
                name, path = _environment_name(file), join(place, file)
                if name and name not in found and not self._is_left_out(path):
                    backends = list(self._backend_files(name, dict.fromkeys([place, *places])))
                    found[name] = Recipe(as_text(name), [path], backends)
        return [found[name] for name in sorted(found)]

    def read(self, paths: Iterable[str], limit: int = MAX_FILE_BYTES) -> Contents:
        """A missing file is asked for too, so that a scan sees that it has been deleted."""
        wanted = [p for p in dict.fromkeys(paths) if not (self._exists(p) and self._is_left_out(p))]
        contents = zip(wanted, self._tree.read(wanted, limit), strict=True)
        return {path: content for path, content in contents if content is not Unread.MISSING}

    def files_in(self, directory: str) -> Iterable[str]:
        return self._names_in(directory)[0]

    def _folders_in(self, directory: str) -> list[str]:
        return self._names_in(directory)[1]

    def _names_in(self, directory: str) -> tuple[dict[str, None], list[str]]:
        if directory not in self._listings:
            listing = self._tree.listing(directory)
            files, directories, closed = ([], [], []) if isinstance(listing, Unread) else listing
            self._listings[directory] = dict.fromkeys(files), directories + closed
        return self._listings[directory]

    def _exists(self, path: str) -> bool:
        directory, _, name = path.rpartition("/")
        return name in self.files_in(directory or ".")

    def _holds_module(self, directory: str) -> bool:
        return any(name.endswith(CONFIG_SUFFIXES) for name in self.files_in(directory))

    def _backend_files(self, name: str, places: Iterable[str]) -> Iterator[str]:
        """Give the paths that were tried, up to the first that exists."""
        with_type = {f"{name}.{type}{BACKEND_SUFFIX}" for type in BACKENDS}
        for place in places:
            for file in (
                name + BACKEND_SUFFIX,
                *sorted(with_type.intersection(self.files_in(place))),
            ):
                yield (path := join(place, file))
                if self._exists(path) and not self._is_left_out(path):
                    return

    def _own_entries(self) -> Sequence[EnvironmentEntry]:
        if not self._exists(OWN_CONFIG):
            return ()
        content = self.read([OWN_CONFIG], _MAX_CONFIG_BYTES).get(OWN_CONFIG, b"")
        if isinstance(content, Unread):
            self.fault = f"{OWN_CONFIG} can't be read. Make it a regular file of up to 256 KiB."
            return ()
        try:
            return decode_part(content, _OwnConfig, OWN_CONFIG).environments
        except InputError as error:
            self.fault = str(error)
            return ()


def variable_files(recipe: Recipe, contents: Contents) -> list[VariableFile]:
    """Each overrides those before it."""
    files = [read_variable_file(p, contents[p]) for p in recipe.var_files if p in contents]
    if recipe.vars != "{}":
        files.append(read_json_variables(_VARS_NAME, recipe.vars))
    return files


def _environment_name(file: str) -> str:
    if file.startswith(".") or not file.endswith(VARIABLE_SUFFIXES):
        return ""
    name = file.removesuffix(".json").removesuffix(".tfvars").removesuffix(".auto")
    return "" if _NO_ENVIRONMENT.search(name) else name


def _recipe(entry: EnvironmentEntry, name: str | None, values: Mapping[str, str]) -> Recipe:
    def paths(templates: Sequence[str]) -> list[str]:
        return [posixpath.normpath(fill(template, values)) for template in templates]

    return Recipe(
        name,
        paths(entry.var_files),
        paths(entry.backend_files),
        as_text(fill(entry.workspace, values)) or None,
        fill(as_json(entry.vars), values, _inside_json_string),
        fill(as_json(entry.backend), values, _inside_json_string),
        is_configured=True,
    )


def _inside_json_string(text: str) -> str:
    return json.dumps(as_text(text))[1:-1]
