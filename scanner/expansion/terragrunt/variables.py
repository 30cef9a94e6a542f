"""What Terragrunt gives a module's variables: `inputs`, and the flags of `extra_arguments`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from scanner.expansion.inputs import Assignment, Input, TerragruntInputs, assigned
from scanner.expansion.module_scope import ModuleScope
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.files import label_of
from scanner.expansion.terragrunt.merging import known_members, member
from scanner.expansion.terragrunt.overlay import ContentOrigin, Overlay
from scanner.expansion.terragrunt.paths import ROOT, in_repo, spelled, template_parts
from scanner.expansion.terragrunt.unresolved import needed, resolved
from scanner.expansion.variables import GivenValue
from scanner.files.reading import MAX_FILE_BYTES
from scanner.lang.constraints import TypeConstraint
from scanner.lang.functions.json_text import json_text
from scanner.lang.types import ANY, PRIMITIVES, STRING
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    Cause,
    Items,
    Null,
    Object,
    Unknown,
    Value,
    is_wholly_known,
)
from scanner.loader.bodies import SourcePlace, place_of
from scanner.loader.tfvars import read_variable_file
from scanner.loader.variables import VariableBlock
from scanner.repos.tree import Unread

_FLAGS = ("-var", "--var")
_UNREAD = Unknown(ANY, Cause("outside", "extra_arguments", "which may set any variable"))


def as_environment(
    values: Value, place: SourcePlace, *, is_weakest: bool = True
) -> TerragruntInputs:
    """`values` is an object. If it is unknown, it may set any variable."""

    def give(root: ModuleScope) -> dict[str, GivenValue]:
        pairs = ((each, member(values, name)) for name, each in root.module.variables.items())
        return {
            variable.name: GivenValue(
                partial(_received, value, variable, root), lambda: place, root
            )
            for variable, value in pairs
            if not isinstance(value, Null)
        }

    return TerragruntInputs(give, is_weakest)


def _received(
    value: Value, variable: VariableBlock, root: ModuleScope, constraint: TypeConstraint
) -> Value:
    """A string is sent as it is, and all else as JSON, which only some types parse again."""
    is_text = variable.type is None or constraint.type.kind in PRIMITIVES
    if isinstance(value, str):
        text = value if is_text else value.replace("${", "$${")
        return assigned(Assignment(variable.name, text), variable, root, constraint)
    if is_text and is_wholly_known(value):
        return json_text(value, root.budget).replace("${", "$${")
    if is_text:
        is_string = isinstance(value, Unknown) and value.type == STRING
        return value if is_string else unknown_from("json", value)
    return unknown_from("parse", value) if type(value) is Unknown else value


class ExtraInputs(NamedTuple):
    inputs: list[Input]
    workspace: str | None
    named: list[tuple[str, Value]]


class ExtraArguments:
    """Those that a plan would get. `directory` is where it runs in `copy`."""

    def __init__(self, config: TerragruntConfig, copy: Overlay | None, directory: str) -> None:
        self._config, self._copy, self._directory = config, copy, directory

    def read(self) -> ExtraInputs:
        inputs: list[Input] = []
        named: list[tuple[str, Value]] = []
        workspace = None
        for layer, block in settings.in_terraform(self._config, "extra_arguments"):
            given, place = layer.arguments(block), place_of(block)
            commands = member(given, "commands")
            is_sure = isinstance(commands, Items) and "plan" in commands
            if not is_sure and is_wholly_known(commands):
                continue
            named.append((f"extra_arguments.{label_of(block)}", given))
            environment = member(given, "env_vars")
            found = [*_variables_in(environment, place), *self._flags(given, place)]
            inputs += found if is_sure or not found else [_unread(given, place)]
            if is_sure and isinstance(name := member(environment, "TF_WORKSPACE"), str):
                workspace = name
        return ExtraInputs(inputs, workspace, named)

    def _flags(self, given: Object, place: SourcePlace) -> Iterator[Input]:
        arguments = iter(_items(member(given, "arguments")))
        for argument in arguments:
            start = _start(argument)
            flag, sign, rest = start.partition("=")
            if not isinstance(argument, str) and not sign:
                if any(each.startswith(start) or start.startswith(each) for each in _FLAGS):
                    yield _unread(argument, place)
            elif flag in _FLAGS or flag.removesuffix("-file") in _FLAGS:
                value = argument if sign else next(arguments, "")
                skip = len(start) - len(rest) if sign else 0
                if flag in _FLAGS:
                    yield _assignment(value, skip, place)
                else:
                    yield from self._file(value, skip, place, is_required=True)
        for name in ("required_var_files", "optional_var_files"):
            for path in _items(member(given, name)):
                yield from self._file(path, 0, place, is_required=name.startswith("required"))

    def _file(
        self, value: Value, skip: int, place: SourcePlace, is_required: bool
    ) -> Iterator[Input]:
        origin = resolved(lambda: self._locate(needed(spelled(value))[skip:], is_required))
        if origin is None:
            yield _unread(value, place)
            return
        package, path = origin
        [content] = package.tree.read([path], MAX_FILE_BYTES)
        if content is Unread.MISSING and not is_required:
            return
        if content is Unread.MISSING or package.is_withheld(path):
            yield _unread(value, place)
        else:
            yield read_variable_file(path, content)

    def _locate(self, text: str, is_required: bool) -> ContentOrigin:
        """Terraform opens a relative path in the copy. Terragrunt looks for it in the unit."""
        files, run = self._config.run.repo.files, self._config.run
        if ROOT in text or not is_required or self._copy is None:
            run.paths.add(path := in_repo(text, self._config.directory))
            return ContentOrigin(files.package, path)
        path = in_repo(text, self._directory)
        run.paths |= files.in_repo([path], self._copy)
        return ContentOrigin(self._copy, path)


def _variables_in(environment: Value, place: SourcePlace) -> Iterator[Input]:
    members = known_members(environment)
    if isinstance(environment, Unknown) or any(n.startswith("TF_CLI_ARGS") for n in members):
        flags = [each for name, each in members.items() if name.startswith("TF_CLI_ARGS")]
        if not flags or any(not isinstance(each, str) or "-var" in each for each in flags):
            yield _unread(environment, place)
    values = {n.removeprefix("TF_VAR_"): v for n, v in members.items() if n.startswith("TF_VAR_")}
    if values:
        yield as_environment(Object(values), place)


def _assignment(value: Value, skip: int, place: SourcePlace) -> Input:
    name, sign, text = _start(value)[skip:].partition("=")
    if not sign:
        return _unread(value, place)
    if isinstance(value, str):
        return Assignment(name, text)
    return as_environment(Object({name: unknown_from("var", value)}), place, is_weakest=False)


def _unread(value: Value, place: SourcePlace) -> Input:
    return as_environment(unknown_from("flags", value, _UNREAD), place, is_weakest=False)


def _items(value: Value) -> list[Value]:
    return value if isinstance(value, Items) else [] if isinstance(value, Null) else [value]


def _start(value: Value) -> str:
    """Give as much of a string's beginning as is known."""
    texts = []
    for part in template_parts(value):
        if not isinstance(part, str):
            break
        texts.append(part)
    return "".join(texts)
