"""Record enough about an unknown value for `diff` to tell whether it changed.

Most unknowns carry the steps that made them. But a `for` over an unknown collection has a body that
never ran, and `try` has arguments that were never tried. Such a value carries the shape of its
code, and the value of each part of it that can be worked out.
"""

import contextlib
from collections.abc import Sequence

from msgspec import structs

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.lang.errors import Invalid
from scanner.lang.evaluation import evaluate_leniently
from scanner.lang.functions.files import filebase64
from scanner.lang.loops import CHARACTERS_PER_NODE
from scanner.lang.marks import marked, unmarked
from scanner.lang.references import references
from scanner.lang.scope import Scope
from scanner.lang.values import (
    Cause,
    Derivation,
    Items,
    Members,
    Partial,
    Unknown,
    Value,
    summary_of,
)

# What tells two nodes of one kind apart, besides their children.
_DETAILS = ("name", "operator", "expands_last", "groups")
_TELLING_TOO_LITTLE = ("try", "can", "templatefile")


def traced(node: Node, scope: Scope, result: Value) -> Value:
    value, marks = unmarked(result)
    if not isinstance(value, Unknown) or isinstance(value, Partial) or _tells_all(node, value):
        return result
    scope.budget.spend((node.end - node.start) // CHARACTERS_PER_NODE)
    shape = _Shape(scope)
    shape.describe(node, ())
    origin = Derivation("code", (_without_path(value), " ".join(shape.words), *shape.values))
    return marked(structs.replace(value, origin=origin), marks)


def _tells_all(node: Node, value: Unknown) -> bool:
    """A function's result has its arguments, unless the function itself is what is unknown."""
    if not isinstance(node, n.Call):
        return False
    if isinstance(cause := value.origin, Cause):
        return cause.owner is not None or cause.kind in ("variable", "workspace")
    return cause is not None and cause.name not in _TELLING_TOO_LITTLE


def _without_path(value: Unknown) -> Value:
    """Where a template's file lies doesn't matter."""
    is_template = isinstance(value.origin, Derivation) and value.origin.name == "templatefile"
    return (
        value.origin.inputs[-1] if isinstance(value.origin, Derivation) and is_template else value
    )


class _Shape:
    """Spells a tree without its layout, and without the names that its loops give to items."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.words: list[str] = []
        self.values: list[Value] = []
        """One for each `$` in the words."""

    def describe(self, node: Node, loop_names: tuple[str, ...]) -> None:
        if isinstance(node, n.Reference):
            self._reference(node, loop_names)
            return
        children = node.children()
        if not isinstance(node, n.Group):
            details = [repr(getattr(node, name)) for name in _DETAILS if hasattr(node, name)]
            is_object = isinstance(node, n.For) and node.key is not None
            self.words += type(node).__name__, str(len(children)), "{" * is_object, *details
        for at, child in enumerate(children):
            is_in_loop = isinstance(node, n.For) and at > 0
            added = (node.value_name, node.key_name) if isinstance(node, n.For) else ()
            names = (*added, *loop_names) if is_in_loop else loop_names
            if isinstance(node, n.TemplateLoop) or _needs_item(child, names):
                self.describe(child, names)
            else:
                self._add(self._value(child, is_path=at == 0 and _reads_file(node)))

    def _reference(self, node: n.Reference, loop_names: Sequence[str]) -> None:
        """It starts at an item of a loop, or else it is the whole of what failed."""
        start, taken = self._scope.bound.get(node.name), 0
        if node.name in loop_names:
            self.words.append(f"#{loop_names.index(node.name)}")
        else:
            with contextlib.suppress(Invalid):
                if start is None:
                    start, taken = self._scope.environment.resolve(node, self._scope)
            self._add(node.name if start is None else start)
        steps = node.steps[taken:]
        self.words += (repr(step if isinstance(step, str) else step.value) for step in steps)

    def _add(self, value: Value) -> None:
        self.words.append("$")
        self.values.append(value)

    def _value(self, node: Node, is_path: bool) -> Value:
        """The code may never reach it, so its errors are dropped. A file is its content."""
        scope = Scope(self._scope.environment, self._scope.bound)
        value = evaluate_leniently(node, scope)
        if is_path and isinstance(value, str):
            with contextlib.suppress(Invalid):
                content = filebase64(scope, value)
                return content if isinstance(content, str) else value
        return value


def _reads_file(node: Node) -> bool:
    return isinstance(node, n.Call) and node.name.removeprefix("core::") == "templatefile"


def _needs_item(node: Node, loop_names: Sequence[str]) -> bool:
    """Whether it has no value outside the loop or the splat that it is in."""
    return any(each.name in loop_names for each in references(node)) or _has_splat_item(node)


def _has_splat_item(node: Node) -> bool:
    children = [node.source] if isinstance(node, n.Splat) else node.children()
    return isinstance(node, n.SplatItem) or any(map(_has_splat_item, children))


def holds_after_apply(attempt: "Node | Value", value: Value) -> bool:
    """Whether an argument of `try` that did not fail will not fail once there is a state either."""
    value, _ = unmarked(value)
    if isinstance(attempt, n.Reference):
        return not (isinstance(value, Unknown) and _is_index(value))
    if isinstance(value, Unknown):
        is_attribute = isinstance(value.origin, Cause) and value.origin.owner is not None
        return is_attribute and not isinstance(attempt, n.Call)
    if not (isinstance(value, (Items, Members)) and summary_of(value).has_unknown):
        return True
    items = value.values() if isinstance(value, Members) else value
    return all(holds_after_apply(item, item) for item in items)


def _is_index(value: Unknown) -> bool:
    return isinstance(value.origin, Derivation) and value.origin.name == "index"
