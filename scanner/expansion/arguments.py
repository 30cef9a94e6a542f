"""Evaluate a resource's body: its arguments, and its nested blocks with `dynamic` ones unrolled."""

from scanner.expansion.module_scope import BlockNames, ModuleScope
from scanner.lang.collections import entries, has_known_length
from scanner.lang.marks import marked, unmarked
from scanner.lang.types import PRIMITIVES, described
from scanner.lang.unknowns import has_unsure_type, unknown_from
from scanner.lang.values import Items, Members, Null, Object, Tuple, Value, type_of
from scanner.loader.bodies import Body, Expression, Nested

_STEPS_PER_BLOCK = 5


def evaluate_body(body: Body, module: ModuleScope, bound: BlockNames) -> Object:
    """Nested blocks of one type become a list of objects."""
    module.budget.spend(_STEPS_PER_BLOCK)
    values = Object({name: module.evaluate(each, bound) for name, each in body.arguments.items()})
    for name, blocks in body.blocks.items():
        values[name] = _blocks(blocks, module, bound)
    return values


def _blocks(blocks: list[Nested], module: ModuleScope, bound: BlockNames) -> Value:
    found, marks = Tuple(), 0
    undecided = []
    for nested in blocks:
        if nested.for_each is None:
            found.append(evaluate_body(nested.body, module, bound))
            continue
        generated, own_marks = unmarked(_unrolled(nested, nested.for_each, module, bound))
        marks |= own_marks
        if isinstance(generated, Items):
            found += generated
        else:
            undecided.append(generated)
    return marked(unknown_from("dynamic", *undecided, found) if undecided else found, marks)


def _unrolled(
    nested: Nested, for_each: Expression, module: ModuleScope, bound: BlockNames
) -> Value:
    scope = module.scope(bound)
    collection, marks = unmarked(module.evaluate_in(scope, for_each))
    type = type_of(collection)
    is_refused = isinstance(collection, Null) or type.kind in PRIMITIVES
    if is_refused and not (scope.is_guessing or has_unsure_type(collection)):
        found = "null" if isinstance(collection, Null) else described(type)
        return module.fail(for_each.place(), f"a dynamic block can't go through {found}")
    if not (isinstance(collection, (Items, Members)) and has_known_length(collection)):
        inputs = [collection]
        if module.run.options.comparing:
            each = Object({name: unknown_from(name, collection) for name in ("key", "value")})
            inside = BlockNames({**bound.names, nested.iterator: each}, is_guess=True)
            inputs.append(evaluate_body(nested.body, module, inside))
        return marked(unknown_from("for_each", *inputs), marks)
    blocks = Tuple()
    for key, value in entries(collection):
        iterator = marked(Object(key=key, value=value), marks)
        inside = BlockNames({**bound.names, nested.iterator: iterator}, scope.is_guessing)
        blocks.append(evaluate_body(nested.body, module, inside))
    return marked(blocks, marks)
