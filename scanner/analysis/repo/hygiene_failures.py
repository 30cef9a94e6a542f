"""What each check of the hygiene score means, how to pass it, and where it fails."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from scanner.analysis.repo.hygiene import is_remote, needs_required_version
from scanner.analysis.repo.places import Place, place_at, place_of
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module


class CheckText(NamedTuple):
    """`title` names what passes. Code in `meaning` and `fix` is between backticks."""

    title: str
    meaning: str
    fix: str


CHECK_TEXTS = {
    "pinned": CheckText(
        "Remote modules are pinned",
        "A call with no version takes the newest code at each fresh `terraform init`.",
        "Give a registry module a `version`, and a git source a `?ref=` with a tag or a commit.",
    ),
    "required_version": CheckText(
        "Terraform's version is constrained",
        "Without a constraint, any release of Terraform may run the code. "
        "This counts roots, or every module in a repo that has no root.",
        'Set `required_version`, such as `">= 1.9"`, in the `terraform` block.',
    ),
    "provider_constraints": CheckText(
        "Providers have version constraints",
        "A module that doesn't constrain a provider accepts any release, even one that breaks it.",
        "Give the provider a `source` and a `version` in `required_providers`.",
    ),
    "typed_vars": CheckText(
        "Variables have types",
        "A variable with no type accepts any value, so a mistake fails far from its cause.",
        "Add a `type`, such as `type = string`, to the `variable` block.",
    ),
    "described": CheckText(
        "Variables and outputs have descriptions",
        "Without a description, a caller must read the module's code to use it.",
        "Add a `description` to the `variable` or `output` block.",
    ),
    "parse_clean": CheckText(
        "Directories have no errors",
        "Terraform refuses a whole module if one of its files has an error.",
        "Correct the file, then check it with `terraform validate`.",
    ),
}


class Failure(Struct, frozen=True, gc=False):
    """One thing that fails a check of the score. `name` is a block's address, or an error."""

    check: str
    module: str
    owners: list[str]
    name: str
    file: str | None
    line: int | None


def failures(repo: RepoView, modules: Iterable[Module]) -> Iterator[Failure]:
    """Give one for each thing in these directories that the score counts as failed."""
    for module in modules:
        owners = repo.owners_of(module)
        for check, name, place in _failures_in(module, has_roots=bool(repo.roots)):
            yield Failure(check, module.path, owners, name, *place)


def _failures_in(module: Module, *, has_roots: bool) -> Iterator[tuple[str, str, Place]]:
    def block(check: str, address: str) -> tuple[str, str, Place]:
        return check, address, place_of(module, address)

    for call in module.module_calls:
        if is_remote(call) and call.pinned == "none":
            yield "pinned", f"module.{call.name}", place_at(call)
    if needs_required_version(module, has_roots) and not module.required_version:
        yield "required_version", "terraform", place_of(module, "terraform", "backend")
    for provider in module.providers:
        if not provider.constraint:
            address = f"provider.{provider.name}"
            yield "provider_constraints", address, _provider_place(module, provider.name)
    for variable in module.variables:
        if not variable.has_type:
            yield block("typed_vars", f"var.{variable.name}")
        if not variable.has_description:
            yield block("described", f"var.{variable.name}")
    for output in module.outputs:
        if not output.has_description:
            yield block("described", f"output.{output.name}")
    if error := next((each for each in module.diagnostics if each.severity == "error"), None):
        yield "parse_clean", error.summary, place_at(error)


def _provider_place(module: Module, name: str) -> Place:
    """Give where the module requires, configures or first uses a provider."""
    uses = [
        f"{prefix}{block.type}.{block.name}"
        for prefix, blocks in (("", module.resources), ("data.", module.data_sources))
        for block in blocks
        if block.provider == name
    ]
    return place_of(module, f"required_providers.{name}", f"provider.{name}", *uses)
