"""Present a Terragrunt unit as a root module, so that code about calls and states serves both."""

from collections.abc import Iterable

from msgspec.structs import replace

from scanner.facts.model import Lifecycle, Module, ModuleDetails, TerragruntUnit


class UnitAsRoot(Module, frozen=True):
    """Only its call, state and diagnostics are real. Its other fields are empty placeholders."""


def unit_as_root(unit: TerragruntUnit) -> Module:
    call, computed = unit.module_call, unit.computed_source
    return UnitAsRoot(
        path=unit.path,
        kind="root",
        files=0,
        lines=0,
        required_version="",
        backend=unit.backend,
        providers=[],
        resources=[],
        data_sources=[],
        module_calls=[call] if call else [],
        variables=[],
        outputs=[],
        lifecycle=Lifecycle(0, 0, 0),
        moved_blocks=0,
        import_blocks=0,
        diagnostics=unit.diagnostics,
        details=ModuleDetails(
            locations={"backend": unit.backend_location},
            owners=unit.owners,
            state=unit.state,
            environments=unit.environments,
            computed_sources={call.name: computed} if call and computed else {},
        ),
    )


def is_unit(module: Module) -> bool:
    return isinstance(module, UnitAsRoot)


def may_choose_state(unit: Module) -> bool:
    return bool(unit.backend or unit.diagnostics or (unit.details and unit.details.state))


def directories_run(units: Iterable[Module]) -> frozenset[str]:
    """Give the units' own directories, and those that they name as a local source."""
    return frozenset(
        path
        for unit in units
        for path in (unit.path, *(c.address for c in unit.module_calls if c.source_kind == "local"))
    )


def without_state(module: Module) -> Module:
    if module.details is None:
        return module
    environments = [replace(each, state=None) for each in module.details.environments]
    return replace(module, details=replace(module.details, state=None, environments=environments))
