"""Read `ignore_changes` and `replace_triggered_by`, which matter only once there is a state."""

from collections.abc import Iterator

from scanner.configuration.bodies import arguments_of
from scanner.configuration.module import Resource
from scanner.expansion.module_scope import Bound, ModuleScope
from scanner.expansion.results import with_key
from scanner.facts.evaluated import ArgumentPath, Trigger
from scanner.hcl.parser import nodes as n
from scanner.hcl.parser import parse_expression
from scanner.hcl.parser.nodes import Node
from scanner.hcl.problems import BadSyntax
from scanner.lang.collections import map_of
from scanner.lang.evaluation import evaluate_leniently
from scanner.lang.values import NULL, Map, Members, Object, Value, is_wholly_known

_EVERYTHING = ("all", "*")


def ignored_paths(resource: Resource) -> list[ArgumentPath]:
    paths = []
    for entry in _entries(resource, "ignore_changes"):
        if isinstance(entry, n.Reference):
            steps = (step if isinstance(step, str) else step.value for step in entry.steps)
            paths.append(() if entry.name in _EVERYTHING else (entry.name, *steps))
    return paths


def triggers_of(resource: Resource, module: ModuleScope, bound: Bound) -> Iterator[Trigger]:
    """A trigger that names no instance stands for every instance of its block."""
    for entry in _entries(resource, "replace_triggered_by"):
        names = _spelled_out(entry, module, bound)
        target = module.module.resources.get(".".join(map(str, names[:2])))
        if target is None:
            continue
        module.run.scheduler.value(module.declared["resource", target.address])  # It goes first.
        address, path = module.prefix + target.address, names[2:]
        if path and target.repetition and target.repetition.kind != "enabled":
            address, path = with_key(address, path[0]), path[1:]
        yield Trigger(address, path)


def _spelled_out(node: Node, module: ModuleScope, bound: Bound) -> ArgumentPath:
    """An index may be `count.index` or `each.key`. The path ends before one that is unknown."""
    if isinstance(node, n.Reference):
        return node.name, *(step if isinstance(step, str) else step.value for step in node.steps)
    if not isinstance(node, n.Attribute | n.Index):
        return ()
    start = _spelled_out(node.source, module, bound)
    if isinstance(node, n.Attribute):
        return (*start, node.name) if len(start) > 2 else start
    key = evaluate_leniently(node.key, module.scope(bound))
    return (*start, key) if isinstance(key, str | int) else start


def _entries(resource: Resource, name: str) -> list[Node]:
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
    return parse_expression("all" if node.value in _EVERYTHING else node.value)


def as_kept(arguments: Object, before: Object, ignored: list[ArgumentPath]) -> Object:
    """Give the arguments as others will see them: what is ignored keeps its old value."""
    for path in ignored:
        names = [str(path[0])] if path else [*arguments, *before]
        kept = {
            name: _kept(arguments.get(name, NULL), before.get(name, NULL), path[1:])
            for name in names
        }
        arguments = Object(arguments | kept)
    return arguments


def _kept(new: Value, old: Value, path: ArgumentPath) -> Value:
    if not path:
        return old if is_wholly_known(old) else new
    if not (isinstance(new, Members) and isinstance(old, Members)):
        return new
    members, key = dict(new), str(path[0])
    if key in old:
        members[key] = _kept(new.get(key, NULL), old[key], path[1:])
    elif len(path) == 1:
        members.pop(key, None)
    return map_of(members, new.type.element) if isinstance(new, Map) else Object(members)
