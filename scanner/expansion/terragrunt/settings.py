"""A unit's settings, with those of its includes merged in."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from scanner.expansion.terragrunt.files import label_of
from scanner.expansion.terragrunt.merging import (
    deep_merge,
    known_members,
    member,
    shallow_merge,
    through_json,
)
from scanner.expansion.terragrunt.paths import in_repo, parent, spelled
from scanner.expansion.terragrunt.unresolved import Unresolved, needed
from scanner.hcl.blocks import Block
from scanner.hcl.parser import nodes as n
from scanner.lang.errors import Invalid
from scanner.lang.types import ANY
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import NULL, Cause, Members, Null, Object, Unknown, Value, summary_of
from scanner.loader.constants import UNKNOWN, known_text, step_name
from scanner.terraform.file_names import UNIT_FILES

if TYPE_CHECKING:
    from scanner.expansion.terragrunt.config import TerragruntConfig

Setting = tuple["TerragruntConfig", Block]
"""A block, and the file to evaluate it in."""

# Terragrunt gives a file as an object with these too. They are unknown.
_UNMODELLED = (
    *("dependencies", "download_dir", "engine", "errors", "exclude", "feature", "iam_role"),
    *("prevent_destroy", "skip", "terraform_binary", "terraform_version_constraint"),
    "terragrunt_version_constraint",
)


def layers(config: "TerragruntConfig") -> Iterator[tuple["TerragruntConfig", bool]]:
    """Give the file and then its includes, strongest first, each with whether it merges deeply."""
    config.budget.spend(1 + len(config.file.includes))
    yield config, False
    if config.file.diagnostics:
        raise Unresolved
    for include in reversed(config.file.includes):
        strategy = needed(config.text(include, "merge_strategy"))
        if strategy != "no_merge":
            yield from ((each, strategy == "deep") for each, _ in layers(config.included(include)))


def terraform(config: "TerragruntConfig", argument: str) -> Setting | None:
    """Find the `terraform` block whose argument counts."""
    for layer, _ in layers(config):
        for block in layer.file.body.blocks("terraform"):
            if argument in block.arguments and layer.value(block, argument) is not NULL:
                return layer, block
    return None


def in_terraform(config: "TerragruntConfig", type: str) -> list[Setting]:
    """Give hooks or `extra_arguments` in order. One takes the place of an include's of its name."""
    found: dict[str, Setting] = {}
    for layer, _ in reversed(list(layers(config))):
        for outer in layer.file.body.blocks("terraform"):
            found |= {label_of(block): (layer, block) for block in outer.blocks(type, 1)}
    return list(found.values())


def sets_remote_state(config: "TerragruntConfig") -> bool:
    body = config.file.body
    return "remote_state" in body.arguments or bool(body.blocks("remote_state"))


def remote_state(config: "TerragruntConfig") -> Value:
    """It may be a block or an argument. Even a deep merge takes it whole."""
    setter = config.setter(sets_remote_state)
    if setter is None:
        return NULL
    body = setter.file.body
    if "remote_state" in body.arguments:
        return setter.value(body, "remote_state")
    return setter.arguments(body.blocks("remote_state")[0])


def inputs(config: "TerragruntConfig") -> Value:
    merged: Value = Object()
    for layer, is_deep in layers(config):
        own = layer.value(layer.file.body, "inputs")
        config.budget.spend(summary_of(own).size)
        merged = (deep_merge if is_deep else shallow_merge)(through_json(own), merged)
    return merged


def generates(config: "TerragruntConfig") -> dict[str, tuple[Value, str, int]]:
    """Give each `generate` by name, with its file and line. They may be blocks or one argument."""
    found: dict[str, tuple[Value, str, int]] = {}
    for layer, _ in reversed(list(layers(config))):
        body = layer.file.body
        file = body.source.name
        if "generate" not in body.arguments:
            for block in body.blocks("generate", 1):
                found[label_of(block)] = layer.arguments(block), file, block.line
            continue
        value, line = layer.value(body, "generate"), body.line_of("generate")
        found |= {name: (each, file, line) for name, each in known_members(value).items()}
        if isinstance(value, Unknown):
            found[""] = value, file, line
    return found


def dependency_blocks(config: "TerragruntConfig") -> dict[str, list[Setting]]:
    """Give the blocks that make up each dependency, strongest first."""
    found: dict[str, list[Setting]] = {}
    for layer, is_deep in layers(config):
        for block in layer.file.body.blocks("dependency", 1):
            if is_deep or label_of(block) not in found:
                found.setdefault(label_of(block), []).append((layer, block))
    return found


def _argument(blocks: list[Setting], name: str) -> Value:
    values = (layer.value(block, name) for layer, block in blocks if name in block.arguments)
    return next(values, NULL)


def dependency_target(blocks: list[Setting]) -> str:
    """Give the unit's directory. Unresolved unless Terragrunt surely asks it for its outputs."""
    for name, usual in (("enabled", "true"), ("skip_outputs", "false")):
        value = _argument(blocks, name)
        if not isinstance(value, Null) and known_text(value) != usual:
            raise Unresolved
    path = in_repo(needed(spelled(_argument(blocks, "config_path"))), blocks[0][0].directory)
    return parent(path) if path.rpartition("/")[2] in UNIT_FILES else path


def dependency(config: "TerragruntConfig", steps: tuple[str | n.Key, ...]) -> tuple[Value, int]:
    """An included file sees the dependencies of the unit too."""
    found = dependency_blocks(config)
    if config.includer:
        found |= dependency_blocks(config.includer)
    if not steps:
        return Object({name: _dependency(name, blocks) for name, blocks in found.items()}), 0
    if (name := step_name(steps[0])) in found:
        value = _dependency(name, found[name])
        # The outputs may all be known, though the block's other attributes are not.
        return (member(value, "outputs"), 2) if steps[1:2] == ("outputs",) else (value, 1)
    if config.includer or config.file_directory != config.run.unit:
        raise Unresolved
    raise Invalid("there is no such dependency")


def _dependency(name: str, blocks: list[Setting]) -> Value:
    run, mocks = blocks[0][0].run, _argument(blocks, "mock_outputs")
    cause = Cause("outside", f"dependency.{name}.outputs", "which may be its mock_outputs")
    mocked = unknown_from("mock", Unknown(ANY, cause), _argument(blocks, "config_path"), mocks)
    outputs: Value = mocked
    with suppress(Unresolved):
        outputs = run.repo.outputs(dependency_target(blocks), run)
    if isinstance(outputs, Members) and not isinstance(mocks, Null):
        # A mock may stand in for an output that the other unit lacks.
        stand_ins = Object({name: member(mocked, name) for name in known_members(mocks)})
        outputs = shallow_merge(stand_ins if isinstance(mocks, Members) else mocked, outputs)
    given = Object({name: _argument(blocks, name) for _, b in blocks for name in b.arguments})
    return shallow_merge(UNKNOWN, Object({**given, "outputs": outputs}))


def feature(config: "TerragruntConfig", name: str) -> Value:
    """A flag or the environment may override the default, which is kept only in the origin."""
    defaults = [
        layer.value(block, "default")
        for layer, _ in layers(config.includer or config)
        for block in layer.file.body.blocks("feature", 1)
        if label_of(block) == name
    ]
    cause = Cause("outside", f"feature.{name}", "which a flag can set")
    return unknown_from("feature", Unknown(ANY, cause), *defaults[:1])


def _own_terraform(config: "TerragruntConfig") -> Value:
    setting = terraform(config, "source")
    return shallow_merge(UNKNOWN, setting[0].arguments(setting[1])) if setting else NULL


def _own_generates(config: "TerragruntConfig") -> Value:
    found = {name: value for name, (value, _, _) in generates(config).items()}
    return found.get("", Object(found))


PARTS: dict[str, Callable[["TerragruntConfig"], Value]] = {
    "locals": lambda config: config.local(())[0],
    "inputs": lambda config: inputs(config) or NULL,
    "terraform": _own_terraform,
    "remote_state": remote_state,
    "generate": _own_generates,
    "dependency": lambda config: dependency(config, ())[0],
}


def part(config: "TerragruntConfig", name: str) -> Value:
    value: Value = NULL
    with suppress(Unresolved):
        value = PARTS[name](config)
    return UNKNOWN if isinstance(value, Null) else value


def as_object(config: "TerragruntConfig") -> Value:
    """Give the file as `read_terragrunt_config` and an exposed include do."""
    return Object(
        dict.fromkeys(_UNMODELLED, UNKNOWN) | {each: part(config, each) for each in PARTS}
    )
