"""Give the variables and constants in a plan's configuration, with the marks that they lack."""

import re
from collections.abc import Generator, Iterator, Mapping
from typing import Any

from msgspec import Struct, convert, field

from scanner.artifacts.bundle.known import Marked
from scanner.artifacts.bundle.marks import SchemaMarks, path_mask, schema_paths
from scanner.artifacts.plan_json import Plan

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
    module: _Module = field(default_factory=_Module)


class _Configuration(Struct, frozen=True):
    provider_config: dict[str, _Block] = {}
    root_module: _Module = field(default_factory=_Module)


def configured_values(plan: Plan, schemas: SchemaMarks) -> Iterator[Marked]:
    configuration = convert(plan.configuration, _Configuration)
    for provider in configuration.provider_config.values():
        yield _constants(provider.expressions), None
    given = {name: variable.value for name, variable in plan.variables.items()}
    yield from _module_values(configuration.root_module, given, schemas)


def _module_values(
    module: _Module, given: Mapping[str, Any], schemas: SchemaMarks
) -> Generator[Marked, None, set[str]]:
    """Returns the names of the module's secret variables."""
    secret = {name for name, each in module.variables.items() if each.sensitive or each.ephemeral}
    for call in module.module_calls.values():
        inputs = yield from _module_values(call.module, _constants(call.expressions), schemas)
        for name in inputs:
            secret.update(_passed_variable(call.expressions.get(name)))
    mask = dict.fromkeys(secret, True)
    yield given, mask
    yield {name: variable.default for name, variable in module.variables.items()}, mask
    for name, output in module.outputs.items():
        yield {name: _constants(output.expression)}, {name: output.sensitive or output.ephemeral}
    for resource in module.resources:
        yield from _resource_values(resource, schemas)
    return secret


def _resource_values(resource: _Resource, schemas: SchemaMarks) -> Iterator[Marked]:
    values = _constants(resource.expressions)
    yield values, None
    provider = resource.type.partition("_")[0]
    for path in schema_paths(schemas, provider, resource.mode, resource.type):
        yield values, path_mask(values, path.split("."))
    for provisioner in resource.provisioners:
        yield _constants(provisioner.expressions), None


def _passed_variable(expression: Any) -> list[str]:
    """Name the variable that an argument refers to, if it refers to nothing else."""
    match expression:
        case {"references": [str(only)]} if found := _WHOLE_VARIABLE.fullmatch(only):
            return [found[1]]
    return []


def _constants(expression: Any) -> Any:
    """Turn expressions into the values they have, with null for those that aren't constant."""
    match expression:
        case {"constant_value": value}:
            return value
        case {"references": [str(), *_]}:
            return None
        case dict():
            return {name: _constants(each) for name, each in expression.items()}
        case list():
            return [_constants(each) for each in expression]
    return None
