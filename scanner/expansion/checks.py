"""The problems that Terraform finds by reading a module, before it evaluates anything.

They count in a block that has no instances too, and in an arm that is never chosen. The
content of a `dynamic` block counts only if it is evaluated.
"""

from collections.abc import Collection, Iterable, Iterator

from scanner.expansion.attributes import BUILT_IN_ARGUMENTS, is_built_in
from scanner.expansion.names import referent_of
from scanner.expansion.results import FoundProblem
from scanner.hcl.problems import BadSyntax
from scanner.lang.errors import Invalid
from scanner.loader.bodies import Expression, body_of, expressions_in
from scanner.loader.module import CallBlock, LoadedModule, Repeated
from scanner.loader.variables import Condition

_ITERATORS = {"count": "count", "for_each": "each"}


def module_faults(module: LoadedModule) -> Iterator[FoundProblem]:
    for address, expressions, bound in _expressions(module):
        for expression in expressions:
            try:
                references = expression.references()
            except BadSyntax as error:
                if expression.is_json:  # Else the block reader passed it, and a limit is to blame.
                    clause = f"a template is invalid. {error.detail}"
                    yield FoundProblem(expression.place(), address, clause)
                continue
            except RecursionError:
                continue
            for reference in references:
                if reference.name not in bound and module.is_whole:
                    try:
                        referent_of(reference, module)
                    except Invalid as error:
                        yield FoundProblem(
                            expression.place(reference.start), address, error.message
                        )
    for block in (*module.resources.values(), *module.calls.values()):
        if len(block.repetitions) > 1:
            kinds = " and ".join(each.kind for each in block.repetitions)
            yield FoundProblem(block.place, block.address, f"{kinds} can't be used together")
        for reference in block.dependencies if module.is_whole else ():
            try:
                referent_of(reference, module)
            except Invalid as error:
                yield FoundProblem(block.meta["depends_on"].place(), block.address, error.message)
    for resource in filter(is_built_in, module.resources.values()):
        for name in (*resource.body.arguments, *resource.body.blocks):
            if name not in BUILT_IN_ARGUMENTS:
                yield FoundProblem(
                    resource.place, resource.address, f'"{name}" can\'t be set on this type'
                )
    for name, output in module.outputs.items():
        if output.value is None:
            yield FoundProblem(output.place, f"output.{name}", "value is required")


def call_faults(call: CallBlock, called: LoadedModule) -> Iterator[FoundProblem]:
    for name, argument in call.arguments.items() if called.is_whole else ():
        if name not in called.variables:
            clause = f'the module has no variable "{name}"'
            yield FoundProblem(argument.place(), call.address, clause, kind="call", variable=name)
    for name, variable in called.variables.items():
        if variable.default is None and name not in call.arguments:
            clause = f'the module requires the variable "{name}"'
            yield FoundProblem(call.place, call.address, clause, kind="call", variable=name)


_Groups = Iterator[tuple[str, Iterable[Expression], Collection[str]]]


def _expressions(module: LoadedModule) -> _Groups:
    """Give expressions with the address that holds them, and the names that their block binds."""
    for name, local in module.locals.items():
        yield f"local.{name}", [local], ()
    for name, variable in module.variables.items():
        if variable.validations:
            yield f"var.{name}", _of_conditions(variable.validations), ()
    for name, output in module.outputs.items():
        if output.value:
            yield f"output.{name}", [output.value], ()
        if output.preconditions:
            yield f"output.{name}", _of_conditions(output.preconditions), ()
    for call in module.calls.values():
        yield from _block_expressions(call, call.arguments.values())
    for resource in module.resources.values():
        yield from _block_expressions(resource, expressions_in(resource.body))
        if resource.preconditions or resource.postconditions:
            bound = _iterator_of(resource)
            yield resource.address, _of_conditions(resource.preconditions), bound
            yield resource.address, _of_conditions(resource.postconditions), [*bound, "self"]
    for provider in module.declared.named("provider"):
        expressions = expressions_in(body_of(provider, without=("alias", "version")))
        yield f"provider.{provider.labels[0]}", expressions, ("each",)


def _block_expressions(block: Repeated, arguments: Iterable[Expression]) -> _Groups:
    if block.repetitions:
        yield block.address, [each.expression for each in block.repetitions], ()
        yield block.address, arguments, _iterator_of(block)
    else:
        yield block.address, arguments, ()


def _iterator_of(block: Repeated) -> list[str]:
    return [_ITERATORS[each.kind] for each in block.repetitions if each.kind in _ITERATORS]


def _of_conditions(conditions: Iterable[Condition]) -> Iterator[Expression]:
    for condition in conditions:
        yield condition.test
        if condition.message:
            yield condition.message
