"""Find what one module uses of a provider that the new version lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from scanner.analysis.repo.versions import provider_source
from scanner.hcl.blocks import Block
from scanner.loader.bodies import SourcePlace, place_of
from scanner.loader.module import LoadedModule
from scanner.loader.requirements import provider_of, required_providers
from scanner.repos.tree import join
from scanner.terraform.constraints import parse_constraint
from scanner.workflows.impact.provider_arguments import Mismatch, argument_mismatches
from scanner.workflows.impact.provider_attributes import attribute_mismatches
from scanner.workflows.impact.provider_schema import NewSchema, Shape

_RESOURCE_META = (
    "count",
    "for_each",
    "provider",
    "depends_on",
    "lifecycle",
    "provisioner",
    "connection",
)
_PROVIDER_META = ("alias", "version", "for_each")
_VALIDATE = "Check it with `terraform validate`."


class ProviderUse(NamedTuple):
    is_used: bool
    mismatches: list[Mismatch]


def use_in(module: LoadedModule, schema: NewSchema) -> ProviderUse:
    required = required_providers(module.declared)
    sources = {each.name: each.source for each in required if each.source}

    def is_ours(name: str) -> bool:
        return provider_source(name, sources.get(name, "")) == schema.source

    constraints = [
        (each.constraint, SourcePlace(join(module.directory, each.file_name), each.line))
        for each in required
        if is_ours(each.name)
    ]
    found: list[Mismatch] = []
    for block in module.declared.named("provider"):
        if is_ours(name := block.labels[0]):
            version = block.value("version")
            line = block.line if version is None else block.line_of("version")
            constraints.append(
                ("" if version is None else str(version), SourcePlace(block.source.name, line))
            )
            if shape := schema.configuration:
                path = f"provider.{name}"
                found += argument_mismatches(block, shape, path, _PROVIDER_META, is_complete=False)
    blocks = [each.block for each in module.resources.values()] + [*module.declared.named("action")]
    ours = [block for block in blocks if is_ours(provider_of(block, block.labels[0]))]
    if module.is_whole:
        found += _of_blocks(module, ours, schema)
    else:  # What is lost may override anything, and give a local name another source.
        found = [_unread(module)]
    for text, place in constraints:
        found += _of_constraint(text, place, schema)
    return ProviderUse(bool(constraints or ours), found)


def _of_blocks(module: LoadedModule, blocks: list[Block], schema: NewSchema) -> Iterator[Mismatch]:
    shapes: dict[str, Shape] = {}
    for block in blocks:
        prefix = "" if block.type == "resource" else f"{block.type}."
        subject, place = prefix + block.labels[0], place_of(block)
        if (types := schema.types.get(block.type)) is None:
            message = "was not checked: the recorded schema does not cover this kind of block."
            yield Mismatch("type", subject, message, _VALIDATE, place, is_certain=False)
        elif (type := types.get(block.labels[0])) is None:
            fix = "Replace it. The provider's upgrade guide says what takes its place."
            yield Mismatch("type", subject, "is in use, and this version lacks it.", fix, place)
        elif shape := schema.shape(type.members):
            shapes[f"{subject}.{block.labels[1]}"] = shape
            yield from argument_mismatches(block, shape, subject, _RESOURCE_META)
    if shapes:
        yield from attribute_mismatches(module, shapes)


def _of_constraint(text: str, place: SourcePlace, schema: NewSchema) -> Iterator[Mismatch]:
    if not text:
        return
    if (constraint := parse_constraint(text, "provider")) is None:
        message = "A constraint on the provider can't be read."
        yield Mismatch("constraint", "", message, _VALIDATE, place, is_certain=False)
    elif not constraint.allows(schema.version):
        fix = f"Run `tffacts bump {schema.source} --to {schema.version}`."
        yield Mismatch("constraint", text, "rules the version out.", fix, place)


def _unread(module: LoadedModule) -> Mismatch:
    errors = [SourcePlace(d.file, d.line or 1) for d in module.diagnostics if d.severity == "error"]
    places = [*errors, *(SourcePlace(each.file, 1) for each in module.unloaded)]
    place = places[0] if places else SourcePlace(module.directory, 1)
    message = "A file can't be read, so its module was not checked."
    return Mismatch("module", "", message, "`tffacts explain` says why.", place, is_certain=False)
