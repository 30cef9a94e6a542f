"""The owners that a root names in the variable `owners.variable`."""

import re
from collections.abc import Iterable

from scanner.hcl.blocks import Block, Value
from scanner.loader.declarations import Declarations
from scanner.loader.environment_files import variable_files
from scanner.loader.tfvars import VariableFile, read_variable_file
from scanner.scan.environments import RootInputs
from scanner.secrets.urls import mask_secrets

# Not a template's placeholder, such as `{{ .Team }}` or `<team>`, and not a longer text.
_OWNER = re.compile(r"[^\x00-\x1f<>{}]{1,100}")


def variable_owners(name: str, declared: Declarations, inputs: RootInputs) -> list[str]:
    """Give the owners in all the root's environments. Only literals count."""
    variable = next((each for each in declared.named("variable") if each.labels[0] == name), None)
    if variable is None or _is_secret(variable):
        return []
    contents = inputs.contents
    own = [read_variable_file(p, contents[p]) for p in inputs.own_files if p in contents]
    value = _overridden(variable.value("default"), name, own)
    values = [_overridden(value, name, variable_files(each, contents)) for each in inputs.recipes]
    return sorted({owner for each in values or [value] for owner in _owners_in(each)})


def _is_secret(variable: Block) -> bool:
    from scanner.secrets.names import is_credential  # Few scans need its many patterns.

    marks = map(variable.value, ("sensitive", "ephemeral"))
    return any(mark not in (None, False) for mark in marks) or is_credential(variable.labels[0])


def _overridden(value: Value, name: str, files: Iterable[VariableFile]) -> Value:
    for file in files:
        if file.body is None:
            value = None  # It may set any variable.
        elif name in file.body.arguments:
            value = file.body.value(name)
    return value


def _owners_in(value: Value) -> list[str]:
    texts = value if isinstance(value, list) else [value]
    names = (text.strip().removeprefix("@") for text in texts if isinstance(text, str))
    return [name for name in names if _OWNER.fullmatch(name) and mask_secrets(name) == name]
