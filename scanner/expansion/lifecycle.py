"""Read what ties an instance to the changes of others, which matters only once there is a state."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from scanner.expansion.module_scope import BlockNames, ModuleScope
from scanner.expansion.results import with_key
from scanner.facts.evaluated import ArgumentPath, Trigger
from scanner.hcl.parser import nodes as n
from scanner.hcl.parser import parse_expression
from scanner.hcl.parser.nodes import Node
from scanner.hcl.problems import BadSyntax
from scanner.lang.evaluation import evaluate_leniently
from scanner.lang.references import leading_names
from scanner.loader.bodies import arguments_of, expressions_in
from scanner.loader.module import ResourceBlock


def triggers_of(
    resource: ResourceBlock, module: ModuleScope, bound: BlockNames
) -> Iterator[Trigger]:
    """A trigger that names no instance stands for every instance of its block."""
    for entry in lifecycle_entries(resource, "replace_triggered_by"):
        names = _spelled_out(entry, module, bound)
        target = module.module.resources.get(".".join(map(str, names[:2])))
        if target is None:
            continue
        module.run.scheduler.value(module.declared["resource", target.address])  # It goes first.
        address, path = module.prefix + target.address, names[2:]
        if path and target.repetition and target.repetition.kind != "enabled":
            address, path = with_key(address, path[0]), path[1:]
        yield Trigger(address, path)


def awaited_by(data: ResourceBlock, module: ModuleScope) -> list[str]:
    """A data source waits for the resources that it names, and for any `depends_on` above it."""
    named: list[n.Reference] = []
    with suppress(BadSyntax):
        named += (each for part in expressions_in(data.body) for each in part.references())
    resources = [each for each in named if each.name != "module"]
    return [*module.waits_for, *addresses_of([*data.dependencies, *resources], module)]


def addresses_of(references: Iterable[n.Reference], module: ModuleScope) -> list[str]:
    return [module.prefix + ".".join(leading_names(each)[:2]) for each in references]


def _spelled_out(node: Node, module: ModuleScope, bound: BlockNames) -> ArgumentPath:
    """An index may be `count.index` or `each.key`. The path ends before one that is unknown."""
    if isinstance(node, n.Reference):
        return node.name, *(step if isinstance(step, str) else step.value for step in node.steps)
    if not isinstance(node, (n.Attribute, n.Index)):
        return ()
    start = _spelled_out(node.source, module, bound)
    if isinstance(node, n.Attribute):
        return (*start, node.name) if len(start) > 2 else start
    key = evaluate_leniently(node.key, module.scope(bound))
    return (*start, key) if isinstance(key, (str, int)) else start


def lifecycle_entries(resource: ResourceBlock, name: str) -> list[Node]:
    """An entry may be in quotes, as JSON and old code have it."""
    given = arguments_of(resource.lifecycle).get(name) if resource.lifecycle else None
    if not given:
        return []
    try:
        node = given.constant_node()
        return list(map(_unquoted, node.items if isinstance(node, n.TupleOf) else [node]))
    except BadSyntax:
        return []


def _unquoted(node: Node) -> Node:
    if not (isinstance(node, n.Literal) and isinstance(node.value, str)):
        return node
    return parse_expression("all" if node.value == "*" else node.value)
