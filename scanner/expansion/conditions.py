"""Check a `validation`, a `precondition` or a `postcondition`. One that is unknown passes."""

from collections.abc import Iterable

from scanner.expansion.module_scope import NO_BLOCK_NAMES, BlockNames, ModuleScope
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid
from scanner.lang.marks import unmarked
from scanner.lang.types import BOOL
from scanner.lang.values import Null
from scanner.loader.bodies import SourcePlace
from scanner.loader.variables import Condition


def failed_conditions(
    conditions: Iterable[Condition], module: ModuleScope, bound: BlockNames = NO_BLOCK_NAMES
) -> Iterable[tuple[SourcePlace, str, str]]:
    """Give the place of each that is false, a clause that says so, and its own message."""
    for condition in conditions:
        scope = module.scope(bound)
        value = module.evaluate_in(scope, condition.test)
        if scope.is_guessing:
            continue
        try:
            holds, _ = unmarked(convert(value, BOOL))
            if isinstance(holds, Null):
                raise Invalid("it must not be null")
        except Invalid as error:
            module.fail(condition.test.place(), f"in a {condition.kind}, {error.message}")
            continue
        if holds is False:
            message = module.evaluate(condition.message, bound) if condition.message else ""
            quoted = message if isinstance(message, str) else ""  # Not if it is sensitive.
            yield condition.test.place(), f"a {condition.kind} fails", quoted


def check_conditions(
    conditions: Iterable[Condition], module: ModuleScope, bound: BlockNames = NO_BLOCK_NAMES
) -> bool:
    """Report those that are false, and say whether all may hold."""
    failed = list(failed_conditions(conditions, module, bound))
    for place, clause, quoted in failed:
        module.fail(place, clause, quoted)
    return not failed
