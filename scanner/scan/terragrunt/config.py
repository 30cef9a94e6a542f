"""One Terragrunt file as a unit sees it: its variables, its functions and what it includes."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from scanner.hcl.blocks import Block
from scanner.hcl.evaluator import Budget, Scope, evaluate_argument, lazy_arguments
from scanner.hcl.functions import FUNCTIONS, Function
from scanner.hcl.values import (
    Invalid,
    Lazy,
    Result,
    Unresolved,
    as_bool,
    as_string,
    as_visible,
)
from scanner.repos.tree import join
from scanner.scan.layout import UNIT_FILES
from scanner.scan.terragrunt.files import File, Files
from scanner.scan.terragrunt.paths import absolute, in_repo, parent, relative

# Terragrunt gives a file as an object with more than these. Any other attribute is unknown.
_UNMODELLED = (
    "dependencies",
    "dependency",
    "download_dir",
    "engine",
    "errors",
    "exclude",
    "feature",
    "generate",
    "iam_role",
    "prevent_destroy",
    "skip",
    "terraform_binary",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
)


class Run(NamedTuple):
    """What the files of one unit share."""

    unit: str
    files: Files
    budget: Budget
    sees_repo_root: bool
    consulted: dict[str, File]


class Config:
    def __init__(self, file: File, run: Run, includer: "Config | None" = None) -> None:
        self.file, self._run, self._includer = file, run, includer
        self._directory = parent((includer or self).file.path)
        """Where relative paths start. An included file's is that of the file that includes it."""
        self._included: dict[Block, Config] = {}
        self._read: dict[str, Config] = {}
        variables = {"local": Lazy(self._locals), "include": Lazy(self._exposed)}
        self.scope: Scope = Scope(variables, run.budget, FUNCTIONS | self._functions())
        run.consulted[file.path] = file

    def value(self, block: Block, name: str) -> Result:
        return evaluate_argument(block, name, self.scope)

    def include_path(self, include: Block) -> str:
        return in_repo(as_string(self.value(include, "path")), self._directory)

    def included(self, include: Block) -> "Config":
        if include not in self._included:
            # Terragrunt allows one level of includes, so they can form no cycle.
            file = None if self._includer else self._run.files.get(self.include_path(include))
            if file is None:
                raise Unresolved
            self._included[include] = Config(file, self._run, self)
        return self._included[include]

    def setter(self, sets: Callable[["Config"], bool]) -> "Config | None":
        """Find the file whose setting wins: this one, else the last include that has it.

        Even a deep merge takes `source` and `remote_state` whole.
        """
        self._run.budget.spend(1 + len(self.file.includes))
        if sets(self):
            return self
        if self.file.diagnostics:
            raise Unresolved
        for include in reversed(self.file.includes):
            is_merged = self.value(include, "merge_strategy") != "no_merge"
            if is_merged and (found := self.included(include).setter(sets)):
                return found
        return None

    @cached_property
    def terraform(self) -> Block | None:
        """The `terraform` block, if it has a source."""
        blocks = self.file.body.blocks("terraform")
        return next((block for block in blocks if "source" in block.arguments), None)

    def remote_state(self) -> Result:
        """Give the merged `remote_state`, which may be a block or an argument."""
        config = self.setter(Config.sets_remote_state)
        if config is None:
            return None
        body = config.file.body
        if "remote_state" in body.arguments:
            return config.value(body, "remote_state")
        return config._arguments(body.blocks("remote_state")[0])

    def sets_remote_state(self) -> bool:
        body = self.file.body
        return "remote_state" in body.arguments or bool(body.blocks("remote_state"))

    def _arguments(self, block: Block) -> Result:
        return lazy_arguments(dict.fromkeys(block.arguments, block), self.scope)

    def _locals(self) -> Result:
        if self.file.diagnostics and not self.file.locals:
            raise Unresolved
        return lazy_arguments(self.file.locals, self.scope)

    @cached_property
    def _object(self) -> Result:
        """The file as `read_terragrunt_config` and an exposed include give it."""
        return dict.fromkeys(_UNMODELLED, Lazy(_unresolved)) | {
            "locals": self.scope.variables["local"],
            "inputs": Lazy(self._inputs),
            "terraform": Lazy(self._terraform_object),
            "remote_state": Lazy(lambda: self.remote_state() or _unresolved()),
        }

    def _inputs(self) -> Result:
        if self.file.includes:
            raise Unresolved
        return self.value(self.file.body, "inputs") or _unresolved()

    def _terraform_object(self) -> Result:
        return self._arguments(self.terraform) if self.terraform else _unresolved()

    def _exposed(self) -> Result:
        includes = self.file.includes
        self._run.budget.spend(len(includes))
        if len(includes) == 1 and not includes[0].labels:
            return self._exposure(includes[0])
        exposed = {_label(block): Lazy(partial(self._exposure, block)) for block in includes}
        return exposed or _unresolved()

    def _exposure(self, include: Block) -> Result:
        if not as_bool(self.value(include, "expose")):
            raise Unresolved
        return self.included(include)._object

    def _functions(self) -> dict[str, Function]:
        here, root, base = self._directory, self._repo_root, self._include_directory
        return {
            "find_in_parent_folders": Function(self._find_in_parent_folders, 0, 2),
            "read_terragrunt_config": Function(self._read_config, 1, 2),
            "get_terragrunt_dir": Function(lambda: absolute(here), 0, 0),
            "get_original_terragrunt_dir": Function(lambda: absolute(self._run.unit), 0, 0),
            "get_parent_terragrunt_dir": Function(lambda *name: absolute(base(*name)), 0, 1),
            "path_relative_to_include": Function(lambda *name: relative(here, base(*name)), 0, 1),
            "path_relative_from_include": Function(lambda *name: relative(base(*name), here), 0, 1),
            "get_repo_root": Function(lambda: absolute(root()), 0, 0),
            "get_path_from_repo_root": Function(lambda: relative(here, root()), 0, 0),
            "get_path_to_repo_root": Function(lambda: relative(root(), here), 0, 0),
        }

    def _repo_root(self) -> str:
        if not self._run.sees_repo_root:
            raise Unresolved
        return "."

    def _include_directory(self, name: Result = None) -> str:
        includes = self.file.includes
        self._run.budget.spend(len(includes))
        if self._includer or not includes:
            return parent(self.file.path)
        for include in includes:
            if len(includes) == 1 or _label(include) == name:
                return parent(self.include_path(include))
        raise Unresolved

    def _find_in_parent_folders(self, name: Result = "", *fallback: Result) -> Result:
        names = (as_visible(name),) if name else UNIT_FILES
        if self._directory != "." and (
            found := self._run.files.nearest(names, parent(self._directory))
        ):
            return absolute(found)
        self._repo_root()  # Otherwise the file may be in a part of the repo that isn't scanned.
        if not fallback:
            raise Invalid
        return fallback[0]

    def _read_config(self, written: Result, *default: Result) -> Result:
        path = in_repo(as_string(written), self._directory)
        if path not in self._read:
            candidates = (path, *(join(path, name) for name in UNIT_FILES))
            if file := next(filter(None, map(self._run.files.get, candidates)), None):
                self._run.budget.spend(10)
                self._read[path] = Config(file, self._run)
            elif self._run.files.exists(path):
                raise Unresolved
            elif default:
                return default[0]
            else:
                raise Invalid
        return self._read[path]._object


def _label(include: Block) -> str:
    return include.labels[0] if include.labels else ""


def _unresolved() -> Result:
    raise Unresolved
