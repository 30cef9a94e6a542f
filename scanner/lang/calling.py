"""Declare a function, and call it. One wrapper checks arguments, so that a body is a few lines."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec import structs

from scanner.hcl.parser.templates import normalized
from scanner.lang.budget import Budget
from scanner.lang.conversion import convert
from scanner.lang.errors import Invalid, Unsure
from scanner.lang.marks import marked, unmarked, unmarked_deep
from scanner.lang.types import ANY, NUMBER, Type
from scanner.lang.unknowns import is_infinite, unknown_from
from scanner.lang.values import Cause, Derivation, Items, Members, Null, Unknown, Value, summary_of

_Body = TypeVar("_Body", bound=Callable[..., Any])
_STEPS_PER_CALL = 4
# Functions that give a number take it, as `ceil(1 / 0)` does. Most others refuse it.
_OF_INFINITY = Cause(
    "limit", "a function of an infinite number", "which tffacts does not compute", may_fail=True
)


class Parameter(NamedTuple):
    """By default a body sees only arguments that are wholly known, not null and not marked."""

    type: Type
    null: bool = False
    partly_unknown: bool = False
    """It may hold unknown items."""
    unknown: bool = False
    """It may be unknown itself, or hold unknown items."""
    untyped: bool = False
    """It may be a null or an unknown of no type. Otherwise, so is the result."""
    marked: bool = False
    """The body handles its marks. Otherwise they all go on the result."""
    shallow: bool = False
    """The body doesn't look into its items, so their size costs nothing."""


class Function(NamedTuple):
    name: str
    body: Callable[..., Any]
    parameters: tuple[Parameter, ...]
    rest: Parameter | None
    returns: Type | Callable[..., Type]
    never_null: bool
    takes_scope: bool
    takes_call: bool = False


BUILT_IN: dict[str, Function] = {}


def function(
    name: str,
    *parameters: Type | Parameter,
    rest: Type | Parameter | None = None,
    returns: Type | Callable[..., Type] = ANY,
    never_null: bool = True,
    takes_scope: bool = False,
    takes_call: bool = False,
    table: dict[str, Function] = BUILT_IN,
) -> Callable[[_Body], _Body]:
    """Put a function in a table.

    `rest` takes any further arguments. `returns` is the type of a result that is unknown, or works
    it out from the arguments. With `takes_scope` the body gets the `Scope` first, for its budget
    and files. A body raises `Invalid` with a clause, or gives a value. It may also give a `Cause`,
    or an `Unknown` with no origin: either makes the result unknown.

    With `takes_call` the body gets the scope and the call's tree, and evaluates what it needs.
    """

    def declare(body: _Body) -> _Body:
        given = tuple(map(_as_parameter, parameters))
        further = _as_parameter(rest) if rest else None
        table[name] = Function(
            name, body, given, further, returns, never_null, takes_scope, takes_call
        )
        return body

    return declare


def _as_parameter(given: Type | Parameter) -> Parameter:
    return Parameter(given) if isinstance(given, Type) else given


def call(function: Function, given: Sequence[Value], budget: Budget, scope: object) -> Value:
    arguments: list[Value] = []
    marks, steps, is_unknown, is_untyped = 0, _STEPS_PER_CALL, False, False
    for parameter, value in zip(_parameters_for(function, len(given)), given, strict=True):
        summary = summary_of(value)
        is_stripped = summary.marks and not parameter.marked
        is_shallow = parameter.shallow and isinstance(value, (Items, Members)) and not is_stripped
        steps += 1 if is_shallow else summary.size
        try:
            converted = convert(value, parameter.type)
        except Invalid as error:
            raise Invalid(f"in argument {len(arguments) + 1}, {error.message}") from None
        if converted is not value:  # The string "Inf" becomes an unknown number.
            value, summary = converted, summary_of(converted)
        if is_stripped:
            value, own_marks = unmarked_deep(value)
            marks |= own_marks
        plain, _ = unmarked(value)
        if isinstance(plain, (Null, Unknown)):
            # Terraform checks no further than the first argument of no type.
            if isinstance(plain, Null) and not parameter.null and not is_untyped:
                raise Invalid(f"argument {len(arguments) + 1} must not be null")
            steps += len(plain.type.parts)
            is_untyped |= plain.type == ANY and not parameter.untyped
        if summary.has_unknown and not parameter.unknown:
            is_unknown |= isinstance(plain, Unknown) or not parameter.partly_unknown
        arguments.append(value)
    budget.spend(steps)
    if is_untyped:
        result: Value = unknown_from(function.name, *given)
    elif is_unknown and function.returns != NUMBER and _has_infinity(arguments):
        result = _unknown_result(function, arguments, _OF_INFINITY)
    elif is_unknown:
        result = _unknown_result(function, arguments, Derivation(function.name, tuple(given)))
    else:
        result = _run(function, arguments, budget, scope)
    return marked(result, marks)


def _has_infinity(arguments: list[Value]) -> bool:
    return any(is_infinite(unmarked(argument)[0]) for argument in arguments)


def _parameters_for(function: Function, count: int) -> Sequence[Parameter]:
    wanted = len(function.parameters)
    if count == wanted:
        return function.parameters
    if count > wanted and function.rest:
        return [*function.parameters, *[function.rest] * (count - wanted)]
    least = "at least " if function.rest else ""
    raise Invalid(f"it takes {least}{wanted} argument{'s' * (wanted != 1)}, not {count}")


def _unknown_result(
    function: Function, arguments: list[Value], origin: Cause | Derivation
) -> Unknown:
    returns = function.returns
    type = returns if isinstance(returns, Type) else returns(*arguments)
    return Unknown(type, origin, function.never_null and type != ANY)


def _run(function: Function, arguments: list[Value], budget: Budget, scope: object) -> Value:
    body = function.body
    result: Value | Cause
    try:
        result = body(scope, *arguments) if function.takes_scope else body(*arguments)
    except (Unsure, UnicodeError) as error:
        why = error.why if isinstance(error, Unsure) else "whose text is not valid Unicode"
        result = Cause("limit", f"{function.name}()", why, may_fail=True)
    if isinstance(result, Cause):
        return _unknown_result(function, arguments, result)
    plain, marks = unmarked(result)
    if isinstance(plain, str):
        budget.spend_on_text(len(plain))
        plain = normalized(plain)
    elif isinstance(plain, (Items, Members)):
        budget.spend(len(plain))
    elif isinstance(plain, Unknown) and not (plain.origin and plain.not_null):
        not_null = plain.not_null or (function.never_null and plain.type != ANY)
        origin = plain.origin or Derivation(function.name, tuple(arguments))
        plain = structs.replace(plain, origin=origin, not_null=not_null)
    return marked(plain, marks)
