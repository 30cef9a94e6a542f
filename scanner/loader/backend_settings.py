"""A backend's settings as flat text: from its block, from a .tfbackend file, or from config."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scanner.hcl.blocks import Block, Computed, Value
from scanner.loader.environment_files import Contents, Recipe
from scanner.loader.tfvars import VariableFile, read_variable_file

Written = dict[str, str | None]
"""By names such as `workspaces.name`. None stands for a setting that is no literal scalar."""

GROUPS = ("workspaces", "endpoints")


class GivenBackend(NamedTuple):
    """What an environment passes to `terraform init`. It may hold secrets."""

    settings: Written
    unread: list[VariableFile]
    """Files that can't be read, which may set anything."""


def given_backend(recipe: Recipe, contents: Contents) -> GivenBackend:
    settings: Written = {}
    unread = []
    for path in filter(contents.__contains__, recipe.backend_files):
        file = read_variable_file(path, contents[path], may_hold_blocks=True)
        if file.body is None:
            unread.append(file)
        else:
            # A null takes back what the backend block says.
            nulls = dict.fromkeys(n for n in file.body.arguments if file.body.value(n) is None)
            settings = overlaid(settings, nulls | written_in(file.body))
    return GivenBackend(overlaid(settings, dict(flatten("", json.loads(recipe.backend)))), unread)


def overlaid(below: Mapping[str, str | None], above: Mapping[str, str | None]) -> Written:
    """A group such as `endpoints` is replaced whole."""
    replaced = {name.partition(".")[0] for name in above}
    kept = {name: text for name, text in below.items() if name.partition(".")[0] not in replaced}
    return {**kept, **above}


def written_in(block: Block) -> Written:
    written = dict(flatten("", {name: block.value(name) for name in block.arguments}))
    if block.has_blocks:
        for type in GROUPS:
            for nested in block.blocks(type):
                written |= flatten(type, {name: nested.value(name) for name in nested.arguments})
    return written


def flatten(path: str, value: Value) -> Iterator[tuple[str, str | None]]:
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]  # How JSON may write a nested block.
    if isinstance(value, dict) and path in ("", *GROUPS):
        for name, inner in value.items():
            yield from flatten(f"{path}.{name}" if path else name, inner)
    elif value is not None:
        yield path, setting(value)


def setting(value: Value) -> str | None:
    if value is None or isinstance(value, Computed | list | dict):
        return None
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return None if "${" in text else text
