"""One Terragrunt file as a unit sees it: its names, what it includes and what it reads."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from scanner.expansion.files import RootFiles
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.files import File, label_of
from scanner.expansion.terragrunt.functions import FUNCTIONS, unknown_call
from scanner.expansion.terragrunt.paths import ancestors, in_repo, parent, relative, spelled
from scanner.expansion.terragrunt.run import UnitRun, ValueWithRun
from scanner.expansion.terragrunt.unresolved import Unresolved, needed
from scanner.expansion.tracing import traced
from scanner.hcl.blocks import Block
from scanner.hcl.parser import nodes as n
from scanner.lang.errors import Invalid
from scanner.lang.evaluation import evaluate_leniently
from scanner.lang.scope import Scope
from scanner.lang.types import ANY
from scanner.lang.values import Cause, Members, Object, Unknown, Value
from scanner.loader.bodies import Expression
from scanner.loader.constants import UNKNOWN, Constants, known_text, step_name
from scanner.repos.tree import join
from scanner.terraform.file_names import STACK_FILE, UNIT_FILES

VALUES_FILE = "terragrunt.values.hcl"

_Steps = tuple[str | n.Key, ...]
_NO_VALUES = Unknown(ANY, Cause("outside", "values", "which no stack file sets"))


class TerragruntConfig(Constants):
    def __init__(
        self, file: File, run: UnitRun, includer: "TerragruntConfig | None" = None
    ) -> None:
        super().__init__(file.locals, run.budget, FUNCTIONS)
        self.file, self.run, self.includer = file, run, includer
        self._files = run.repo.files
        self.directory = parent((includer or self).file.path)
        """Where Terragrunt's own functions start: for an included file, at the includer."""
        self.file_directory = parent(file.path)
        self.files = RootFiles(self._files.package, self.file_directory, run.budget, run.paths)
        self._included: dict[Block, TerragruntConfig] = {}
        run.consulted[file.path] = file
        run.paths.add(file.path)

    def note_call(self, name: str, arguments: list[Value], result: Value) -> None:
        if not self.run.repo.is_scan:
            self.run.changed.note(name, arguments, result)

    def include_path(self, include: Block) -> str:
        path = in_repo(needed(spelled(self.value(include, "path"))), self.directory)
        self.run.paths.add(path)
        return path

    def included(self, include: Block) -> "TerragruntConfig":
        if include not in self._included:
            # Terragrunt allows one level of includes, so they can form no cycle.
            file = None if self.includer else self._files.get(self.include_path(include))
            if file is None or self._is_withheld(file):
                raise Unresolved
            self._included[include] = TerragruntConfig(file, self.run, self)
        return self._included[include]

    def _is_withheld(self, other: File) -> bool:
        """If git ignores this file too, the user has named a directory that it ignores whole."""
        is_withheld = self._files.package.is_withheld
        return is_withheld(other.path) and not is_withheld(self.file.path)

    def setter(self, sets: Callable[["TerragruntConfig"], bool]) -> "TerragruntConfig | None":
        """Find the file whose setting wins: this one, else the last include that has it."""
        return next((config for config, _ in settings.layers(self) if sets(config)), None)

    def arguments(self, block: Block) -> Object:
        self.budget.spend(len(block.arguments))
        return Object({name: self.value(block, name) for name in block.arguments})

    def evaluate(self, expression: Expression) -> Value:
        scope = Scope(self)
        value = evaluate_leniently(expression.node(), scope)
        for error in scope.errors[:1]:
            self.run.errors[expression.place(error.at)] = error.message
        if expression.block.type == "locals":
            self.run.named[expression.name, id(value)] = value
        return value

    def resolve(self, reference: n.Reference, scope: Scope) -> tuple[Value, int]:
        name, steps = reference.name, reference.steps
        if name == "local":
            return self.local(steps)
        with suppress(Unresolved):
            if name == "include":
                return self._exposed(steps)
            if name == "values":
                return self.values, 0
            if name == "dependency":
                return settings.dependency(self, steps)
            if name == "feature" and steps:
                return settings.feature(self, step_name(steps[0])), 1
        return Unknown(ANY, Cause("outside", name, "which the repo's files don't give")), 0

    def call_missing(self, name: str, arguments: list[Value]) -> Value:
        return unknown_call(name, arguments, "which only Terragrunt can work out")

    def trace(self, node: n.Node, scope: Scope, result: Value) -> Value:
        is_needed = isinstance(result, Unknown) and not self.run.repo.is_scan
        return traced(node, scope, result) if is_needed and spelled(result) is None else result

    def local(self, steps: _Steps) -> tuple[Value, int]:
        if self.file.diagnostics and not self.file.locals:
            return UNKNOWN, 0
        return super().local(steps)

    @cached_property
    def values(self) -> Value:
        """A file sees those that lie beside it. One with none may be for another repo's stack."""
        found = self.read(join(self.file_directory, VALUES_FILE), start=".")
        if found is None and self.includer:
            raise Invalid("an included file gets no values from the unit")
        return _NO_VALUES if found is None else found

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
            if label_of(include) == step_name(steps[0]):
                value, taken = self._exposure(include, steps[1:])
                return value, taken + 1
        raise Invalid("there is no such include")

    def _exposure(self, include: Block, steps: _Steps) -> tuple[Value, int]:
        """Evaluate only the part that the steps name: the rest is often far larger."""
        if known_text(self.value(include, "expose")) != "true":
            raise Unresolved
        config = self.included(include)
        if not steps or steps[0] not in settings.PARTS:
            return settings.as_object(config), 0
        if steps[0] == "locals":
            value, taken = config.local(steps[1:])
            return value, taken + 1
        return settings.part(config, step_name(steps[0])), 1

    def unit_directory(self) -> str:
        self.run.depends_on_unit = True
        return self.run.unit

    def repo_root(self) -> str:
        if not self.run.repo.sees_root:
            raise Unresolved
        return "."

    def include_directory(self, label: str) -> str:
        includes = self.file.includes
        self.budget.spend(len(includes))
        if self.includer or not includes:
            return self.file_directory
        for include in includes:
            if len(includes) == 1 or label_of(include) == label:
                return parent(self.include_path(include))
        raise Unresolved

    def find_above(self, name: str) -> str | None:
        names, above = (name,) if name else UNIT_FILES, ancestors(self.directory)[1:]
        found = self._files.nearest(names, above[0]) if above else None
        for directory in above:
            self.run.paths.update(looked := [in_repo(each, directory) for each in names])
            if found in looked:
                return found
        self.repo_root()  # Otherwise the file may be in a part of the repo that isn't scanned.
        return None

    def content(self, path: Value) -> bytes | Cause:
        """Read a file for one of Terragrunt's own functions."""
        found = in_repo(needed(spelled(path)), self.directory)
        return self.files.read(relative(found, self.file_directory))

    def read(self, path: str, start: str = "") -> "Value | None":
        """Give None if there is no such file."""
        path = in_repo(path, start or self.directory)
        name = path.rpartition("/")[2]
        self.run.paths.add(path)
        if name == VALUES_FILE and (given := self.run.repo.values.get(parent(path))):
            self.run.absorb(given.run)
            return given.value
        if not self._files.exists(path):
            return None
        candidates = (path, *(join(path, name) for name in UNIT_FILES))
        file = next(filter(None, map(self._files.get, candidates)), None)
        if file is None or name == STACK_FILE or self._is_withheld(file):
            raise Unresolved
        value, run = self._read(file, _as_values if name == VALUES_FILE else settings.as_object)
        self.run.absorb(run)
        self.run.depends_on_unit |= run.depends_on_unit
        return value

    def _read(self, file: File, take: Callable[["TerragruntConfig"], Value]) -> ValueWithRun:
        """Many units read one file, and it is evaluated again only if it asks which unit reads."""
        repo, unit = self.run.repo, self.run.unit
        earlier = repo.read.get(file.path)
        if earlier is None or (earlier.run.depends_on_unit and earlier.run.unit != unit):
            run = UnitRun(repo, unit, self.budget)
            repo.read[file.path] = ValueWithRun(UNKNOWN, run)  # For a file that reads itself.
            repo.read[file.path] = ValueWithRun(take(TerragruntConfig(file, run)), run)
        return repo.read[file.path]


def _as_values(config: TerragruntConfig) -> Value:
    return UNKNOWN if config.file.diagnostics else config.arguments(config.file.body)
