"""One directory's files to one module's facts. A pure function, so any process can run it."""

from typing import NamedTuple

from scanner.facts.model import Module, ModuleDetails, RootReason
from scanner.hcl.blocks import Block
from scanner.loader import requirements
from scanner.loader.declarations import Declarations
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.file_choice import read_files
from scanner.repos.tree import Unread, join
from scanner.runtime.memory import freeing_memory
from scanner.scan import calls, interface, refactoring, resources, states
from scanner.scan.environments import NO_INPUTS, RootInputs, environments
from scanner.scan.locations import locations
from scanner.scan.locks import locked_providers
from scanner.scan.settings import Settings
from scanner.scan.variable_owners import variable_owners
from scanner.terraform.file_names import LOCK_FILE


class ModuleFiles(NamedTuple):
    path: str
    contents: dict[str, bytes | Unread]
    """By file name, in order."""
    owners: list[str]
    inputs: RootInputs = NO_INPUTS


@freeing_memory
def read_module(directory: ModuleFiles, settings: Settings) -> Module:
    path = directory.path
    contents = {name: data for name, data in directory.contents.items() if name != LOCK_FILE}
    diagnostics = Diagnostics()
    files = read_files(path, contents, settings.opentofu, diagnostics)
    declared = Declarations(files, diagnostics)

    backend = states.find_backend(declared, diagnostics)
    required = requirements.required_providers(declared)
    resource_blocks, data_blocks = declared.named("resource"), declared.named("data")
    managed, lifecycle = resources.resources(resource_blocks)
    data_sources, _ = resources.resources(data_blocks)
    call_blocks = declared.named("module")
    read_calls = calls.module_calls(call_blocks, path, declared.locals, settings.aliases)
    module_calls = [call.facts for call in read_calls]
    variables = [interface.variable(block, diagnostics) for block in declared.named("variable")]
    used = {resource.provider for resource in managed + data_sources}
    providers = requirements.providers(declared, required, used)

    reason, owners = root_reason(path, declared, backend, settings), directory.owners
    if reason and settings.owner_variable:
        owners = variable_owners(settings.owner_variable, declared, directory.inputs) or owners

    lock = directory.contents.get(LOCK_FILE)
    details = ModuleDetails(
        locations=locations(declared, required, backend.block if backend else None),
        owners=owners,
        root_reason=reason,
        has_lock_file=lock is not None,
        locked_providers=locked_providers(join(path, LOCK_FILE), lock, diagnostics) if lock else [],
        state=states.state(backend) if backend else None,
        remote_states=sorted(states.remote_states(data_blocks), key=lambda read: read.name),
        moves=refactoring.moves(declared.unnamed("moved")),
        removed=refactoring.removals(declared.unnamed("removed")),
        imports=refactoring.imports(declared.unnamed("import")),
        disabled=_disabled([*resource_blocks, *data_blocks, *call_blocks]),
        version_comments={
            call.name: version
            for block, call in zip(call_blocks, module_calls, strict=True)
            if (version := calls.version_comment(block, call))
        },
        computed_sources={call.facts.name: call.computed for call in read_calls if call.computed},
        environments=environments(directory.inputs, backend) if reason else [],
        oci_calls=[call.facts.name for call in read_calls if call.is_oci],
    )
    for file in files:
        if file.source.problems:
            diagnostics.add_syntax_errors(file.source)
    return Module(
        path=path,
        kind="root" if details.root_reason else "child",
        files=len(contents),
        lines=sum(_count_lines(data) for data in contents.values() if isinstance(data, bytes)),
        required_version=requirements.required_version(declared),
        backend=backend.type if backend else "",
        providers=providers,
        resources=managed,
        data_sources=data_sources,
        module_calls=module_calls,
        variables=variables,
        outputs=[interface.output(block) for block in declared.named("output")],
        lifecycle=lifecycle,
        moved_blocks=len(declared.unnamed("moved")),
        import_blocks=len(declared.unnamed("import")),
        diagnostics=diagnostics.in_order(),
        details=details if details != ModuleDetails() else None,
    )


def _count_lines(content: bytes) -> int:
    return content.count(b"\n") + (content[-1:] not in (b"", b"\n"))


def root_reason(
    path: str, declared: Declarations, backend: states.ScannedBackend | None, settings: Settings
) -> RootReason | None:
    if backend:
        return "cloud" if backend.block.type == "cloud" else "backend"
    for provider in declared.named("provider"):
        if provider.has_blocks or set(provider.arguments) - {"alias", "version"}:
            return "provider"
    return "root_overrides" if settings.root_overrides.match(path) else None


def _disabled(blocks: list[Block]) -> list[str]:
    return sorted(
        ".".join(block.labels if block.type == "resource" else (block.type, *block.labels))
        for block in blocks
        if "count" in block.arguments and resources.is_disabled(block)
    )
