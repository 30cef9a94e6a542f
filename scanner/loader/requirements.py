"""Which Terraform version and which providers a module needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from scanner.facts.model import Provider
from scanner.hcl.blocks import Block, Value
from scanner.loader.declarations import Declarations
from scanner.terraform.registry_source import BUILT_IN_PROVIDER

_BUILT_IN_SOURCES = ("", BUILT_IN_PROVIDER)


class Requirement(Struct, order=True, gc=False):
    """A `required_providers` entry, or the `version` of a `provider` block."""

    file_name: str
    line: int
    name: str
    source: str
    constraint: str


def _text(value: Value) -> str:
    """Terraform takes a bare number, such as `version = 3`, for its text."""
    if isinstance(value, str):
        return value
    return str(value) if type(value) in (int, float) else ""


def version_blocks(declared: Declarations) -> list[Block]:
    """Give the `terraform` blocks whose `required_version` counts."""
    overrides = [b for b in declared.terraform_overrides if "required_version" in b.arguments]
    if overrides:
        return [block for block in overrides if block.source is overrides[-1].source]
    return [b for b in declared.unnamed("terraform") if "required_version" in b.arguments]


def required_version(declared: Declarations) -> str:
    constraints = (_text(block.value("required_version")) for block in version_blocks(declared))
    return ", ".join(filter(None, constraints))


def required_providers(declared: Declarations) -> list[Requirement]:
    """An override replaces the whole entry of each provider that it names."""
    overrides = {entry.name: entry for entry in _entries(declared.terraform_overrides)}
    entries = _entries(declared.unnamed("terraform"))
    return [entry for entry in entries if entry.name not in overrides] + list(overrides.values())


def _entries(terraform_blocks: Iterable[Block]) -> Iterator[Requirement]:
    for terraform in terraform_blocks:
        for block in terraform.blocks("required_providers"):
            for name in block.arguments:
                entry = block.value(name)
                source, version = (
                    (entry.get("source"), entry.get("version"))
                    if isinstance(entry, dict)
                    else (None, entry)
                )
                file, line = block.source.file_name, block.line_of(name)
                yield Requirement(file, line, name, _text(source), _text(version))


def provider_of(block: Block, resource_type: str) -> str:
    """Give the local name of the provider that a resource-like block uses."""
    if "provider" in block.arguments and (reference := block.reference("provider")):
        return reference.partition(".")[0].partition("[")[0]
    return resource_type.partition("_")[0]


def providers(
    declared: Declarations, required: list[Requirement], used: Iterable[str]
) -> list[Provider]:
    """List every provider that is required, configured or used."""
    configured = [
        Requirement(b.source.file_name, b.line, b.labels[0], "", _text(b.value("version")))
        for b in declared.named("provider")
    ]
    sources = dict.fromkeys((*used, *_otherwise_used(declared)), "")
    constraints = defaultdict(list)
    for entry in sorted(required + configured):
        sources[entry.name] = sources.get(entry.name) or entry.source
        if entry.constraint:
            constraints[entry.name].append(entry.constraint)
    return [
        Provider(name, source, ", ".join(constraints[name]))
        for name, source in sorted(sources.items())
        if name != "terraform" or source not in _BUILT_IN_SOURCES
    ]


def _otherwise_used(declared: Declarations) -> Iterator[str]:
    """Blocks that are neither resources nor data sources in the facts need providers too."""
    checked = (data for check in declared.named("check") for data in check.blocks("data", 2))
    for block in (*declared.named("ephemeral"), *declared.named("action"), *checked):
        if block.labels:
            yield provider_of(block, block.labels[0])
    yield from _importing(declared)


def _importing(declared: Declarations) -> Iterator[str]:
    """An import whose resource is yet to be generated names or implies a provider itself."""
    imports = declared.unnamed("import")
    written = {".".join(b.labels) for b in declared.named("resource")} if imports else ()
    for block in imports:
        target = (block.reference("to") or "").partition("[")[0]
        if "." in target and not target.startswith("module.") and target not in written:
            yield provider_of(block, target.partition(".")[0])
