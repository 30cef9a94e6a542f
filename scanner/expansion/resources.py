"""A resource block to its instances."""

from scanner.expansion.arguments import evaluate_body
from scanner.expansion.attributes import attributes_of
from scanner.expansion.conditions import check_conditions
from scanner.expansion.ignoring import as_kept
from scanner.expansion.lifecycle import awaited_by, triggers_of
from scanner.expansion.module_scope import BlockNames, ModuleScope
from scanner.expansion.repetition import Repeat, gathered, keys_argument, repeats_of, stand_in
from scanner.expansion.results import Planned, steps_to_write, with_key
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import Cause, Object, Unknown, Value, summary_of
from scanner.loader.module import ResourceBlock

# The argument that names the file which a resource of this type writes.
_WRITES = {
    "archive_file": "output_path",
    "local_file": "filename",
    "local_sensitive_file": "filename",
}


def expand_resource(resource: ResourceBlock, module: ModuleScope) -> Value:
    """Record the instances, and give what a reference to the block is."""
    repeats = repeats_of(resource, module)
    unlisted = module.unlisted
    if isinstance(keys := repeats, Unknown):
        if not module.run.options.comparing:
            return keys
        module.run.scheduler.current.is_muted = True
        repeats, unlisted = [stand_in(resource, keys)], (*unlisted, keys)
    assert not isinstance(repeats, Unknown)
    planned, values = [], {}
    for repeat in repeats:
        instance, values[repeat.key] = _instance(resource, repeat, module, unlisted)
        planned.append(instance)
    value = gathered(resource, values)
    if isinstance(keys, Unknown):
        value = unknown_from("instances", keys, *values.values())
    summary_of(value)
    module.run.count(len(planned))
    if resource.mode != "ephemeral" or module.run.options.comparing:
        module.run.results.instances += planned
    module.run.scheduler.current.is_guess = False  # Whoever reads a collection from it will know.
    return value


def _instance(
    resource: ResourceBlock, repeat: Repeat, module: ModuleScope, unlisted: tuple[Value, ...]
) -> tuple[Planned, Value]:
    key, bound = repeat
    address, place = with_key(module.prefix + resource.address, key), module.site or resource.place
    check_conditions(resource.preconditions, module, bound)
    arguments = evaluate_body(resource.body, module, bound)
    module.budget.spend(steps_to_write(arguments))
    module.budget.spend_on_text(len(address))
    planned = Planned(address, module.path, key, resource, module.module, place, arguments)
    if comparing := module.run.options.comparing:
        before = comparing.before.get(address)
        planned = planned._replace(
            arguments=arguments if before is None else as_kept(resource, arguments, before),
            meta=_meta(resource, module, unlisted),
            triggers=list(triggers_of(resource, module, bound)),
            waits_for=awaited_by(resource, module) if resource.mode == "data" else (),
        )
    value = attributes_of(resource, _cause(address, module), planned.arguments)
    if resource.postconditions:
        with_self = BlockNames({**bound.names, "self": value}, bound.is_guess)
        check_conditions(resource.postconditions, module, with_self)
    _note_written_file(resource, arguments, module)
    return planned, value


def _cause(address: str, module: ModuleScope) -> Cause:
    return module.cause("provider", address, "which only the provider knows")


def _meta(resource: ResourceBlock, module: ModuleScope, unlisted: tuple[Value, ...]) -> Object:
    meta = keys_argument(unlisted)
    default = resource.type.partition("_")[0]
    named = resource.block.reference("provider") or default
    if (provider := module.providers.get(named, named)) != default:
        meta["(provider)"] = provider
    return meta


def _note_written_file(resource: ResourceBlock, arguments: Object, module: ModuleScope) -> None:
    if resource.type in _WRITES and isinstance(path := arguments.get(_WRITES[resource.type]), str):
        module.run.files.expect(path)
