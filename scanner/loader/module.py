"""A module as the evaluator needs it: what each name in it stands for."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from scanner.facts.model import Diagnostic
from scanner.hcl.blocks import Block
from scanner.hcl.parser import nodes, parse_expression
from scanner.hcl.problems import BadSyntax
from scanner.loader.bodies import Body, Expression, SourcePlace, arguments_of, body_of, place_of
from scanner.loader.declarations import Declarations
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.file_choice import read_files
from scanner.loader.variables import Condition, VariableBlock, conditions_in, is_switched_on

Mode = Literal["managed", "data", "ephemeral"]

_MODES: dict[str, Mode] = {"resource": "managed", "data": "data", "ephemeral": "ephemeral"}
_REPETITIONS = ("count", "for_each")
_RESOURCE_META = frozenset(
    (*_REPETITIONS, "provider", "depends_on", "lifecycle", "provisioner", "connection")
)
_CALL_META = frozenset((*_REPETITIONS, "source", "version", "providers", "depends_on", "lifecycle"))


class Repetition(NamedTuple):
    """`enabled` is OpenTofu's."""

    kind: Literal["count", "for_each", "enabled"]
    expression: Expression


class Repeated:
    """A resource or a module call."""

    def __init__(self, address: str, block: Block, meta: dict[str, Expression]) -> None:
        self.address, self.block = address, block
        self.place = place_of(block)
        self.meta = meta
        """Its arguments, or none if it has no meta-argument."""
        self.lifecycle = next(iter(block.blocks("lifecycle")), None)
        self.repetitions: list[Repetition] = []
        """A valid block has one at most."""
        if count := self.meta.get("count"):
            self.repetitions.append(Repetition("count", count))
        if for_each := self.meta.get("for_each"):
            self.repetitions.append(Repetition("for_each", for_each))
        if self.lifecycle and (enabled := arguments_of(self.lifecycle).get("enabled")):
            self.repetitions.append(Repetition("enabled", enabled))
        self.dependencies = _dependencies(meta["depends_on"]) if "depends_on" in meta else []
        """What `depends_on` names."""

    @property
    def repetition(self) -> Repetition | None:
        return self.repetitions[0] if self.repetitions else None


def _dependencies(depends_on: Expression) -> list[nodes.Reference]:
    """In JSON, and in old code, each is in quotes."""
    found = []
    with suppress(BadSyntax, RecursionError):
        for item in depends_on.constant_node().children():
            if isinstance(item, nodes.Literal) and isinstance(item.value, str):
                item = parse_expression(item.value)
            if isinstance(item, nodes.Reference):
                found.append(item)
    return found


class ResourceBlock(Repeated):
    def __init__(self, block: Block) -> None:
        self.mode = _MODES[block.type]
        self.type, self.name = block.labels
        prefix = "" if self.mode == "managed" else f"{block.type}."
        has_meta = not _RESOURCE_META.isdisjoint(block.arguments)
        meta = arguments_of(block) if has_meta else {}
        super().__init__(f"{prefix}{self.type}.{self.name}", block, meta)
        self.body: Body = body_of(block, without=_RESOURCE_META)
        self.preconditions = conditions_in(self.lifecycle, "precondition")
        self.postconditions = conditions_in(self.lifecycle, "postcondition")


class CallBlock(Repeated):
    def __init__(self, block: Block) -> None:
        [self.name] = block.labels
        super().__init__(f"module.{self.name}", block, arguments_of(block))
        self.arguments = {name: each for name, each in self.meta.items() if name not in _CALL_META}
        source, version = block.value("source"), block.value("version") or ""
        self.literal_source: tuple[str, str] | None = None
        """Its source and version, unless they must be evaluated."""
        if isinstance(source, str) and isinstance(version, str) and "${" not in source + version:
            self.literal_source = source, version


class OutputBlock(NamedTuple):
    place: SourcePlace
    value: Expression | None
    is_sensitive: bool
    is_ephemeral: bool
    preconditions: list[Condition]


class Unloaded(NamedTuple):
    """A file that Terraform may load, and tffacts did not."""

    file: str
    why: str


class LoadedModule:
    def __init__(
        self,
        directory: str,
        contents: Mapping[str, bytes],
        unloaded: list[Unloaded],
        opentofu: bool,
    ) -> None:
        self.directory, self.contents, self.opentofu = directory, contents, opentofu
        self.unloaded = unloaded
        self._diagnostics = Diagnostics()
        self._files = read_files(directory, contents, opentofu, self._diagnostics)
        self._is_read = len(self._files) == len(contents)
        self.declared = Declarations(self._files, self._diagnostics)

    @property
    def paths(self) -> list[str]:
        return [file.source.name for file in self._files]

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """Ask once the blocks have been gone through: JSON shows some errors only then."""
        for file in self._files:
            self._diagnostics.add_syntax_errors(file.source)
        return self._diagnostics.in_order()

    @cached_property
    def is_whole(self) -> bool:
        """If not, a name that seems undeclared may be in what could not be read."""
        is_broken = any(file.source.problems for file in self._files)
        return self._is_read and not (self.unloaded or is_broken)

    @cached_property
    def variables(self) -> dict[str, VariableBlock]:
        return {block.labels[0]: VariableBlock(block) for block in self.declared.named("variable")}

    @cached_property
    def locals(self) -> dict[str, Expression]:
        return {name: Expression(block, name) for name, block in self.declared.locals.items()}

    @cached_property
    def outputs(self) -> dict[str, OutputBlock]:
        return {block.labels[0]: _output(block) for block in self.declared.named("output")}

    @cached_property
    def calls(self) -> dict[str, CallBlock]:
        return {block.labels[0]: CallBlock(block) for block in self.declared.named("module")}

    @cached_property
    def resources(self) -> dict[str, ResourceBlock]:
        """By address, such as `data.aws_vpc.main`."""
        resources = map(ResourceBlock, self._resource_blocks())
        return {resource.address: resource for resource in resources}

    def _resource_blocks(self) -> Iterator[Block]:
        for type in _MODES:
            yield from self.declared.named(type)
        for check in self.declared.named("check"):
            yield from (data for data in check.blocks("data", 2) if len(data.labels) == 2)


def _output(block: Block) -> OutputBlock:
    return OutputBlock(
        place_of(block),
        arguments_of(block).get("value"),
        is_switched_on(block, "sensitive"),
        is_switched_on(block, "ephemeral"),
        conditions_in(block, "precondition"),
    )
