"""A Terragrunt unit in the shape of a root, so that what reads calls and states reads its too."""

from scanner.facts.model import Lifecycle, Module, ModuleDetails, TerragruntUnit


def stand_in(unit: TerragruntUnit) -> Module:
    return Module(
        path=unit.path,
        kind="root",
        files=0,
        lines=0,
        required_version="",
        backend=unit.backend,
        providers=[],
        resources=[],
        data_sources=[],
        module_calls=[unit.module_call] if unit.module_call else [],
        variables=[],
        outputs=[],
        lifecycle=Lifecycle(0, 0, 0),
        moved_blocks=0,
        import_blocks=0,
        diagnostics=unit.diagnostics,
        details=ModuleDetails(owners=unit.owners, state=unit.state),
    )
