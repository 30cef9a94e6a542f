"""Record enough about an unknown value for `diff` to tell whether it changed.

Most unknowns carry the steps that made them. A `for` over an unknown collection has a body that
never ran, so it carries the shape of its code and the value of each reference in it.
"""

from collections.abc import Iterator

from msgspec import structs

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.lang import access
from scanner.lang.errors import Invalid
from scanner.lang.loops import CHARACTERS_PER_NODE
from scanner.lang.marks import marked, unmarked
from scanner.lang.references import references
from scanner.lang.scope import Scope
from scanner.lang.values import Cause, Items, Members, Partial, Step, Unknown, Value, summary_of

# What tells two nodes of one kind apart, besides their children.
_DETAILS = ("value", "text", "name", "operator", "expands_last", "groups")


def traced(node: Node, scope: Scope, result: Value) -> Value:
    value, marks = unmarked(result)
    if not isinstance(value, Unknown) or isinstance(value, Partial) or _tells_all(node, value):
        return result
    scope.budget.spend((node.end - node.start) // CHARACTERS_PER_NODE)
    before = len(scope.errors)
    inputs = {id(each): _value_of(each, scope) for each in references(node)}
    scope.take_errors(before)
    shape = " ".join(_shape(node, {key: steps for key, (_, steps) in inputs.items()}))
    origin = Step(f"code {shape}", (value, *(given for given, _ in inputs.values())))
    return marked(structs.replace(value, origin=origin), marks)


def _tells_all(node: Node, value: Unknown) -> bool:
    """A function's result has its arguments, unless the function itself is what is unknown."""
    if not isinstance(node, n.Call):
        return False
    if isinstance(cause := value.origin, Cause):
        return cause.owner is not None or cause.kind in ("variable", "workspace")
    return cause is not None and cause.name not in ("try", "can")


def _value_of(reference: n.Reference, scope: Scope) -> tuple[Value, tuple[str | n.Key, ...]]:
    """Follow a reference as far as it goes, and give the steps that are left."""
    value, taken = scope.bound.get(reference.name), 0
    try:
        if value is None:
            value, taken = scope.environment.resolve(reference, scope)
        for step in reference.steps[taken:]:
            value = access.index(value, step if isinstance(step, str) else step.value)
            taken += 1
    except Invalid:
        pass
    return reference.name if value is None else value, reference.steps[taken:]


def _shape(top: Node, free: dict[int, tuple[str | n.Key, ...]]) -> Iterator[str]:
    """Spell a tree without its layout, and without the names that the author was free to choose."""
    numbers: dict[str, int] = {}
    for node in n.walk(top):
        if isinstance(node, n.Reference):
            steps = free.get(id(node), node.steps)
            yield "$" if id(node) in free else f"#{numbers.get(node.name)}"
            yield from (repr(step if isinstance(step, str) else step.value) for step in steps)
        elif not isinstance(node, n.Group):
            if isinstance(node, n.For):
                numbers |= {node.value_name: len(numbers), node.key_name: -1 - len(numbers)}
            details = (getattr(node, name, "") for name in _DETAILS)
            own = [repr(each) for each in details if each != "" and not isinstance(each, Node)]
            yield f"{type(node).__name__}/{len(node.children())}({','.join(own)})"


def holds_after_apply(attempt: "Node | Value", value: Value) -> bool:
    """Whether an argument of `try` that did not fail will not fail once there is a state either."""
    value, _ = unmarked(value)
    if isinstance(attempt, n.Reference):
        return not (isinstance(value, Unknown) and _is_index(value))
    if isinstance(value, Unknown):
        return isinstance(value.origin, Cause) and value.origin.owner is not None
    if not (isinstance(value, Items | Members) and summary_of(value).has_unknown):
        return True
    items = value.values() if isinstance(value, Members) else value
    return all(holds_after_apply(item, item) for item in items)


def _is_index(value: Unknown) -> bool:
    return isinstance(value.origin, Step) and value.origin.name == "index"
