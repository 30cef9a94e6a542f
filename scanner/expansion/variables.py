"""A variable's final value: what it is given or else its default, in its type, and validated."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import structs

from scanner.expansion.conditions import failed_conditions
from scanner.expansion.module_scope import ModuleScope
from scanner.expansion.results import FAILED
from scanner.hcl.problems import BadSyntax
from scanner.lang.constraints import UNCONSTRAINED, TypeConstraint
from scanner.lang.errors import Invalid
from scanner.lang.marks import marked, unmarked
from scanner.lang.scope import NEEDS_SCHEMA
from scanner.lang.types import ANY, has_any, without_optional
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import Cause, Derivation, Null, Object, Tuple, Unknown, Value
from scanner.loader.bodies import Expression, SourcePlace
from scanner.loader.variables import VariableBlock


class GivenValue(NamedTuple):
    """A value for a variable: an argument of a call, a line of a .tfvars file, or a flag."""

    work_out: Callable[[TypeConstraint], Value]
    place: Callable[[], SourcePlace]
    giver: ModuleScope
    """The module that is to blame if the value is refused."""


def variable_value(variable: VariableBlock, given: GivenValue | None, module: ModuleScope) -> Value:
    constraint = _constraint(variable, module)
    value = _fitted(variable, given, constraint, module) if given else None
    # Terraform refuses a wrong default even where it is not used.
    default = _default(variable, variable.default, constraint, module) if variable.default else None
    comparing = module.run.options.comparing
    if value is None and not (comparing and comparing.doubts_defaults and not module.path):
        value = default
    if value is None:
        value = _unset(variable, constraint, module)
    elif isinstance(value, Unknown) and not variable.is_nullable and value.type != ANY:
        value = structs.replace(value, not_null=True)
    if comparing and type(value) is Unknown and (defaults := _defaults_in(constraint)):
        value = structs.replace(value, origin=Derivation("defaults", (value, defaults)))
    value = marked(value, variable.marks)
    module.run.results.note(variable.name, value)
    return value


def _defaults_in(constraint: TypeConstraint) -> Object:
    """Give those of optional attributes, by name. An unknown value may take any of them."""
    found = Object(constraint.defaults)
    for place, part in constraint.inner.items():
        inner = _defaults_in(part)
        if isinstance(place, str):
            inner = Object({place: Tuple([found.get(place, False), inner])})
        found |= inner
    return found


def validate(variable: VariableBlock, given: GivenValue | None, module: ModuleScope) -> Value:
    for place, clause, quoted in failed_conditions(variable.validations, module):
        if given:
            given.giver.fail(given.place(), clause, quoted)
        else:
            module.fail(place, f"with its default, {clause}", quoted)
    return True


def _constraint(variable: VariableBlock, module: ModuleScope) -> TypeConstraint:
    try:
        return variable.constraint(module.run.constants())
    except (Invalid, BadSyntax) as error:
        assert variable.type is not None
        at, clause = (
            (error.at, error.message)
            if isinstance(error, Invalid)
            else (0, "this is not a valid type")
        )
        module.fail(variable.type.place(at), clause)
        return UNCONSTRAINED


def _fitted(
    variable: VariableBlock, given: GivenValue, constraint: TypeConstraint, module: ModuleScope
) -> "Value | None":
    """Give None if the default is to stand in."""
    value = given.work_out(constraint)
    try:
        value = constraint.fit(value)
    except Invalid as error:
        if module.run.scheduler.current.is_guess:
            return unknown_from("convert", Unknown(ANY, NEEDS_SCHEMA), value)
        return _refuse(given, f"the value has the wrong type: {error.message}", module)
    if variable.is_nullable or not isinstance(unmarked(value)[0], Null):
        return value
    if variable.default:
        return None
    return _refuse(given, "the value is null, but the variable is not nullable", module)


def _refuse(given: GivenValue, clause: str, module: ModuleScope) -> Value:
    return given.giver.fail(given.place(), clause, kind="call" if module.path else "value")


def _default(
    variable: VariableBlock, default: Expression, constraint: TypeConstraint, module: ModuleScope
) -> Value:
    try:
        value = variable.default_value(constraint, module.run.constants())
    except Invalid as error:
        return module.fail(default.place(error.at), f"in the default, {error.message}")
    if isinstance(value, Null) and not variable.is_nullable:
        return module.fail(default.place(), "the default is null, but the variable is not nullable")
    return value


def _unset(variable: VariableBlock, constraint: TypeConstraint, module: ModuleScope) -> Value:
    if module.path:
        return FAILED  # `checks` reports that the call leaves it out.
    module.run.results.unset.append(variable.name)
    type = without_optional(constraint.type)
    cause = Cause("variable", f"var.{variable.name}", "which has no value", not has_any(type))
    return Unknown(type, cause, not variable.is_nullable)
