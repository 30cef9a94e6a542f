"""One Terragrunt file as a unit sees it: its names, what it includes and what it reads."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from scanner.configuration.constants import UNKNOWN, Allowance, Constants, known_text, step_name
from scanner.expansion.terragrunt.files import File, Files
from scanner.expansion.terragrunt.functions import FUNCTIONS
from scanner.expansion.terragrunt.paths import in_repo, parent, spelled
from scanner.expansion.terragrunt.unresolved import Unresolved, needed
from scanner.hcl.blocks import Block
from scanner.hcl.parser import nodes as n
from scanner.lang.errors import Invalid
from scanner.lang.scope import Scope
from scanner.lang.values import NULL, Members, Null, Object, Unknown, Value
from scanner.repos.tree import join
from scanner.terraform.file_names import UNIT_FILES

_Steps = tuple[str | n.Key, ...]

_MODELLED = ("locals", "inputs", "terraform", "remote_state")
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


class _Read(NamedTuple):
    """What `read_terragrunt_config` gave for a file, and the run that it took."""

    value: Value
    run: "Run"


class Repo:
    """What all of a repo's units share."""

    def __init__(self, files: Files, *, sees_root: bool) -> None:
        self.files = files
        self.sees_root = sees_root
        """False in a scan of a checkout's subdirectory."""
        self.read: dict[str, _Read] = {}


class Run:
    """What a unit shares with the files that it includes. A file that is read has its own."""

    def __init__(self, repo: Repo, unit: str, budget: Allowance | None = None) -> None:
        self.repo, self.unit = repo, unit
        self.budget = budget or Allowance()
        self.consulted: dict[str, File] = {}
        self.depends_on_unit = False


class Config(Constants):
    def __init__(self, file: File, run: Run, includer: "Config | None" = None) -> None:
        super().__init__(file.locals, run.budget, FUNCTIONS)
        self.file, self._run, self._includer = file, run, includer
        self._files = run.repo.files
        self.directory = parent((includer or self).file.path)
        """Where relative paths start. An included file's is that of the file that includes it."""
        self._included: dict[Block, Config] = {}
        run.consulted[file.path] = file

    def include_path(self, include: Block) -> str:
        return in_repo(needed(spelled(self.value(include, "path"))), self.directory)

    def included(self, include: Block) -> "Config":
        if include not in self._included:
            # Terragrunt allows one level of includes, so they can form no cycle.
            file = None if self._includer else self._files.get(self.include_path(include))
            if file is None:
                raise Unresolved
            self._included[include] = Config(file, self._run, self)
        return self._included[include]

    def setter(self, sets: Callable[["Config"], bool]) -> "Config | None":
        """Find the file whose setting wins: this one, else the last include that has it.

        Even a deep merge takes `source` and `remote_state` whole.
        """
        self.budget.spend(1 + len(self.file.includes))
        if sets(self):
            return self
        if self.file.diagnostics:
            raise Unresolved
        for include in reversed(self.file.includes):
            is_merged = needed(self.text(include, "merge_strategy")) != "no_merge"
            if is_merged and (found := self.included(include).setter(sets)):
                return found
        return None

    @cached_property
    def terraform(self) -> Block | None:
        """The `terraform` block, if it has a source."""
        blocks = self.file.body.blocks("terraform")
        return next((block for block in blocks if "source" in block.arguments), None)

    def remote_state(self) -> Value:
        """Give the merged `remote_state`, which may be a block or an argument."""
        config = self.setter(Config.sets_remote_state)
        if config is None:
            return NULL
        body = config.file.body
        if "remote_state" in body.arguments:
            return config.value(body, "remote_state")
        return config._arguments(body.blocks("remote_state")[0])

    def sets_remote_state(self) -> bool:
        body = self.file.body
        return "remote_state" in body.arguments or bool(body.blocks("remote_state"))

    def _arguments(self, block: Block) -> Value:
        self.budget.spend(len(block.arguments))
        return Object({name: self.value(block, name) for name in block.arguments})

    def resolve(self, reference: n.Reference, scope: Scope) -> tuple[Value, int]:
        if reference.name == "include":
            with suppress(Unresolved):
                return self._exposed(reference.steps)
        return super().resolve(reference, scope)

    def local(self, steps: _Steps) -> tuple[Value, int]:
        if self.file.diagnostics and not self.file.locals:
            return UNKNOWN, 0
        return super().local(steps)

    def is_sure(self, attempt: "n.Node | Value", value: Value) -> bool:
        """A path that is found, or a file that is read, has succeeded too."""
        while isinstance(attempt, n.Attribute):
            attempt = attempt.source
        is_read = isinstance(attempt, n.Call) and attempt.name == "read_terragrunt_config"
        if isinstance(value, Unknown):
            return spelled(value) is not None
        return (is_read and isinstance(value, Members)) or super().is_sure(attempt, value)

    def _exposed(self, steps: _Steps) -> tuple[Value, int]:
        includes = self.file.includes
        self.budget.spend(len(includes))
        if len(includes) == 1 and not includes[0].labels:
            return self._exposure(includes[0], steps)
        if not (includes and steps):
            raise Unresolved
        for include in includes:
            if _label(include) == step_name(steps[0]):
                value, taken = self._exposure(include, steps[1:])
                return value, taken + 1
        raise Invalid("there is no such include")

    def _exposure(self, include: Block, steps: _Steps) -> tuple[Value, int]:
        """Evaluate only the part that the steps name: the rest is often far larger."""
        if known_text(self.value(include, "expose")) != "true":
            raise Unresolved
        config = self.included(include)
        if not steps or steps[0] not in _MODELLED:
            return config._object(), 0
        if steps[0] == "locals":
            value, taken = config.local(steps[1:])
            return value, taken + 1
        return config._member(step_name(steps[0])), 1

    def _object(self) -> Value:
        """The file as `read_terragrunt_config` and an exposed include give it."""
        modelled = {name: self._member(name) for name in _MODELLED}
        return Object({**dict.fromkeys(_UNMODELLED, UNKNOWN), **modelled})

    def _member(self, name: str) -> Value:
        value: Value = NULL
        if name == "locals":
            value, _ = self.local(())
        elif name == "inputs" and not self.file.includes:
            value = self.value(self.file.body, name)
        elif name == "terraform" and self.terraform:
            value = self._arguments(self.terraform)
        elif name == "remote_state":
            with suppress(Unresolved):
                value = self.remote_state()
        return UNKNOWN if isinstance(value, Null) else value

    def unit_directory(self) -> str:
        self._run.depends_on_unit = True
        return self._run.unit

    def repo_root(self) -> str:
        if not self._run.repo.sees_root:
            raise Unresolved
        return "."

    def include_directory(self, label: str) -> str:
        includes = self.file.includes
        self.budget.spend(len(includes))
        if self._includer or not includes:
            return parent(self.file.path)
        for include in includes:
            if len(includes) == 1 or _label(include) == label:
                return parent(self.include_path(include))
        raise Unresolved

    def find_above(self, name: str) -> str | None:
        names = (name,) if name else UNIT_FILES
        if self.directory != "." and (found := self._files.nearest(names, parent(self.directory))):
            return found
        self.repo_root()  # Otherwise the file may be in a part of the repo that isn't scanned.
        return None

    def read(self, path: str) -> "Value | None":
        """Give None if there is no such file."""
        path = in_repo(path, self.directory)
        candidates = (path, *(join(path, name) for name in UNIT_FILES))
        file = next(filter(None, map(self._files.get, candidates)), None)
        if file is None:
            return UNKNOWN if self._files.exists(path) else None
        value, run = self._read(file)
        self.budget.spend(len(run.consulted))
        self._run.consulted.update(run.consulted)
        self._run.depends_on_unit |= run.depends_on_unit
        return value

    def _read(self, file: File) -> _Read:
        """Many units read one file, and it is evaluated again only if it asks which unit reads."""
        repo, unit = self._run.repo, self._run.unit
        earlier = repo.read.get(file.path)
        if earlier is None or (earlier.run.depends_on_unit and earlier.run.unit != unit):
            run = Run(repo, unit, self.budget)
            repo.read[file.path] = _Read(UNKNOWN, run)  # For a file that reads itself.
            repo.read[file.path] = _Read(Config(file, run)._object(), run)
        return repo.read[file.path]


def _label(include: Block) -> str:
    return include.labels[0] if include.labels else ""
