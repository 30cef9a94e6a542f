"""Tell what a reference names in a module, or why Terraform would refuse it."""

from collections.abc import Container
from typing import Literal

from msgspec import Struct

from scanner.hcl.parser.nodes import Reference
from scanner.lang.errors import Invalid
from scanner.loader.module import LoadedModule

_BUILT_IN = {
    "path": ("module", "root", "cwd"),
    "terraform": ("workspace", "applying"),
    "tofu": ("workspace", "applying"),
}
_ITERATORS = {"count": ("count", ("index",)), "each": ("for_each", ("key", "value"))}
_KINDS_OF_RESOURCE = ("data", "ephemeral", "resource")


class Referent(Struct, frozen=True, gc=False):
    kind: Literal["var", "local", "module", "resource", "built-in"]
    name: str
    steps: int
    """How many of the reference's steps it takes to name it."""


def referent_of(reference: Reference, module: LoadedModule) -> Referent:
    """Raise `Invalid` if it names nothing. `count`, `each` and `self` are bound by their block."""
    first, steps = reference.name, reference.steps
    if first == "self":
        raise Invalid("self exists only in a postcondition, a provisioner or a connection")
    if not steps or not isinstance(name := steps[0], str):
        # It is not quoted, as it may be a password.
        raise Invalid("a bare word is not a reference. If this is text, put it in quotes")
    if first == "var":
        return _declared("var", name, module.variables)
    if first == "local":
        return _declared("local", name, module.locals)
    if first == "module":
        return _declared("module", name, module.calls)
    if first in _BUILT_IN:
        if name not in _BUILT_IN[first]:
            raise Invalid(f"there is no {first}.{name}")
        return Referent("built-in", f"{first}.{name}", 1)
    if first in _ITERATORS:
        raise Invalid(f"{first}.{name} exists only in a block that has {_ITERATORS[first][0]}")
    return _resource(reference, module)


def _declared(
    kind: Literal["var", "local", "module"], name: str, names: Container[str]
) -> Referent:
    if name not in names:
        raise Invalid(f"{kind}.{name} is not declared")
    return Referent(kind, name, 1)


def _resource(reference: Reference, module: LoadedModule) -> Referent:
    length = 2 if reference.name in _KINDS_OF_RESOURCE else 1
    names = [step for step in reference.steps[:length] if isinstance(step, str)]
    if len(names) < length:
        raise Invalid(f"{reference.name} must be followed by a resource's type and name")
    address = ".".join((reference.name, *names)).removeprefix("resource.")
    resource = module.resources.get(address)
    if resource is None:
        raise Invalid(f"{address} is not declared")
    following = reference.steps[length : length + 1]
    is_counted = resource.repetition and resource.repetition.kind != "enabled"
    if resource.repetition and is_counted and following and isinstance(following[0], str):
        raise Invalid(f"{address} has {resource.repetition.kind}, so an index must follow its name")
    return Referent("resource", address, length)
