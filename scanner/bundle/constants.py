"""Give the variables and constants in a plan's configuration, with the marks that they lack."""

import re
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, convert, field

from scanner.bundle.marked import Marked
from scanner.bundle.marks import SchemaMarks, path_mask, schema_paths
from scanner.bundle.plan_json import Plan
from scanner.bundle.wiring.directories import Directories

_WHOLE_VARIABLE = re.compile(r"var\.([\w-]+)")


class _Variable(Struct, frozen=True):
    default: Any = None
    sensitive: bool = False
    ephemeral: bool = False


class _Output(Struct, frozen=True):
    expression: Any = None
    sensitive: bool = False
    ephemeral: bool = False


class _Block(Struct, frozen=True):
    expressions: dict[str, Any] = {}


class _Resource(_Block, frozen=True):
    mode: str = ""
    type: str = ""
    provisioners: list[_Block] = []


class _Module(Struct, frozen=True):
    variables: dict[str, _Variable] = {}
    outputs: dict[str, _Output] = {}
    resources: list[_Resource] = []
    module_calls: dict[str, "_Call"] = {}


class _Call(_Block, frozen=True):
    source: str = ""
    module: _Module = field(default_factory=_Module)


class _Configuration(Struct, frozen=True):
    provider_config: dict[str, _Block] = {}
    root_module: _Module = field(default_factory=_Module)


class _Context(NamedTuple):
    directories: Directories
    schemas: SchemaMarks


def configured_values(plan: Plan, source: Path, schemas: SchemaMarks) -> Iterator[Marked]:
    configuration = convert(plan.configuration, _Configuration)
    for provider in configuration.provider_config.values():
        yield _arguments(provider.expressions), None
    given = {name: variable.value for name, variable in plan.variables.items()}
    root = _Call(module=configuration.root_module)
    yield from _module_values(root, (), given, _Context(Directories(source), schemas))


def _module_values(
    call: _Call, path: tuple[str, ...], given: Mapping[str, Any], context: _Context
) -> Generator[Marked, None, set[str]]:
    """Returns the names of the module's secret variables."""
    module = call.module
    secret = {name for name, each in module.variables.items() if each.sensitive or each.ephemeral}
    secret |= context.directories.module(path, call.source).ephemeral & {*module.variables, *given}
    for label, child in module.module_calls.items():
        arguments = _arguments(child.expressions)
        for name in (yield from _module_values(child, (*path, label), arguments, context)):
            secret.update(_passed_variable(child.expressions.get(name)))
    mask = dict.fromkeys(secret, True)
    yield given, mask
    yield {name: variable.default for name, variable in module.variables.items()}, mask
    for name, output in module.outputs.items():
        yield {name: _constants(output.expression)}, {name: output.sensitive or output.ephemeral}
    for resource in module.resources:
        yield from _resource_values(resource, context.schemas)
    return secret


def _resource_values(resource: _Resource, schemas: SchemaMarks) -> Iterator[Marked]:
    values = _arguments(resource.expressions)
    yield values, None
    provider = resource.type.partition("_")[0]
    for path in schema_paths(schemas, provider, resource.mode, resource.type):
        yield values, path_mask(values, path.split("."))
    for provisioner in resource.provisioners:
        yield _arguments(provisioner.expressions), None


def _passed_variable(expression: Any) -> list[str]:
    """Name the variable that an argument refers to, if it refers to nothing else."""
    match expression:
        case {"references": [str(only)]} if found := _WHOLE_VARIABLE.fullmatch(only):
            return [found[1]]
    return []


def _arguments(expressions: dict[str, Any]) -> dict[str, Any]:
    return {name: _constants(each) for name, each in expressions.items()}


def _constants(expression: Any) -> Any:
    """Turn expressions into the values they have, with null for those that aren't constant."""
    match expression:
        # A nested block may have an argument of this name too.
        case {"constant_value": value, **others} if others.keys() <= {"references"}:
            return value
        case {"references": [str(), *_]}:
            return None
        case dict():
            return _arguments(expression)
        case list():
            return [_constants(each) for each in expression]
    return None
