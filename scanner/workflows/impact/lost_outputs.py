"""Find by syntax where a caller reads an output that the new version lacks.

Terraform checks code that tffacts does not evaluate, such as a block with no instances.
"""

from collections.abc import Iterator
from contextlib import suppress

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.repo.places import Place
from scanner.hcl.parser import nodes
from scanner.hcl.problems import BadSyntax
from scanner.loader.bodies import Body, Expression, body_of
from scanner.loader.module import CallBlock, LoadedModule

_BLOCKS = ("resource", "data", "ephemeral", "output", "module", "provider", "check")


def reads_of_lost(
    root: RootReporter, caller: LoadedModule, call: CallBlock, lost: set[str]
) -> Iterator[Change]:
    for expression, is_sure in _expressions(caller) if lost else ():
        if call.address not in expression.block.text_of(expression.name):
            continue
        with suppress(BadSyntax, RecursionError):
            for node, is_reached in _unguarded(expression.node(), is_sure):
                if (name := _output_read(node, call)) not in lost:
                    continue
                place = Place(*expression.place(node.start))
                message = f'the module has no output "{name}".'
                if is_reached:
                    yield root.change("invalid", "error", call.address, place, message)
                else:
                    message = f"The caller reads `{name}`, which is gone, in code that may not run."
                    yield root.change("undecided", "warning", call.address, place, message)


def _expressions(module: LoadedModule) -> Iterator[tuple[Expression, bool]]:
    """Say with each whether Terraform is sure to evaluate it."""
    yield from ((each, True) for each in module.locals.values())
    for type in _BLOCKS:
        for block in module.declared.named(type):
            yield from _in_body(body_of(block, without=("depends_on",)), True)


def _in_body(body: Body, is_sure: bool) -> Iterator[tuple[Expression, bool]]:
    yield from ((each, is_sure) for each in body.arguments.values())
    for nested in (each for blocks in body.blocks.values() for each in blocks):
        if nested.for_each:
            yield nested.for_each, is_sure
        yield from _in_body(nested.body, is_sure and not nested.for_each)


def _unguarded(node: nodes.Node, is_sure: bool) -> Iterator[tuple[nodes.Node, bool]]:
    """Leave out what is in `try` or `can`. An arm or a loop's body may never be evaluated."""
    if isinstance(node, nodes.Call) and node.name in ("try", "can"):
        return
    yield node, is_sure
    has_choice = isinstance(node, nodes.Conditional | nodes.For | nodes.Binary)
    for position, child in enumerate(node.children()):
        yield from _unguarded(child, is_sure and not (has_choice and position))


def _output_read(node: nodes.Node, call: CallBlock) -> str | None:
    """Give `x` for `module.m.x`, or for `module.m[...].x` if the call has several instances."""
    is_keyed = bool(call.repetition and call.repetition.kind != "enabled")
    match node:
        case nodes.Reference(name="module", steps=(call.name, *steps)) if len(steps) > is_keyed:
            step = steps[is_keyed]
            return step if isinstance(step, str) else str(step.value)
        case (
            nodes.Attribute(source=nodes.Index(source=whole), name=name)
            | nodes.Splat(source=whole, each=nodes.Attribute(source=nodes.SplatItem(), name=name))
        ) if is_keyed and isinstance(whole, nodes.Reference):
            return name if (whole.name, *whole.steps) == ("module", call.name) else None
    return None
