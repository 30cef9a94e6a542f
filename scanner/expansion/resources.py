"""A resource block to its instances."""

from scanner.configuration.module import Resource
from scanner.expansion.arguments import evaluate_body
from scanner.expansion.attributes import attributes_of
from scanner.expansion.conditions import check_conditions
from scanner.expansion.module_scope import Bound, ModuleScope
from scanner.expansion.repetition import gathered, turns_of
from scanner.expansion.results import Key, Planned, with_key
from scanner.lang.values import Object, Unknown, Value, summary_of

# The argument that names the file which a resource of this type writes.
_WRITES = {
    "archive_file": "output_path",
    "local_file": "filename",
    "local_sensitive_file": "filename",
}


def expand_resource(resource: Resource, module: ModuleScope) -> Value:
    """Record the instances, and give what a reference to the block is."""
    turns = turns_of(resource, module)
    if isinstance(turns, Unknown):
        return turns
    planned: list[Planned] = []
    values: dict[Key, Value] = {}
    place = module.site or resource.place
    for key, bound in turns:
        address = with_key(module.prefix + resource.address, key)
        check_conditions(resource.preconditions, module, bound)
        arguments = evaluate_body(resource.body, module, bound)
        module.budget.spend(summary_of(arguments).size)  # Each instance is written out in full.
        values[key] = attributes_of(resource, address, arguments)
        if resource.postconditions:
            with_self = Bound({**bound.names, "self": values[key]}, bound.is_guess)
            check_conditions(resource.postconditions, module, with_self)
        _note_written_file(resource, arguments, module)
        planned.append(
            Planned(address, module.path, key, resource, module.module, place, arguments)
        )
    value = gathered(resource, values)
    summary_of(value)
    module.run.count(len(planned))
    if resource.mode != "ephemeral":
        module.run.results.instances += planned
    module.run.scheduler.current.is_guess = False  # Whoever reads a collection from it will know.
    return value


def _note_written_file(resource: Resource, arguments: Object, module: ModuleScope) -> None:
    if resource.type in _WRITES and isinstance(path := arguments.get(_WRITES[resource.type]), str):
        module.run.files.expect(path)
