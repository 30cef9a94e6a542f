"""What a reference to a module call gives: the outputs of its instances."""

from scanner.expansion.lazy import Lazy
from scanner.expansion.module_scope import ModuleScope
from scanner.expansion.repetition import (
    gathered,
)
from scanner.expansion.results import (
    Key,
)
from scanner.hcl.parser import nodes
from scanner.lang.scope import Scope
from scanner.lang.types import ANY
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    Cause,
    Object,
    Partial,
    Unknown,
    Value,
)
from scanner.loader.module import CallBlock


class CallOutputs:
    """Evaluating `expansion` fills in `instances`. If it makes none, its value stands for them."""

    def __init__(self, call: CallBlock, caller: ModuleScope, expansion: Lazy) -> None:
        self._call, self._caller, self._expansion = call, caller, expansion
        self.instances: dict[Key, ModuleScope] = {}
        self.unknown_keys: Unknown | None = None
        """If the keys are unknown, `instances` has one that stands for them all."""
        self._whole: Lazy | None = None

    def read(self, reference: nodes.Reference, reader: Scope) -> tuple[Value, int]:
        """Work out only the output that is named, so that two modules can feed each other."""
        stand_in = self._caller.value(self._expansion, reader)
        if not self.instances:
            return stand_in, 1
        if self.unknown_keys:
            return self._read_stand_in(reference, reader, self.unknown_keys), 1
        steps = reference.steps[1:3]
        key = steps[0].value if steps and isinstance(steps[0], nodes.Key) else None
        names = steps if key is None else steps[1:]
        instance = self.instances.get(key)
        if instance and names and (output := instance.declared.get(("output", str(names[0])))):
            return self._caller.value(output, reader), 2 if key is None else 3
        self._whole = self._whole or Lazy(
            self._expansion.address, self._expansion.place, self._all_outputs
        )
        return self._caller.value(self._whole, reader), 1

    def _read_stand_in(self, reference: nodes.Reference, reader: Scope, keys: Unknown) -> Value:
        [instance] = self.instances.values()
        declared = instance.module.outputs
        named = [name for name in declared if name in reference.steps[1:3]] or declared
        outputs = {
            name: instance.value(instance.declared["output", name], reader) for name in named
        }
        return unknown_from("instances", keys, Object(outputs))

    def _all_outputs(self) -> Value:
        reader = Scope(self._caller)
        values = {key: self._outputs(each, reader) for key, each in self.instances.items()}
        self._caller.run.scheduler.current.is_guess = reader.is_guessing
        return gathered(self._call, values)

    def _outputs(self, instance: ModuleScope, reader: Scope) -> Value:
        outputs = Object()
        for name in instance.module.outputs:
            outputs[name] = instance.value(instance.declared["output", name], reader)
        if instance.module.is_whole:
            return outputs
        cause = Cause("outside", instance.prefix[:-1], "which may be in a file that was not read")
        return Partial(ANY, cause, True, members=outputs)
