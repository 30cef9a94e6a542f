"""Generate the units of stack files, by laying each one's source where Terragrunt would copy it."""

import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from scanner.expansion.terragrunt.config import VALUES_FILE, TerragruntConfig
from scanner.expansion.terragrunt.files import File, label_of
from scanner.expansion.terragrunt.merging import through_json
from scanner.expansion.terragrunt.overlay import ContentOrigin
from scanner.expansion.terragrunt.paths import ancestors, spelled
from scanner.expansion.terragrunt.run import TerragruntRepo, UnitRun, ValueWithRun
from scanner.expansion.terragrunt.sources import WrittenSource
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.hcl.blocks import Block
from scanner.lang.values import Null, Value, summary_of
from scanner.loader.calls import Fetched, ModuleRequest
from scanner.loader.constants import UNKNOWN, known_text
from scanner.loader.packages import Missing
from scanner.repos.tree import Listing, join
from scanner.terraform.file_names import STACK_FILE, UNIT_FILES

STACK_DIRECTORY = ".terragrunt-stack"

_MAX_DEPTH = 10
_MOST_COMPONENTS = 20_000
_UNREAD_BLOCKS = ("autoinclude", "expansion")

FindRemote = Callable[[str, ModuleRequest], Fetched | Missing]
"""It also takes the directory that asks."""


class Component(NamedTuple):
    """A `unit` or a `stack` block. `origin` is what it copies, or why that is not at hand."""

    directory: str
    source: WrittenSource
    values: Value
    run: UnitRun
    origin: ContentOrigin | Missing
    within: "Component | None"
    """The block that generated its stack file."""

    @property
    def is_stack(self) -> bool:
        return self.source.block.type == "stack"

    def chain(self) -> Iterator["Component"]:
        """Give it, and then those that it is within."""
        yield self
        if self.within:
            yield from self.within.chain()


class Stacks:
    def __init__(self, repo: TerragruntRepo, find_remote: FindRemote) -> None:
        self._repo, self._files, self._find_remote = repo, repo.files, find_remote
        self._of: dict[str, list[Component]] = {}
        self.components: dict[str, Component] = {}
        """By directory."""

    def generate_above(self, directory: str) -> None:
        """Generate whichever stacks could have a unit in this directory."""
        for each in reversed(ancestors(directory)):
            self._generate(each)

    def leaves(self, directory: str) -> Iterator[Component]:
        """Give a stack's units at any depth, and each inner stack that is not at hand."""
        for component in self._generate(directory):
            if component.is_stack and isinstance(component.origin, ContentOrigin):
                yield from self.leaves(component.directory)
            else:
                yield component

    def _generate(self, directory: str) -> list[Component]:
        if directory not in self._of:
            self._of[directory] = []
            path = join(directory, STACK_FILE)
            if resolved(lambda: self._files.exists(path)) and (file := self._files.get(path)):
                self._of[directory] = list(self._components(file, directory))
                self._files.forget_listings()
        return self._of[directory]

    def _components(self, file: File, directory: str) -> Iterator[Component]:
        config = TerragruntConfig(file, UnitRun(self._repo, directory))
        bodies = [file.body]
        for include in file.includes:
            if included := resolved(partial(config.included, include)):
                bodies.append(included.file.body)
        blocks = [b for body in bodies for type in ("unit", "stack") for b in body.blocks(type, 1)]
        for block in blocks:
            config.budget.renew()
            if "source" in block.arguments and config.text(block, "enabled") != "false":
                component = self._component(config, block)
                if self.components.setdefault(component.directory, component) is component:
                    self._lay_out(component)
                    yield component

    def _component(self, config: TerragruntConfig, block: Block) -> Component:
        source = WrittenSource(block, config.value(block, "source"), config.directory)
        values = resolved(partial(_values, config, block))
        within = self.components.get(config.directory)
        outer = list(within.chain()) if within else []
        directory = _destination(config, block)
        origin: ContentOrigin | Missing
        if directory is None:
            directory = join(config.directory, f"{STACK_DIRECTORY}/{label_of(block)}")
            origin = Missing("is copied to a path that is unknown, or outside the stack")
        elif unread := next(filter(block.blocks, _UNREAD_BLOCKS), None):
            origin = Missing(f"is used with an {unread} block, which tffacts does not read")
        elif config.text(block, "enabled") is None:
            origin = Missing("may not be enabled")
        elif len(self.components) > _MOST_COMPONENTS or len(outer) >= _MAX_DEPTH:
            origin = Missing("is past the limit on stacks within stacks")
        else:
            origin = self._origin(source, directory)
        if isinstance(origin, ContentOrigin) and any(origin == each.origin for each in outer):
            origin = Missing("generates itself")
        given = UNKNOWN if values is None else values
        return Component(directory, source, given, config.run, origin, within)

    def _origin(self, source: WrittenSource, directory: str) -> ContentOrigin | Missing:
        names = (STACK_FILE,) if source.block.type == "stack" else UNIT_FILES
        parsed, text = source.parsed(), spelled(source.value)
        if parsed is None or text is None:
            return Missing("is unknown")
        if parsed.kind != "local":
            found = self._find_remote(directory, ModuleRequest((), text, ""))
            if isinstance(found, Missing):
                return found
            origin = ContentOrigin(found.package, found.directory)
        elif parsed.address.partition("/")[0] == "..":
            return Missing("is outside the repo")
        else:
            origin = self._files.package.origin(parsed.address)
        listing = origin.package.tree.listing(origin.path)
        if isinstance(listing, Listing) and any(name in listing.files for name in names):
            return origin
        return Missing(f"has no {names[-1]}")

    def _lay_out(self, component: Component) -> None:
        directory, package = component.directory, self._files.package
        if isinstance(component.origin, Missing):
            return
        # What an earlier `terragrunt stack generate` left there may be out of date.
        package.copy(component.origin, directory, empties=STACK_DIRECTORY in directory.split("/"))
        if not isinstance(component.values, Null):
            package.write(join(directory, VALUES_FILE), b"")
            self._repo.values[directory] = ValueWithRun(component.values, component.run)


def _values(config: TerragruntConfig, block: Block) -> Value:
    values = config.value(block, "values")
    config.budget.spend(summary_of(values).size)
    return through_json(values)


def _destination(config: TerragruntConfig, block: Block) -> str | None:
    """Terragrunt refuses a path that leaves the stack's directory."""
    path = known_text(config.value(block, "path"))
    is_bare = config.text(block, "no_dot_terragrunt_stack")
    if path is None or is_bare is None:
        return None
    path = posixpath.normpath(path)
    if path.partition("/")[0] in ("", "..") or (path == "." and is_bare == "true"):
        return None
    inside = path if is_bare == "true" else f"{STACK_DIRECTORY}/{path}"
    return posixpath.normpath(join(config.directory, inside))
