"""The problems that Terraform finds by reading a module, before it evaluates anything.

They count in a block that has no instances too, and in an arm that is never chosen. The
content of a `dynamic` block counts only if it is evaluated.
"""

from collections.abc import Collection, Iterable, Iterator

from scanner.configuration.bodies import Expression, body_of, expressions_in
from scanner.configuration.module import Call, Module, Repeated, Resource
from scanner.configuration.variables import Condition
from scanner.expansion.attributes import BUILT_IN_ARGUMENTS, is_built_in
from scanner.expansion.names import named_by
from scanner.expansion.results import Fault
from scanner.hcl.problems import BadSyntax
from scanner.lang.errors import Invalid

_ITERATORS = {"count": "count", "for_each": "each"}


def module_faults(module: Module) -> Iterator[Fault]:
    for address, expression, bound in _expressions(module):
        try:
            references = expression.references()
        except BadSyntax as error:
            if expression.is_json:  # Otherwise the block reader passed it, and a limit is to blame.
                yield Fault(expression.place(), address, f"a template is invalid. {error.detail}")
            continue
        except RecursionError:
            continue
        for reference in references if module.is_whole else ():
            if reference.name not in bound:
                try:
                    named_by(reference, module)
                except Invalid as error:
                    yield Fault(expression.place(reference.start), address, error.message)
    for block in (*module.resources.values(), *module.calls.values()):
        if len(block.repetitions) > 1:
            kinds = " and ".join(each.kind for each in block.repetitions)
            yield Fault(block.place, block.address, f"{kinds} can't be used together")
        for reference in block.dependencies if module.is_whole else ():
            try:
                named_by(reference, module)
            except Invalid as error:
                yield Fault(block.meta["depends_on"].place(), block.address, error.message)
    for resource in filter(is_built_in, module.resources.values()):
        for name in (*resource.body.arguments, *resource.body.blocks):
            if name not in BUILT_IN_ARGUMENTS:
                yield Fault(
                    resource.place, resource.address, f'"{name}" can\'t be set on this type'
                )
    for name, output in module.outputs.items():
        if output.value is None:
            yield Fault(output.place, f"output.{name}", "value is required")


def call_faults(call: Call, called: Module) -> Iterator[Fault]:
    for name, argument in call.arguments.items() if called.is_whole else ():
        if name not in called.variables:
            clause = f'the module has no variable "{name}"'
            yield Fault(argument.place(), call.address, clause, kind="call", variable=name)
    for name, variable in called.variables.items():
        if variable.default is None and name not in call.arguments:
            clause = f'the module requires the variable "{name}"'
            yield Fault(call.place, call.address, clause, kind="call", variable=name)


_Found = Iterator[tuple[str, Expression, Collection[str]]]


def _expressions(module: Module) -> _Found:
    """Give each expression with the address that holds it, and the names that its block binds."""
    for name, local in module.locals.items():
        yield f"local.{name}", local, ()
    for name, variable in module.variables.items():
        yield from _conditions(f"var.{name}", variable.validations, ())
    for name, output in module.outputs.items():
        if output.value:
            yield f"output.{name}", output.value, ()
        yield from _conditions(f"output.{name}", output.preconditions, ())
    for call in module.calls.values():
        yield from _meta_arguments(call)
        bound = _iterator_of(call)
        yield from ((call.address, argument, bound) for argument in call.arguments.values())
    for resource in module.resources.values():
        yield from _meta_arguments(resource)
        yield from _resource_expressions(resource)
    for provider in module.declared.named("provider"):
        for expression in expressions_in(body_of(provider, without=("alias", "version"))):
            yield f"provider.{provider.labels[0]}", expression, ("each",)


def _resource_expressions(resource: Resource) -> _Found:
    bound = _iterator_of(resource)
    for expression in expressions_in(resource.body):
        yield resource.address, expression, bound
    yield from _conditions(resource.address, resource.preconditions, bound)
    yield from _conditions(resource.address, resource.postconditions, bound | {"self"})


def _iterator_of(block: Repeated) -> frozenset[str]:
    return frozenset(_ITERATORS[each.kind] for each in block.repetitions if each.kind in _ITERATORS)


def _meta_arguments(block: Repeated) -> _Found:
    for repetition in block.repetitions:
        yield block.address, repetition.expression, ()


def _conditions(address: str, conditions: Iterable[Condition], bound: Collection[str]) -> _Found:
    for condition in conditions:
        yield address, condition.test, bound
        if condition.message:
            yield address, condition.message, bound
